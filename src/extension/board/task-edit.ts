import type { FieldValues } from '../../core/model/board';
import type { BoardError } from '../../core/model/errors';
import type { State } from '../../core/model/task';
import type { WrittenTask } from '../../operations/write-task';
import type { RunParams } from '../../protocol';
import type { CardDetails } from '../../views/card';
import type { Step } from '../../views/messages';
import type { MirroredBoard } from '../mirror';
import { run, type Backend } from './backend';

export type Move = Extract<Step, { kind: 'move' }> & {
  /** Where a move is being taken back, how the task stood in that status. */
  readonly was?: { readonly held: boolean; readonly values: FieldValues };
};

/** One task between its last reading and now. Every write expects the revision that the one before it left. */
export interface Track {
  revision: string;
}

/** What the steps of one gesture share. */
export interface Gesture {
  readonly backend: Backend;
  readonly board: MirroredBoard;
  readonly notes: string[];
}

export const readCard = (
  { backend, board }: Pick<Gesture, 'backend' | 'board'>,
  id: string,
): Promise<CardDetails> => run(backend, 'card', { id }, { board: board.path });

/** The writes that one step makes to one task. */
export class TaskEdit {
  constructor(
    private readonly gesture: Gesture,
    /** The task as it was saved before the step. */
    readonly card: CardDetails,
    private readonly track: Track,
  ) {}

  async write<Output = WrittenTask>(verb: string, input: RunParams['input'] = {}): Promise<Output> {
    const { backend, board, notes } = this.gesture;
    const { id } = this.card;
    const options = { board: board.path, expect: { id, revision: this.track.revision } };
    const result = await run<Output & Partial<WrittenTask>>(backend, verb, { id, ...input }, options);
    this.track.revision = result.revision ?? this.track.revision;
    notes.push(...(result.notes ?? []));
    return result;
  }

  /** A person may start any task that nothing holds back, whichever status it is in. */
  claim(isReturn = false): Promise<WrittenTask> {
    const { backend, board } = this.gesture;
    const task = board.task(this.card.id);
    const isFree = task?.waitingOn === undefined && task?.dependencies.every(({ reason }) => reason === null);
    return this.write('claim', { ...backend.leaseTerms(board), force: isReturn || isFree });
  }

  reopen(): Promise<WrittenTask> {
    return this.write('status', { status: this.readyStatus });
  }

  async move({ status, before, was }: Move): Promise<void> {
    await this.changeStatus(status, was);
    if (was) await this.restoreFields(was.values);
    if (!this.gesture.board.view.can.reorder || before === undefined) return;
    const next = this.stillIn(status, before);
    if (next !== this.follower()) await this.write('reorder', { before: next });
  }

  /** The move that would bring the task back to where it now is. Ask before writing. */
  wayBack(losesPlace: boolean): Move {
    const { id, status, holder, values } = this.card;
    const isPlaced = losesPlace || this.gesture.board.view.capabilities.namedLanes;
    const before = isPlaced ? (this.follower() ?? null) : undefined;
    return { kind: 'move', id, status, before, was: { held: holder !== undefined, values } };
  }

  /** The task with this id, if it is still there to be preceded. */
  stillIn(status: string | undefined, id: string | null | undefined): string | undefined {
    return id && this.gesture.board.task(id)?.status === status ? id : undefined;
  }

  /** Entering active work is a claim, and going back to the ready status a release. */
  private async changeStatus(to: string, was: Move['was']): Promise<void> {
    const { statuses, me, capabilities } = this.gesture.board.view;
    const is = (wanted: State, status: string): boolean =>
      statuses.some(({ name, state }) => name === status && state === wanted);
    let { status } = this.card;
    const isMine = this.card.holder === me;
    const holds = was?.held ?? (is('active', to) && (isMine || !is('active', status)));
    const undoesClaim = was !== undefined && (capabilities.leases || is('active', to));
    const claim = (): Promise<WrittenTask> => this.claim(was !== undefined);
    const flip = (): Promise<WrittenTask> => this.write('status', { status: to });
    // Some formats return to active work only by a claim, and others reopen a task only by its status.
    const either = (first: typeof flip, second: typeof flip): Promise<WrittenTask> =>
      first().catch((refusal: BoardError) => {
        if (!was || !is('active', to) || (refusal.details?.changed ?? refusal.details?.cancelled))
          throw refusal;
        return second().catch(() => Promise.reject(refusal));
      });

    // A task that was ruled out may have no way back but through the ready status.
    if (was && !capabilities.namedLanes && status !== to && is('dropped', status))
      ({ status } = await this.reopen());
    if (holds && !isMine) ({ status } = await either(claim, flip));
    else if (isMine && !holds && (to === this.readyStatus || undoesClaim))
      ({ status } = await this.write('release'));
    if (status !== to) await either(flip, claim);
  }

  /** A change of status may set fields of its own accord, such as an assignee. */
  private async restoreFields(old: FieldValues): Promise<void> {
    const { values } = await readCard(this.gesture, this.card.id);
    const changed = this.gesture.board.view.fields.filter(
      ({ name, type, settable }) => settable && type !== 'ids' && values[name] !== old[name],
    );
    const fields = Object.fromEntries(changed.map(({ name }) => [name, old[name] ?? '']));
    if (changed.length > 0) await this.write('set', { fields });
  }

  private get readyStatus(): string | undefined {
    return this.gesture.board.view.statuses.find(({ state }) => state === 'ready')?.name;
  }

  private follower(): string | undefined {
    const { tasks } = this.gesture.board;
    const index = tasks.findIndex(({ id }) => id === this.card.id);
    return tasks.find(({ status }, other) => other > index && status === tasks[index]?.status)?.id;
  }
}
