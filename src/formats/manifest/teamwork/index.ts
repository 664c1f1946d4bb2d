import type { Teamwork } from '../../../operations/teamwork';
import { merging } from './merging';
import { receiver } from './receiver';
import { sender } from './sender';

export const teamwork: Teamwork = { sender, receiver, merging };
