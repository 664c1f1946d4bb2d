import { conflict } from '../../core/model/errors';
import type { Offer } from '../../core/model/extras';
import type { Receipt } from '../../operations/results';
import type { Outcome } from '../../operations/verb';
import type { CardDetails } from '../../views/card';
import { run, type Backend } from './backend';
import type { Gesture } from './task-edit';

/** What a verb made or changed: a lane, or the cards that it brought. */
interface Subject {
  readonly board: string;
  readonly lane?: string;
  readonly ids?: readonly string[];
}

/** A verb whose outcome says how to reverse it. */
export interface VerbStep extends Omit<Offer, 'title'> {
  readonly kind: 'verb';
  readonly board?: string;
  /** Reverses it, should its outcome not say how. */
  readonly again?: VerbStep;
  /** It is refused unless its subject still looks like this. */
  readonly seen?: Subject & { readonly state: string };
}

async function stateOf(backend: Backend, { board, lane, ids = [] }: Subject, verb: string): Promise<string> {
  const { view, tasks = [] } = backend.boards.get(board) ?? {};
  const status = view?.statuses.find(({ id }) => lane !== undefined && id === lane);
  // Trashing a lane would take along any card that has arrived since.
  const within = verb === 'removeLane' ? tasks.filter((task) => task.status === status?.name) : [];
  const cards = await Promise.all(ids.map((id) => run<CardDetails>(backend, 'card', { id }, { board })));
  return JSON.stringify([status, within.map(({ id }) => id), cards.map(({ revision }) => revision)]);
}

export async function performVerb(
  { backend, board: { path }, notes }: Gesture,
  { again, seen, ...step }: VerbStep,
): Promise<VerbStep[]> {
  if (seen && seen.state !== (await stateOf(backend, seen, step.verb)))
    throw conflict(`Someone else has changed ${seen.lane ? 'the lane' : 'what it put there'} since.`, {
      changed: true,
    });
  const outcome = await run<Outcome & Receipt & { id?: string; ids?: string[] }>(
    backend,
    step.verb,
    step.input,
    {
      board: step.board ?? path,
    },
  );
  const [first, ...rest] = outcome.undo ?? [];
  notes.push(...(outcome.notes ?? []));
  if (!first) return again ? [again] : [];
  const board = outcome.board.path;
  const subject = { board, lane: outcome.id, ids: outcome.ids };
  const stepFor = ({ verb, input }: Offer): VerbStep => ({ kind: 'verb', verb, input, board });
  const state = await stateOf(backend, subject, first.verb);
  return [{ ...stepFor(first), again: step, seen: { ...subject, state } }, ...rest.map(stepFor)];
}
