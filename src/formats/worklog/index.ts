import { join } from 'node:path';
import { onDemand } from '../../operations/on-demand';
import { FOLDER } from './layout';
import { SUMMARY } from './summary';

export const worklog = onDemand(
  SUMMARY,
  (folder, { files }) => files.stat(join(folder, FOLDER)) !== undefined,
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- reading is synchronous, so loading must be
  () => (require('./format') as typeof import('./format')).worklog,
);
