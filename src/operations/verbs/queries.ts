import { dependantsOfOne, unblockedBy } from '../../core/graph/readiness';
import type { Board } from '../../core/model/board';
import { BoardError, orRefusal } from '../../core/model/errors';
import { isFinished, type Task } from '../../core/model/task';
import { searchTextOf, taskFilter } from '../../core/query/board-search';
import { foldText } from '../../core/query/filter';
import { utcSeconds } from '../../core/text/time';
import { findShelved, findTask } from '../lookup';
import { boardJson, collection, dependencyJson, LISTED, taskJson, type Collection } from '../results';
import type { SchemaKit } from '../schema';
import type { Session } from '../session';
import { claimable } from '../sibling-claims';
import { defineVerb } from '../verb';

interface Selection {
  readonly all?: boolean;
  readonly phase?: string;
  readonly filter?: string;
  readonly limit?: number;
  readonly page?: number;
}

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- zod's inferred type is the point
const selection = (s: SchemaKit, all: string) => ({
  all: s.flag(all),
  phase: s.optional(s.text('Only this phase')),
  filter: s.optional(s.text('A query such as: state:ready label:api text')),
  limit: s.optional(s.count('At most this many tasks')),
  page: s.optional(s.count('Which run of that many tasks, from 1')),
});

function select(session: Session, board: Board, tasks: readonly Task[], input: Selection): Collection {
  const { all, phase, filter, limit, page = 1 } = input;
  const scope = phase === undefined && !all ? board.scope : undefined;
  const matches = taskFilter(board, filter);
  const selected = tasks.filter(
    (task) => (phase === undefined ? (scope?.includes(task) ?? true) : task.phase === phase) && matches(task),
  );
  const shown = limit === undefined ? selected : selected.slice((page - 1) * limit, page * limit);
  const result = collection(session, board, shown, phase ?? scope?.name);
  return input.page === undefined ? result : { ...result, total: selected.length };
}

export const list = defineVerb({
  name: 'list',
  summary: 'List unfinished tasks, in board order',
  writes: false,
  input: (s) =>
    s.object({
      ...selection(s, 'Every task that is not archived or trashed'),
      archived: s.flag('The archived or trashed tasks instead'),
    }),
  run(input, session) {
    const board = session.read(session.location(), input.archived ? undefined : 'state');
    if (input.archived) return select(session, board, board.shelved(), { ...input, all: true });
    const namesState = /(?:^|\s)(?:state|status):/.test(input.filter ?? '');
    const tasks = input.all || namesState ? board.tasks : board.tasks.filter((task) => !isFinished(task));
    return select(session, board, tasks, input);
  },
});

export const next = defineVerb({
  name: 'next',
  summary: 'List ready tasks, best first',
  writes: false,
  input: (s) => s.object(selection(s, 'Look beyond the active phase or submodule')),
  run(input, session) {
    const board = session.read(session.location(), 'state');
    return select(session, board, claimable(session, board), input);
  },
});

export const search = defineVerb({
  name: 'search',
  summary: 'Find text in ids, titles and bodies',
  writes: false,
  input: (s) =>
    s.object({ text: s.text('What to look for'), ...selection(s, 'Archived and trashed tasks too') }),
  run(input, session) {
    const board = session.read(session.location(), 'text');
    const wanted = foldText(input.text);
    const has = (text: string): boolean => foldText(text).includes(wanted);
    const tasks = input.all ? [...board.tasks, ...board.shelved()] : board.tasks;
    const found = tasks.filter((task) => has(task.id) || has(task.title) || has(searchTextOf(board, task)));
    return select(session, board, found, { ...input, all: true });
  },
});

export const show = defineVerb({
  name: 'show',
  summary: 'Show one task, with its body, dependencies and history',
  writes: false,
  input: (s) =>
    s.object({ id: s.text('The task'), archived: s.flag('Look among archived and trashed tasks too') }),
  run({ id, archived }, session) {
    const board = session.read(session.location(id), 'dependencies');
    const live = orRefusal(() => findTask(board, id));
    if (live instanceof BoardError && !archived) throw live;
    const task = live instanceof BoardError ? findShelved(board, id) : live;
    const dependants = dependantsOfOne(board, task);
    return {
      ...taskJson(board, task),
      board: boardJson(board.location),
      body: board.body(task),
      dependencies: task.dependencies.map(dependencyJson),
      dependents: dependants.map((dependant) => dependant.id),
      [LISTED]: dependants,
      unblocks: unblockedBy(board, task, dependants).map((unblocked) => unblocked.id),
      comments: board
        .comments?.(task)
        .map((comment) => ({ ...comment, at: comment.at === undefined ? null : utcSeconds(comment.at) })),
      attachments: board.attachments?.(task),
      history: board.history(task).map(({ at, by, text }) => ({ at: utcSeconds(at), by: by ?? null, text })),
    };
  },
});
