import { enclosingCheckout } from '../../../core/files/checkout';
import type { Actor, BoardLocation } from '../../../core/model/board';
import type { Plan } from '../../../core/model/change';
import { receipt, type Receipt } from '../../../operations/results';
import type { Session, WriteOptions } from '../../../operations/session';
import type { Outcome } from '../../../operations/verb';
import type { WorkBoard } from '../board';

export const readBoard = (session: Session): WorkBoard => session.read(session.location()) as WorkBoard;

/** Settings say where documents go, so a write must not fall back on the defaults in silence. */
const ignoredSettings = ({ config }: WorkBoard): string[] =>
  config().findings.map(({ file, message }) => `${file}: ${message}.`);

/** Commits a plan that carries its own outcome, and returns that. */
export async function writeBoard<P extends Plan & Outcome>(
  session: Session,
  plan: (board: WorkBoard, actor: Actor) => P,
  options: WriteOptions<P> = {},
): Promise<Omit<P, keyof Plan> & Receipt> {
  const location = session.location();
  const written = await session.write(
    location,
    ({ board, actor }) => {
      const planned = plan(board as WorkBoard, actor);
      return { ...planned, notes: [...(planned.notes ?? []), ...ignoredSettings(board as WorkBoard)] };
    },
    options,
  );
  const outcome: Omit<P, keyof Plan> = { ...written.plan, changes: undefined, locks: undefined };
  return { ...outcome, ...receipt(session, location, written.plan.notes) };
}

/** Whether the file is in a repository, and in no commit yet. */
export const awaitsFirstCommit = ({ host, location }: WorkBoard, file: string): boolean =>
  /^(?:\?\?|A)/.test(
    host.git(
      ['--literal-pathspecs', '--no-optional-locks', 'status', '--porcelain', '-uall', '--', file],
      location.root,
    ) ?? '',
  );

/** Commits these files and nothing else that is staged. Returns whether it did, and what to tell the user. */
export function gitCommit(
  { host, dryRun }: Session,
  { root }: BoardLocation,
  files: readonly string[],
  message: string,
): { committed: boolean; notes: string[] } {
  if (dryRun) return { committed: false, notes: [] };
  if (!enclosingCheckout(host.files, root))
    return { committed: false, notes: ['Not committed: this is no git repository.'] };
  const succeeds = (...args: string[]): boolean =>
    host.git(['--literal-pathspecs', ...args, '--', ...files], root) !== undefined;
  if (succeeds('add') && succeeds('commit', '--only', '--message', message))
    return { committed: true, notes: [] };
  succeeds('reset', '--quiet');
  return {
    committed: false,
    notes: ['Written, but git refused the commit. Run "git add" and "git commit" to see why.'],
  };
}
