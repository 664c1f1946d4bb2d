import type { Task } from '../core/model/task';
import { compileFilter } from '../core/query/filter';
import { findTask, matchTask } from '../operations/lookup';
import { defineVerb, type Verb } from '../operations/verb';
import { cardDetails } from './card';

const card = defineVerb({
  name: 'card',
  summary: 'All that the card editor shows of one task',
  writes: false,
  input: (s) =>
    s.object({ id: s.text('The task, which may be archived or trashed'), problems: s.flag('Check it too') }),
  run({ id, problems }, session) {
    const board = session.read(session.location(id));
    const task = board.find(id) ?? matchTask(board.shelved(), id, false) ?? findTask(board, id);
    return cardDetails(board, task, problems ? board.findings().filter((found) => found.task === id) : []);
  },
});

const matching = defineVerb({
  name: 'matching',
  summary: 'The ids of the tasks that match a query, looking in their bodies too',
  writes: false,
  input: (s) => s.object({ filter: s.text('The query') }),
  run({ filter }, session) {
    const board = session.read(session.location());
    return board.tasks.filter(compileFilter<Task>(filter, (task) => board.body(task))).map(({ id }) => id);
  },
});

/** Reads that only the editor's views need. */
export const viewVerbs: readonly Verb[] = [card, matching];
