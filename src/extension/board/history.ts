import { BoardError, conflict, notFound, toBoardError } from '../../core/model/errors';
import type { Expectation } from '../../operations/revision';
import type { GestureResult, HostState } from '../../views/messages';
import type { MirroredBoard } from '../mirror';
import { run, type Backend } from './backend';
import { performStep, type HostStep } from './steps';
import { readCard, TaskEdit, type Gesture, type Track } from './task-edit';
import { stepsBack, type Reversible, type VerbStep } from './verb-steps';

const MOST_REMEMBERED = 100;
const MOST_TRIES = 3;

interface Entry {
  readonly label: string;
  /** Absent for a gesture that cannot be undone. It has its place, so that no undo takes back another by surprise. */
  readonly steps?: readonly HostStep[];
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
  private running: { readonly label: string; done: number; readonly total: number; stops?: true } | undefined;

  constructor(
    private readonly backend: Backend,
    private readonly path: string,
    private readonly onChange: () => void,
  ) {}

  get state(): Pick<HostState, 'undo' | 'redo' | 'progress'> {
    const { undo, redo } = this.stacks;
    return { undo: undo.at(-1)?.label, redo: redo.at(-1)?.label, progress: this.running };
  }

  perform(label: string, steps: readonly HostStep[]): Promise<GestureResult> {
    return this.inTurn(async () => {
      const [result, inverse] = await this.play({ label, steps, tracks: new Map() }, MOST_TRIES);
      this.begin(inverse);
      return result;
    });
  }

  /** Takes in one of the format's own actions, which the editor ran as a command. */
  adopt(label: string, step: VerbStep, outcome: Reversible): void {
    // While a gesture runs, this is its own redo of the action.
    if (this.running) return;
    this.begin({ label, steps: stepsBack(step, outcome), tracks: new Map() });
    this.onChange();
  }

  /** An entry that is refused is forgotten, so that those beneath it can still be reached. */
  travel(direction: 'undo' | 'redo'): Promise<GestureResult> {
    return this.inTurn(async () => {
      const entry = this.stacks[direction].pop();
      if (!entry) throw notFound(`There is nothing to ${direction}.`);
      try {
        await this.refuseIfChanged(entry);
        const [result, inverse, rest] = await this.play(entry, 1);
        this.remember(direction, { ...entry, steps: rest });
        this.remember(direction === 'undo' ? 'redo' : 'undo', inverse);
        return result;
      } catch (thrown) {
        const { code, message, details } = toBoardError(thrown);
        if (details?.cancelled) this.stacks[direction].push(entry);
        throw new BoardError(code, `Cannot ${direction}: ${entry.label}. ${message}`, details);
      }
    });
  }

  /** Ends the running gesture after its current step. What it has done stays, and can be undone. */
  stop(): void {
    if (this.running) this.running.stops = true;
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work).finally(() => (this.running = undefined));
    this.queue = result.catch(() => undefined);
    return result;
  }

  private begin(entry: Entry): void {
    if (entry.steps?.length !== 0) this.stacks.redo = [];
    this.remember('undo', entry);
  }

  private remember(stack: 'undo' | 'redo', entry: Entry): void {
    if (entry.steps?.length !== 0)
      this.stacks[stack] = [...this.stacks[stack], entry].slice(-MOST_REMEMBERED);
  }

  private get board(): MirroredBoard {
    const board = this.backend.boards.get(this.path);
    if (!board) throw notFound(`There is no longer a board at ${this.path}.`);
    return board;
  }

  /** Before any step is taken, so that a gesture is undone whole or not at all. Each write checks again. */
  private async refuseIfChanged({ tracks, steps }: Entry): Promise<void> {
    if (!steps) throw conflict('It was written for good. Undo again for the gesture before it.');
    const expected = new Map<string, Expectation[]>();
    const expect = (board: string, expectation: Expectation): unknown =>
      expected.get(board)?.push(expectation) ?? expected.set(board, [expectation]);
    for (const [id, { revision }] of tracks) expect(this.path, { id, revision });
    for (const step of steps)
      if (step.kind === 'verb' && step.expect) expect(step.board ?? this.path, step.expect);
    for (const [board, expectations] of expected)
      await run(this.backend, 'unchanged', { expectations }, { board });
    for (const [id, track] of tracks) this.tracks.set(id, track);
  }

  /** Takes every step that can be taken, and throws only if none could. Those that a stop left come last. */
  private async play(
    { label, steps = [], tracks: expected }: Entry,
    tries: number,
  ): Promise<[GestureResult, inverse: Entry, rest: readonly HostStep[]]> {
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
    const inverses: (readonly HostStep[] | undefined)[] = [];
    const ids = new Set<string>();
    const refused = new Map<unknown, BoardError>();
    const progress: NonNullable<History['running']> = (this.running = {
      label,
      done: 0,
      total: steps.length,
    });
    for (const step of steps) {
      if (progress.stops) break;
      if (steps.length > 1) this.onChange();
      const subject = 'id' in step ? step.id : step;
      try {
        if (refused.has(subject)) continue;
        const { id, inverse } = await retried(() => performStep(gesture, step, open), tries);
        if (id !== undefined) ids.add(id);
        inverses.push(inverse);
      } catch (thrown) {
        const refusal = toBoardError(thrown);
        refused.set(subject, refusal);
        if (refusal.details?.cancelled ?? step.kind === 'verb') break;
      } finally {
        progress.done++;
      }
    }
    const refusals = [...refused.values()];
    if (refusals[0] && inverses.length === 0) throw refusals[0];
    const rest = progress.stops ? steps.slice(progress.done) : [];
    if (rest.length > 0) gesture.notes.push(`Stopped after ${progress.done} of ${steps.length}.`);
    const inverse = inverses.every((each) => each !== undefined) ? inverses.reverse().flat() : undefined;
    // A task that was only read, or that is gone, has nothing to be checked against.
    const checked = new Set(inverse?.flatMap((step) => ('id' in step && step.kind !== 'add' ? step.id : [])));
    const notes = [...new Set(gesture.notes)];
    return [
      { label, ids: [...ids], notes, refusals: refusals.map(({ message }) => message) },
      { label, steps: inverse, tracks: new Map([...tracks].filter(([id]) => checked.has(id))) },
      rest,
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
