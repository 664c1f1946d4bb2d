import { basename, resolve } from 'node:path';
import type { Board } from '../../core/model/board';
import type { Attachment, CommentPlanner, Shipment } from '../../core/model/cards';
import type { TaskPlan } from '../../core/model/change';
import { BoardError, conflict, notFound, orRefusal, usage } from '../../core/model/errors';
import type { Task } from '../../core/model/task';
import { plural } from '../../core/text/words';
import { findTask, matchLane, matchOnBoard } from '../lookup';
import { receipt, type Receipt } from '../results';
import { expectationOf, refuseIfChanged, type Inverse } from '../revision';
import type { Session } from '../session';
import { defineVerb } from '../verb';
import { refuseIfHeldByAnother, unsupported } from '../write-task';

const ID = 'The task';
const COMMENT = "The comment's id";

async function writeComment(
  session: Session,
  id: string,
  message: string,
  plan: (comments: CommentPlanner, task: Task) => TaskPlan,
): Promise<Receipt & { readonly comment: string; readonly message: string }> {
  const location = session.location(id);
  const written = await session.write(location, ({ board, planner }) => {
    if (!planner.comments) throw unsupported(board, 'hold comments');
    return plan(planner.comments, findTask(board, id));
  });
  return { comment: written.plan.id, message, ...receipt(session, location, written.plan.notes) };
}

export const addComment = defineVerb({
  name: 'addComment',
  summary: 'Comment on a task, or reply to a comment',
  writes: true,
  input: (s) => s.object({ id: s.text(ID), text: s.text('Markdown'), reply_to: s.optional(s.text(COMMENT)) }),
  run: ({ id, text, reply_to }, session) =>
    writeComment(session, id, 'Added the comment.', (comments, task) => comments.add(task, text, reply_to)),
});

export const editComment = defineVerb({
  name: 'editComment',
  summary: "Replace a comment's text",
  writes: true,
  input: (s) => s.object({ id: s.text(ID), comment: s.text(COMMENT), text: s.text('Markdown') }),
  run: ({ id, comment, text }, session) =>
    writeComment(session, id, 'Edited the comment.', (comments, task) => comments.edit(task, comment, text)),
});

export const removeComment = defineVerb({
  name: 'removeComment',
  summary: 'Take a comment out of its thread; never erases',
  writes: true,
  input: (s) => s.object({ id: s.text(ID), comment: s.text(COMMENT) }),
  run: ({ id, comment }, session) =>
    writeComment(session, id, 'Removed the comment.', (comments, task) => comments.remove(task, comment)),
});

export const restoreComment = defineVerb({
  name: 'restoreComment',
  summary: 'Put a removed comment back',
  writes: true,
  input: (s) => s.object({ id: s.text(ID), comment: s.text(COMMENT) }),
  run: ({ id, comment }, session) =>
    writeComment(session, id, 'Restored the comment.', (comments, task) => comments.restore(task, comment)),
});

function stampOf({ host }: Session, { file }: Attachment): string {
  const stat = host.files.stat(file);
  return `${stat?.size}-${stat?.modifiedNs}`;
}

export const attach = defineVerb({
  name: 'attach',
  summary: 'Attach a copy of a file to a task',
  writes: true,
  input: (s) =>
    s.object({
      id: s.text(ID),
      file: s.text('The file to copy'),
      name: s.optional(s.text("Its name on the task, instead of the file's")),
      comment: s.optional(s.text('Attach it to this comment instead')),
    }),
  async run({ id, file, name = basename(file), comment }, session) {
    const { files, cwd } = session.host;
    const source = files.realPath(resolve(cwd, file));
    const kind = files.stat(source)?.kind;
    if (kind !== 'file') throw kind ? usage(`${file} is not a file.`) : notFound(`There is no file ${file}.`);
    const location = session.location(id);
    const { plan } = await session.write(location, ({ board, planner }) => {
      if (!planner.attach) throw unsupported(board, 'hold attachments');
      return planner.attach(findTask(board, id), source, name, comment);
    });
    const { attachment, notes } = plan;
    const input = { id, attachment: attachment.id, stamp: stampOf(session, attachment) };
    const undo = [{ title: 'Undo', verb: 'detach', input }];
    return {
      attachment,
      undo,
      message: `Attached ${attachment.name}.`,
      ...receipt(session, location, notes),
    };
  },
});

function attachmentWithId(board: Board, task: Task, id: string): Attachment | undefined {
  const onComments = (board.comments?.(task) ?? []).flatMap((comment) => comment.attachments ?? []);
  return [...(board.attachments?.(task) ?? []), ...onComments].find((known) => known.id === id);
}

export const detach = defineVerb({
  name: 'detach',
  summary: 'Erase an attachment',
  writes: true,
  input: (s) =>
    s.object({
      id: s.text(ID),
      attachment: s.text("The attachment's name or id"),
      stamp: s.optional(s.text("From an attach's `undo`: refuse if the file has changed since")),
    }),
  async run({ id, attachment, stamp }, session) {
    const location = session.location(id);
    await session.write(location, ({ board, planner }) => {
      if (!planner.detach) throw unsupported(board, 'hold attachments');
      const task = findTask(board, id);
      const found = stamp === undefined ? undefined : attachmentWithId(board, task, attachment);
      if (found && stampOf(session, found) !== stamp)
        throw conflict(`${found.name} has changed since it was attached.`, {
          file: found.file,
          changed: true,
        });
      return planner.detach(task, attachment);
    });
    const message = session.dryRun ? 'This erases the attachment for good.' : 'Erased the attachment.';
    return { message, ...receipt(session, location) };
  },
});

/** Trashes copies, and sends what was moved back to its place. The last goes first, to be there to precede. */
function undoOf({ from, tasks, lanes, move }: Shipment, after: Board, arrived: readonly string[]): Inverse[] {
  const to = from.location.path;
  const followersOn = (board: Board): Map<string, string | undefined> =>
    new Map(
      board.tasks.map(({ id, status }, index) => {
        const next = board.tasks[index + 1];
        return [id, next?.status === status ? next.id : undefined];
      }),
    );
  const [followed, follows] = [followersOn(from), followersOn(after)];
  const beyond = follows.get(arrived.at(-1) ?? '');
  const inverse = (id: string, index: number): Omit<Inverse, 'title'> => {
    const task = tasks[index];
    const expect = expectationOf(after, id, task ? undefined : 'contents');
    if (!task) {
      const left = matchLane(from.statuses, lanes[index] ?? '');
      const before = left && from.statuses[from.statuses.indexOf(left) + 1]?.id;
      if (!move) return { verb: 'removeLane', input: { lane: id }, expect };
      return { verb: 'transfer', input: { lanes: [id], to, move, before }, expect };
    }
    if (move && !task.shelf) {
      const input = { ids: [id], to, move, status: task.status, before: followed.get(task.id) };
      return { verb: 'transfer', input, expect };
    }
    const place = { status: after.find(id)?.status, before: beyond };
    const redo = { title: 'Redo', verb: 'restore', input: { id, ...place } };
    return { verb: 'remove', input: { id, force: true }, expect, redo };
  };
  const places = new Map<Task | undefined, number>(
    move ? from.tasks.map((task, index) => [task, index]) : [],
  );
  return arrived
    .map((id, index) => ({ id, index, place: places.get(tasks[index]) ?? index }))
    .sort((a, b) => b.place - a.place)
    .map(({ id, index }) => ({ title: 'Undo', board: after.location.path, ...inverse(id, index) }));
}

const hasTask = (board: Board, id: string): boolean =>
  matchOnBoard(board, [...board.tasks, ...board.shelved()], id) !== undefined;
const hasLane = ({ statuses }: Board, lane: string): boolean => matchLane(statuses, lane) !== undefined;

export const transfer = defineVerb({
  name: 'transfer',
  summary: 'Copy or move tasks or lanes, within a board or to another',
  writes: true,
  input: (s) =>
    s.object({
      ids: s.optional(s.texts('The tasks')),
      lanes: s.optional(s.texts('The lanes, by title or id')),
      to: s.optional(s.text('The path of the receiving board; without it, this one')),
      move: s.flag('Move them instead of copying'),
      status: s.optional(s.text('The lane that receives the tasks')),
      before: s.optional(s.text('The task or lane to precede; without it, go last')),
    }),
  async run({ ids = [], lanes = [], to, move = false, ...placement }, request) {
    // What is expected is on the board that the tasks leave, which need not be the one written.
    const { expect } = request.options;
    const session = expect ? request.with({ expect: undefined }) : request;
    if (ids.length > 0 === lanes.length > 0) throw usage('Name either tasks or lanes.');
    // After an interrupted move, the last is the one that is sure not to have left.
    const source = session.location(ids.at(-1));
    const named = to === undefined ? source : session.on(to).location();
    const target = named.path === source.path ? source : named;
    if (target.format !== source.format) throw usage('Both boards must have the same format.');
    let undo: Inverse[] = [];
    const { plan } = await session.write(
      target,
      ({ board, planner, actor }) => {
        if (!planner.receive) throw unsupported(board, 'copy or move between boards');
        const from = target === source ? board : session.read(source);
        if (expect) refuseIfChanged(from, expect);
        const left = (names: readonly string[], has: (on: Board, name: string) => boolean): string[] =>
          names.filter(
            (name, at) => !move || at === names.length - 1 || has(from, name) || !has(board, name),
          );
        const tasks = left(ids, hasTask).map((id) => {
          const live = orRefusal(() => findTask(from, id));
          if (!(live instanceof BoardError)) return live;
          const shelved = matchOnBoard(from, from.shelved(), id);
          if (!shelved) throw live;
          return shelved;
        });
        if (move) for (const task of tasks) refuseIfHeldByAnother(task, actor);
        const shipment = {
          from,
          tasks: [...new Set(tasks)],
          lanes: left(lanes, hasLane),
          move,
          ...placement,
        };
        return { ...planner.receive(shipment), shipment };
      },
      {
        alsoWithin: move ? [source.root] : undefined,
        lockFirst: move ? session.format(source.format).lockFirst?.(source, session.host) : undefined,
        check: (after, planned) => void (undo = undoOf(planned.shipment, after, planned.ids)),
      },
    );
    const what = plural(plan.ids.length, lanes.length > 0 ? 'lane' : 'card');
    const message = `${move ? 'Moved' : 'Copied'} ${what}.`;
    return { ids: plan.ids, undo, message, ...receipt(session, target, plan.notes) };
  },
});

export const purge = defineVerb({
  name: 'purge',
  summary: 'Erase what is in the trash',
  writes: true,
  input: (s) => s.object({ ids: s.optional(s.texts('Trashed tasks or lanes; without them, everything')) }),
  async run({ ids }, session) {
    const location = session.location(ids?.[0]);
    const { plan } = await session.write(location, ({ board, planner }) => {
      if (!planner.purge) throw unsupported(board, 'erase tasks');
      return planner.purge(ids);
    });
    const what = `${plural(plan.count, 'item')} in the trash`;
    const done = session.dryRun ? `This erases ${what} for good.` : `Erased ${what}.`;
    const message = plan.count === 0 ? 'The trash is empty.' : done;
    return { count: plan.count, message, ...receipt(session, location, plan.notes) };
  },
});
