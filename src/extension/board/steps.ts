import { conflict, notFound, type BoardError } from '../../core/model/errors';
import { labelField } from '../../core/model/labels';
import { isFinished } from '../../core/model/task';
import type { WrittenTask } from '../../operations/write-task';
import type { Step } from '../../views/messages';
import { run } from './backend';
import { readCard, type Gesture, type Move, type TaskEdit } from './task-edit';
import { performVerb, type VerbStep } from './verb-steps';

type Add = Extract<Step, { kind: 'add' }> & { readonly id?: string };

/** The steps that a page may send, and those that only the host makes. */
export type HostStep =
  | Exclude<Step, { kind: 'move' | 'add' | 'restore' }>
  | (Extract<Step, { kind: 'restore' }> & { readonly forced?: boolean })
  | Move
  | Add
  | { readonly kind: 'takeBack'; readonly id: string; readonly add: Add }
  | VerbStep;

type TaskStep = Exclude<Extract<HostStep, { id: string }>, Add>;
type CommentStep = Extract<TaskStep, { kind: 'comment' | `${string}Comment` }>;

export interface Performed {
  readonly id?: string;
  /** In the order in which they run. Absent if it cannot be undone. */
  readonly inverse?: readonly HostStep[];
}

function refuseIfEdited(current: string, base: string | undefined, what: string): void {
  if (base !== undefined && current.replaceAll('\r\n', '\n') !== base.replaceAll('\r\n', '\n'))
    throw conflict(`Someone else changed the ${what} meanwhile, so yours was not saved.`);
}

async function changeComments(step: CommentStep, edit: TaskEdit): Promise<HostStep> {
  const { id } = step;
  if (step.kind === 'comment') {
    const input = { text: step.text, reply_to: step.replyTo };
    return {
      kind: 'removeComment',
      id,
      comment: (await edit.write<{ comment: string }>('addComment', input)).comment,
    };
  }
  const { comment } = step;
  if (step.kind !== 'editComment') {
    await edit.write(step.kind, { comment });
    return { ...step, kind: step.kind === 'removeComment' ? 'restoreComment' : 'removeComment' };
  }
  const old = edit.card.comments?.find((each) => each.id === comment)?.text;
  if (old === undefined) throw notFound('That comment has been removed.');
  refuseIfEdited(old.trim(), step.base.trim(), 'comment');
  await edit.write('editComment', { comment, text: step.text });
  return { ...step, text: old, base: step.text };
}

/** Resolves to where the task is left, if anywhere. */
async function takeBack({ board }: Gesture, edit: TaskEdit): Promise<'shelved' | 'live' | null> {
  const attempt = async (): ReturnType<typeof takeBack> =>
    (await edit.write<{ kept: 'shelved' | 'live' | null }>('takeBack')).kept;
  return attempt().catch(async (refusal: BoardError) => {
    // Some formats keep a finished task as a record, even one that was added a moment ago.
    const task = board.task(edit.card.id);
    if (!task || !isFinished(task) || refusal.details?.changed) throw refusal;
    await edit.moveTo(board.view.statuses.find(({ state }) => state === 'ready')?.name);
    return attempt();
  });
}

/** Resolves to the step that reverses it, if there is one. */
async function changeTask(gesture: Gesture, step: TaskStep, edit: TaskEdit): Promise<HostStep | undefined> {
  const { view } = gesture.board;
  const { id, values, labels, refs } = edit.card;
  const back = edit.wayBack(step.kind === 'move' && step.before !== undefined);
  const place = view.capabilities.namedLanes
    ? { status: back.status, before: back.before ?? undefined }
    : { before: view.can.reorder ? edit.next() : undefined };
  const restore = { kind: 'restore', id, ...place } as const;
  const setBack = (field: string): HostStep => ({ kind: 'set', id, field, value: values[field] ?? '' });
  const set = (field: string, value: string): Promise<HostStep> =>
    edit.write('set', { fields: { [field]: value } }).then(() => setBack(field));
  const listed = (word: string | undefined): string[] => (word === undefined ? [] : [word]);
  switch (step.kind) {
    case 'move':
      return edit.move(step).then(() => back);
    case 'claim':
      return edit.moveTo().then(() => back);
    case 'release':
      return edit.write('release').then(() => back);
    case 'set':
      refuseIfEdited(values[step.field] ?? '', step.base, step.field);
      return set(step.field, step.value);
    case 'label': {
      const kept = labels.filter((label) => label.normalize() !== step.remove?.normalize());
      const split = kept.find((label) => label.includes(','));
      if (split) throw conflict(`The comma in the label "${split}" would split it. Remove that label first.`);
      const wanted = new Set([...kept, ...listed(step.add)]);
      return set(labelField(view) ?? 'labels', [...wanted].join(', '));
    }
    case 'depend': {
      const input = { add: listed(step.add), remove: listed(step.remove) };
      const { depends_on: now } = await edit.write('dependencies', input);
      return {
        kind: 'depend',
        id,
        remove: now.find((ref) => !refs.includes(ref)),
        add: refs.find((ref) => !now.includes(ref)),
      };
    }
    case 'remove':
      return (await edit.write('remove', { force: step.force })).shelf
        ? { ...restore, forced: step.force }
        : back;
    case 'restore':
      await edit.write('restore', { status: step.status, before: edit.stillIn(step.status, step.before) });
      return { kind: 'remove', id, force: step.forced };
    case 'takeBack': {
      const kept = await takeBack(gesture, edit);
      return kept === null ? { ...step.add, id } : { live: back, shelved: restore }[kept];
    }
    case 'note':
      await edit.write('note', { text: step.text });
      // A note that went into the body leaves with it. One in a log is there for good.
      return (await readCard(gesture, id)).values.body === values.body ? undefined : setBack('body');
    default:
      return changeComments(step, edit);
  }
}

async function addTask(
  gesture: Gesture,
  step: Add,
  open: (id: string) => Promise<TaskEdit>,
): Promise<Performed> {
  const { backend, board, notes } = gesture;
  const { title, labels, fields, status } = step;
  const { statuses, capabilities } = board.view;
  const isClaim =
    !capabilities.namedLanes && statuses.find(({ name }) => name === status)?.state === 'active';
  const input = { title, labels, fields, status: isClaim ? undefined : status };
  const add = (id: string | undefined): Promise<WrittenTask> =>
    run(backend, 'add', { ...input, id }, { board: board.path });
  // A board has no box for an id, so where the title yields none it takes the one that the format suggests.
  const added = await add(step.id).catch((refusal: BoardError) => {
    const suggested = refusal.details?.suggested_id;
    return typeof suggested === 'string' ? add(suggested) : Promise.reject(refusal);
  });
  const { id } = added;
  notes.push(...(added.notes ?? []));
  const edit = await open(id);
  // The task exists by now, so a refusal must not read as though it did not.
  if (isClaim)
    await edit.move({ kind: 'move', id, status }).catch(({ message }: Error) => notes.push(message));
  return { id, inverse: [{ kind: 'takeBack', id, add: step }] };
}

/** Carries out one step as verbs, and works out what reverses it. `open` reads a task that is about to change. */
export async function performStep(
  gesture: Gesture,
  step: HostStep,
  open: (id: string) => Promise<TaskEdit>,
): Promise<Performed> {
  if (step.kind === 'add') return addTask(gesture, step, open);
  if (step.kind === 'verb') return { inverse: await performVerb(gesture, step) };
  if ('id' in step) {
    const inverse = await changeTask(gesture, step, await open(step.id));
    return { id: step.id, inverse: inverse && [inverse] };
  }
  const { kind: verb, ...input } = step;
  return { inverse: await performVerb(gesture, { kind: 'verb', verb, input }) };
}
