import type { Teamwork } from '../../../operations/teamwork';
import { merging } from './merging';
import { receiver } from './receiver';
import { sender } from './sender';
import { skills } from './skills';

export const teamwork: Teamwork = { sender, receiver, merging, skills };
