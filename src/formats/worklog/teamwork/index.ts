import type { Teamwork } from '../../../operations/teamwork';
import { hooks } from './hooks';
import { merging } from './merging';
import { receiver } from './receiver';
import { sender } from './sender';
import { skills } from './skills';

export const teamwork: Teamwork = { sender, receiver, merging, hooks, skills };
