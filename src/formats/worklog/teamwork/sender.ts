import { entriesIn, type Detail, type KeptFile, type Sender } from '../../../operations/teamwork';
import type { WorkBoard } from '../board';
import { snapshotFolder } from '../documents/frozen';
import { configPath, donePath, historyFolder, ledgerPath, todoPath } from '../layout';
import { isAbsent, spell, textIn } from '../log/event';
import type { WorkTask } from '../task';

const COMMON_FIELDS = ['id', 'title', 'body', 'status', 'labels', 'depends_on', 'priority', 'parent', 'type'];

export const sender: Sender = {
  details(board, task) {
    const { item, claim } = task as WorkTask;
    const fields = Object.entries(item.fields).filter(
      ([name, value]) => !COMMON_FIELDS.includes(name) && !isAbsent(value) && !(name === 'assignee' && claim),
    );
    const notes = (board as WorkBoard).log.storyOf(item).flatMap(({ note, actor, ts }): Detail[] => {
      const text = textIn(note);
      return text === undefined ? [] : [['comment', `${textIn(actor)}, ${textIn(ts)}: ${text}`]];
    });
    const conflicts = item.conflicts.map(({ event }): Detail => ['conflict', spell(event.set)]);
    return [...fields.map(([name, value]): Detail => [name, spell(value)]), ...conflicts, ...notes];
  },

  files(board) {
    const { location, host } = board as WorkBoard;
    const config = (board as WorkBoard).config();
    const work = location.path;
    const documents = (what: string, folder: string): KeptFile[] =>
      entriesIn(host.files, folder).flatMap(({ name, path }) =>
        name.endsWith('.md') ? { what, path, isDocument: true } : [],
      );
    const history = entriesIn(host.files, historyFolder(work)).map(({ path }) => path);
    return [
      ...documents('plan', config.plans),
      ...documents('status report', config.reports),
      ...documents('roadmap snapshot', snapshotFolder(config)),
      { what: 'roadmap', path: config.roadmap, isDocument: true },
      ...[todoPath(work), donePath(work), ...history].map((path) => ({ what: 'event log', path })),
      { what: 'wiki ledger', path: ledgerPath(work) },
      { what: 'settings file', path: configPath(work) },
    ];
  },
};
