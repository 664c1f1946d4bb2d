import { onDemand } from '../../operations/on-demand';
import { BOARD_SUFFIX, entriesOf } from './layout';
import { SUMMARY } from './summary';

export const kanban = onDemand(
  SUMMARY,
  (folder, { files }) =>
    BOARD_SUFFIX.test(folder) || entriesOf(files, folder).some(({ name }) => BOARD_SUFFIX.test(name)),
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- reading is synchronous, so loading must be
  () => (require('./format') as typeof import('./format')).kanban,
);
