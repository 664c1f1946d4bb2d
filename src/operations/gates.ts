import type { Plan } from '../core/model/change';
import { conflict } from '../core/model/errors';
import type { Program, Programs } from '../core/model/programs';
import type { Store, Transaction } from '../core/model/store';

const SHOWN_LINES = 12;

export function programsOf({ programs }: Store): Programs {
  if (programs) return programs;
  throw conflict('Plainboard runs nothing in Restricted Mode. Trust this workspace first.');
}

/** Commits a plan once its gates have passed. They run with no lock held, and then it is planned again. */
export async function transactGated<P extends Plan>(
  store: Store,
  transaction: Transaction<P>,
  allowed: readonly string[],
): Promise<P> {
  const passed = new Set<string>();
  const keyOf = ({ cwd, command, args }: Program): string => JSON.stringify([cwd, command, args]);
  const untried = ({ gates = [] }: Plan): Program[] => gates.filter((gate) => !passed.has(keyOf(gate)));
  for (;;) {
    const plan = await store.transact({
      ...transaction,
      plan(busyLocks) {
        const planned = transaction.plan(busyLocks);
        return untried(planned).length > 0 ? { ...planned, changes: [] } : planned;
      },
    });
    const gates = untried(plan);
    if (gates.length === 0) return plan;
    for (const gate of gates) programsOf(store).requireConsent(gate, allowed);
    for (const gate of gates) {
      if (passed.has(keyOf(gate))) continue;
      const { failure, code, stdout, stderr } = await programsOf(store).run(gate, allowed);
      const output = (stdout + stderr).trim().slice(-2000).split('\n').slice(-SHOWN_LINES).join('\n');
      if (failure !== undefined) {
        const message = `${gate.origin} ${failure}, so nothing was written: ${gate.command}\n${output}`;
        throw conflict(message.trim(), { command: gate.command, exit_code: code ?? null });
      }
      passed.add(keyOf(gate));
    }
  }
}
