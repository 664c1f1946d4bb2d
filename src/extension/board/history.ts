import { BoardError, conflict, notFound, toBoardError } from '../../core/model/errors';
import type { GestureResult } from '../../views/messages';
import type { MirroredBoard } from '../mirror';
import type { Backend } from './backend';
import { performStep, type HostStep } from './steps';
import { readCard, TaskEdit, type Gesture, type Track } from './task-edit';

const MOST_REMEMBERED = 100;
const MOST_TRIES = 3;

interface Entry {
  readonly label: string;
  readonly steps: readonly HostStep[];
  /** Each task that the steps touch, as this editor last left it. */
  readonly tracks: ReadonlyMap<string, Track>;
}

/**
 * Runs the gestures on one board, one at a time, and keeps their inverses. All the entries since anyone else
 * last changed a task share one Track, so a person's own later gestures never stand in the way of an undo.
 */
export class History {
  private readonly stacks: Record<'undo' | 'redo', Entry[]> = { undo: [], redo: [] };
  private readonly tracks = new Map<string, Track>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly backend: Backend,
    private readonly path: string,
  ) {}

  get next(): { readonly undo?: string; readonly redo?: string } {
    return { undo: this.stacks.undo.at(-1)?.label, redo: this.stacks.redo.at(-1)?.label };
  }

  perform(label: string, steps: readonly HostStep[]): Promise<GestureResult> {
    return this.inTurn(async () => {
      const [result, inverse] = await this.play({ label, steps, tracks: new Map() }, MOST_TRIES);
      this.stacks.redo = [];
      this.remember('undo', inverse);
      return result;
    });
  }

  /** An entry that is refused is forgotten, so that those beneath it can still be reached. */
  travel(direction: 'undo' | 'redo'): Promise<GestureResult> {
    return this.inTurn(async () => {
      const entry = this.stacks[direction].pop();
      if (!entry) throw notFound(`There is nothing to ${direction}.`);
      try {
        await this.refuseIfChanged(entry);
        const [result, inverse] = await this.play(entry, 1);
        this.remember(direction === 'undo' ? 'redo' : 'undo', inverse);
        return result;
      } catch (thrown) {
        const { code, message, details } = toBoardError(thrown);
        if (details?.cancelled) this.stacks[direction].push(entry);
        throw new BoardError(code, `Cannot ${direction}: ${entry.label}. ${message}`, details);
      }
    });
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => undefined);
    return result;
  }

  private remember(stack: 'undo' | 'redo', entry: Entry): void {
    if (entry.steps.length > 0) this.stacks[stack] = [...this.stacks[stack], entry].slice(-MOST_REMEMBERED);
  }

  private get board(): MirroredBoard {
    const board = this.backend.boards.get(this.path);
    if (!board) throw notFound(`There is no longer a board at ${this.path}.`);
    return board;
  }

  /** Before any step is taken, so that a gesture on several tasks is undone whole or not at all. */
  private async refuseIfChanged({ tracks }: Entry): Promise<void> {
    for (const [id, track] of tracks) {
      const { revision, values } = await readCard({ backend: this.backend, board: this.board }, id);
      if (revision !== track.revision) throw conflict(`Someone else has changed "${values.title}" since.`);
      this.tracks.set(id, track);
    }
  }

  /** Takes every step that can be taken. It throws only if none could. */
  private async play(
    { label, steps, tracks: expected }: Entry,
    tries: number,
  ): Promise<[GestureResult, Entry]> {
    const tracks = new Map<string, Track>();
    const gesture: Gesture = { backend: this.backend, board: this.board, notes: [] };
    const open = async (id: string): Promise<TaskEdit> => {
      const card = await readCard(gesture, id);
      const known = this.tracks.get(id);
      const track =
        expected.get(id) ?? (known?.revision === card.revision ? known : { revision: card.revision });
      this.tracks.set(id, track);
      tracks.set(id, track);
      return new TaskEdit(gesture, card, track);
    };
    const inverses: (readonly HostStep[])[] = [];
    const ids = new Set<string>();
    const refused = new Map<unknown, BoardError>();
    for (const step of steps) {
      const subject = 'id' in step ? step.id : step;
      if (refused.has(subject)) continue;
      try {
        const { id, inverse } = await retried(() => performStep(gesture, step, open), tries);
        if (id !== undefined) ids.add(id);
        inverses.unshift(inverse);
      } catch (thrown) {
        const refusal = toBoardError(thrown);
        refused.set(subject, refusal);
        if (refusal.details?.cancelled ?? (step.kind === 'verb' && step.seen)) break;
      }
    }
    const refusals = [...refused.values()];
    if (refusals[0] && inverses.length === 0) throw refusals[0];
    const inverse = inverses.flat();
    // A task that was only read, or that is gone, has nothing to be checked against.
    const checked = new Set(inverse.flatMap((step) => ('id' in step && step.kind !== 'add' ? step.id : [])));
    return [
      {
        label,
        ids: [...ids],
        notes: [...new Set(gesture.notes)],
        refusals: refusals.map(({ message }) => message),
      },
      { label, steps: inverse, tracks: new Map([...tracks].filter(([id]) => checked.has(id))) },
    ];
  }
}

/** A fresh gesture does not mind that a task changed between reading and writing it. It reads it again. */
async function retried<T>(attempt: () => Promise<T>, tries: number): Promise<T> {
  for (let left = tries - 1; ; left--) {
    try {
      return await attempt();
    } catch (thrown) {
      if (left === 0 || !toBoardError(thrown).details?.changed) throw thrown;
    }
  }
}
