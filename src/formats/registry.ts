import type { FormatPlugin } from '../operations/plugin';
import { dottasks } from './dottasks';
import { kanban } from './kanban';
import { manifest } from './manifest';
import { worklog } from './worklog';

export const formats: readonly FormatPlugin[] = [manifest, dottasks, kanban, worklog];
