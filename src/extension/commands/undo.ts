import type { Inverse } from '../../operations/revision';
import type { Client } from '../client';
import { inform } from '../messages';

/** Says what was done, with a button that takes it back if there are steps that do so. */
export function tellWithUndo(
  client: Client,
  message: string,
  steps: readonly Inverse[] | undefined,
  board: string | undefined,
): void {
  void inform(message, ...(steps?.length ? ['Undo'] : [])).then(async (chosen) => {
    for (const { verb, input, expect, board: on = board } of chosen ? (steps ?? []) : [])
      if (!(await client.run(verb, input, { board: on, expect }))) return;
  });
}
