import { conflict } from '../core/model/errors';
import { searchTextOf } from '../core/query/board-search';
import { findTask, matchTask } from '../operations/lookup';
import { receipt } from '../operations/results';
import { digest, refuseIfChanged, revisionOf } from '../operations/revision';
import { defineVerb, type Verb } from '../operations/verb';
import { move } from '../operations/verbs/move';
import { unsupported } from '../operations/write-task';
import { cardState } from './card';
import type { Finish } from './flow';
import type { SearchText } from './messages';

const card = defineVerb({
  name: 'card',
  summary: 'All that the card editor shows of one task',
  writes: false,
  input: (s) =>
    s.object({ id: s.text('The task, which may be archived or trashed'), problems: s.flag('Check it too') }),
  run({ id, problems }, session) {
    const board = session.read(session.location(id));
    const task = board.find(id) ?? matchTask(board.shelved(), id, false) ?? findTask(board, id);
    return cardState(board, task, problems ? board.findings().filter((found) => found.task === id) : []);
  },
});

const searchTexts = defineVerb({
  name: 'searchTexts',
  summary: 'The text that a filter looks through beside id and title, for each task whose text is new',
  writes: false,
  input: (s) => s.object({ known: s.values('By id, the digests of the texts that the asker has') }),
  run({ known }, session): SearchText[] {
    const board = session.read(session.location());
    return board.tasks.flatMap((task) => {
      const text = searchTextOf(board, task);
      const found = { id: task.id, digest: digest(text), text };
      return known[task.id] === found.digest ? [] : found;
    });
  },
});

const archivedWork = defineVerb({
  name: 'archivedWork',
  summary: 'When each archived task was finished; what is in the trash was not',
  writes: false,
  input: (s) => s.object({}),
  run(_input, session): Finish[] {
    const board = session.read(session.location());
    const archived = board.capabilities.shelf === undefined ? board.shelved() : [];
    return archived
      .filter(({ state }) => state === 'done')
      .map((task) => {
        const { finished, unplanned } = board.facts(task);
        return { finished, unplanned };
      });
  },
});

const takeBack = defineVerb({
  name: 'takeBack',
  summary: 'Undo the adding of a task',
  writes: true,
  input: (s) => s.object({ id: s.text('The task') }),
  async run({ id }, session) {
    const location = session.location(id);
    const { plan, after } = await session.write(location, ({ board, planner }) => {
      const task = findTask(board, id);
      const [dependant] = board.dependants(task);
      if (dependant) throw conflict(`"${dependant.title}" now depends on it.`);
      const taken = planner.takeBack?.(task) ?? planner.remove?.(task);
      if (!taken) throw unsupported(board, 'remove a task');
      // Where removing means cancelling, it leaves a task that is already done as it is.
      const dropped = board.statuses.find(({ state }) => state === 'dropped');
      return taken.changes.length === 0 && dropped ? planner.status(task, dropped.name, {}) : taken;
    });
    const task = after().find(id) ?? matchTask(after().shelved(), id, false);
    return {
      kept: task ? (task.shelf ? 'shelved' : 'live') : null,
      revision: task && revisionOf(after(), task),
      ...receipt(session, location, plan.notes),
    };
  },
});

const unchanged = defineVerb({
  name: 'unchanged',
  summary: 'Refuse if any of these tasks or lanes has changed',
  writes: false,
  input: (s) =>
    s.object({
      expectations: s.array(
        s.object({
          id: s.text('A task or lane'),
          revision: s.text('As it was last seen'),
          lane: s.optional(s.oneOf(['values', 'place', 'contents'], 'What counts of a lane')),
        }),
      ),
    }),
  run({ expectations }, session) {
    const board = session.read(session.location());
    for (const expectation of expectations) refuseIfChanged(board, expectation);
  },
});

const exportPage = defineVerb({
  name: 'export',
  summary: 'Write the board as one HTML file',
  writes: true,
  input: (s) => s.object({ out: s.text('The file'), force: s.flag('Replace whatever is there') }),
  run: async (options, session) => (await import('./export')).exportBoard(session, options),
});

/** The verbs that only the editor's views need. */
export const viewVerbs: readonly Verb[] = [
  archivedWork,
  card,
  exportPage,
  move,
  searchTexts,
  takeBack,
  unchanged,
];
