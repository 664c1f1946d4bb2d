import type { Inverse } from '../../operations/revision';
import type { Outcome } from '../../operations/verb';
import { run } from './backend';
import type { Gesture } from './task-edit';

/** A verb whose outcome says how to reverse it. */
export interface VerbStep extends Omit<Inverse, 'title' | 'redo'> {
  readonly kind: 'verb';
  /** Reverses it, should its outcome not say how. */
  readonly again?: VerbStep;
}

export type Reversible = Pick<Outcome, 'notes'> & { readonly undo?: readonly Inverse[] };

/** The steps that reverse `step`, given its outcome; or nothing if that does not say. */
export function stepsBack(step: VerbStep, outcome: Reversible): VerbStep[] | undefined {
  return outcome.undo?.map(({ verb, input, expect, redo, board = step.board }, _index, { length }) => {
    const redone = redo && ({ kind: 'verb', verb: redo.verb, input: redo.input, board } as const);
    return { kind: 'verb', verb, input, expect, board, again: redone ?? (length === 1 ? step : undefined) };
  });
}

export async function performVerb(
  { backend, board: { path }, notes }: Gesture,
  { again, ...given }: VerbStep,
): Promise<VerbStep[]> {
  const step = { ...given, board: given.board ?? path };
  const { verb, input, board, expect } = step;
  const outcome = await run<Reversible>(backend, verb, input, { board, expect });
  notes.push(...(outcome.notes ?? []));
  return stepsBack(step, outcome) ?? (again ? [{ ...again, again: step }] : []);
}
