import type { FieldValues } from '../../core/model/board';
import type { WrittenTask } from '../../operations/write-task';
import type { RunParams } from '../../protocol';
import type { CardState } from '../../views/card';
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
): Promise<CardState> => run(backend, 'card', { id }, { board: board.path });

/** The writes that one step makes to one task. */
export class TaskEdit {
  constructor(
    private readonly gesture: Gesture,
    /** The task as it was saved before the step. */
    readonly card: CardState,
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

  /** Without a status, a claim. */
  moveTo(status?: string, wasHeld?: boolean): Promise<WrittenTask> {
    const { backend, board } = this.gesture;
    return this.write('move', { status, was_held: wasHeld, ...backend.leaseTerms(board) });
  }

  async move({ status, before, was }: Move): Promise<void> {
    if (was ?? status !== this.card.status) await this.moveTo(status, was?.held);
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

  /** The task with this id, if it is still there to be preceded, and in that status if one is given. */
  stillIn(status: string | undefined, id: string | null | undefined): string | undefined {
    const task = this.gesture.board.task(id ?? '');
    return task && task.status === (status ?? task.status) ? task.id : undefined;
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

  /** The next task in the board's own order, whatever its status. */
  next(): string | undefined {
    const { tasks } = this.gesture.board;
    return tasks[tasks.findIndex(({ id }) => id === this.card.id) + 1]?.id;
  }

  private follower(): string | undefined {
    const { tasks } = this.gesture.board;
    const index = tasks.findIndex(({ id }) => id === this.card.id);
    return tasks.find(({ status }, other) => other > index && status === tasks[index]?.status)?.id;
  }
}
