import type { FormatPlugin } from '../operations/plugin';
import { dottasks } from './dottasks/format';
import { kanban } from './kanban/format';
import { manifest } from './manifest/format';
import { worklog } from './worklog/format';

export const formats: readonly FormatPlugin[] = [manifest, dottasks, kanban, worklog];
