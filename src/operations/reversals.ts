import { basename, dirname } from 'node:path';
import { OverlayFiles } from '../core/files/overlay';
import { ancestors } from '../core/files/paths';
import type { Board } from '../core/model/board';
import { pathsWritten, type Change, type Plan } from '../core/model/change';
import { BoardError, conflict, notFound, orRefusal } from '../core/model/errors';
import type { Files } from '../core/model/files';
import type { Host } from '../core/model/host';
import type { Store, Transaction } from '../core/model/store';
import { editBetween } from '../core/text/edits';
import { receipt } from './results';
import { defineVerb, type Outcome, type Verb } from './verb';

// Undo for a format's own actions, which can do anything: the files are put back, unless they changed since.

const MOST_KEPT = 100;

/** What takes back one committed plan. */
interface Reversal extends Omit<Transaction<Plan>, 'plan' | 'check'> {
  readonly inverse: Plan;
  /** By path, what the plan left there. */
  readonly left: ReadonlyMap<string, string>;
}

function fingerprint(host: Host, files: Files, path: string): string {
  const stat = files.stat(path);
  if (!stat) return '';
  if (stat.kind === 'folder') {
    const within = files
      .list(path)
      .map((entry) => [entry.name, entry.kind === 'link' ? '' : fingerprint(host, files, entry.path)]);
    return host.sha256(JSON.stringify(within));
  }
  const file = orRefusal(() => files.read(path));
  return file instanceof BoardError ? String(stat.size) : host.sha256(file?.text ?? '');
}

/** Takes a step in `files`, and gives those that reverse it. What is not plain text cannot be brought back. */
function take(files: OverlayFiles, change: Change): Change[] | undefined {
  const { kind, file } = change;
  const made = pathsWritten(change).at(-1) ?? file;
  const newFolders = [...ancestors(kind === 'make-folder' ? made : dirname(made))]
    .filter((folder) => !files.stat(folder))
    .map((folder): Change => ({ kind: 'prune', file: folder }));
  const existed = files.stat(file)?.kind;
  const old = ['edit', 'append', 'delete'].includes(kind) ? orRefusal(() => files.read(file)) : undefined;
  if (old instanceof BoardError) return undefined;
  files.apply(change);
  switch (change.kind) {
    case 'edit':
    case 'append': {
      const keepsAppends = change.kind === 'append' || change.keepsAppends;
      const edits = [editBetween(files.read(file)?.text ?? '', old?.text ?? '')];
      return [{ kind: 'edit', file, edits, keepsAppends }];
    }
    case 'create':
    case 'copy':
      return [{ kind: 'delete', file: made }, ...newFolders];
    case 'move':
      return [{ kind: 'move', file: made, to: file }, ...newFolders];
    case 'delete':
      if (!existed) return [];
      return old && !old.isLink
        ? [{ kind: 'create', file, text: (old.bom ? '\ufeff' : '') + old.text }]
        : undefined;
    case 'make-folder':
      return newFolders;
    case 'prune':
      return existed && !files.stat(file) ? [{ kind: 'make-folder', file }] : [];
  }
}

function reversalOf<P extends Plan>(host: Host, transaction: Transaction<P>, plan: P): Reversal | undefined {
  const files = new OverlayFiles(host.files, () => host.now());
  const steps: Change[][] = [];
  for (const change of plan.changes) {
    const back = take(files, change);
    if (!back) return undefined;
    steps.push(back);
  }
  const paths = plan.changes
    .filter(({ kind }) => kind !== 'prune' && kind !== 'make-folder')
    .flatMap(pathsWritten);
  const { location, alsoWithin, lockFirst } = transaction;
  return {
    location,
    alsoWithin,
    lockFirst,
    inverse: { changes: steps.reverse().flat(), locks: plan.locks },
    left: new Map([...new Set(paths)].map((path) => [path, fingerprint(host, files, path)])),
  };
}

/** The same store, which puts what takes back each of its writes first in `reversals`. */
const noting = (store: Store, reversals: (Reversal | undefined)[]): Store => ({
  host: store.host,
  programs: store.programs,
  remotes: store.remotes?.bind(store),
  async transact(transaction) {
    let reversal: Reversal | undefined;
    const committed = await store.transact({
      ...transaction,
      check(plan) {
        transaction.check?.(plan);
        reversal = reversalOf(store.host, transaction, plan);
      },
    });
    if (committed.changes.length > 0) reversals.unshift(reversal);
    return committed;
  },
});

/** An erasure asks first, a remote cannot be taken back, and an append-only log must not be cut short. */
export const isReversibleAction = ({ writes, action }: Verb, { capabilities }: Board): boolean =>
  writes && action !== undefined && !action.erases && !action.remote && !capabilities.appendOnly;

/** Keeps, for a process that outlives them, what takes back the last actions that it ran. */
export class Reversals {
  private readonly kept = new Map<number, Reversal>();
  private last = 0;

  readonly verb = defineVerb({
    name: 'revert',
    summary: 'Put back the files that an action changed',
    writes: true,
    input: (s) => s.object({ write: s.count("From the action's `undo`") }),
    run: async ({ write }, session) => {
      const reversal = this.kept.get(write);
      if (!reversal) throw notFound('It is too long ago.');
      const { inverse, left, ...transaction } = reversal;
      const { host } = session;
      await session.commit({
        ...transaction,
        plan() {
          for (const [path, then] of left)
            if (fingerprint(host, host.files, path) !== then)
              throw conflict(`${basename(path)} has changed since.`, { file: path, changed: true });
          return inverse;
        },
      });
      return receipt(session, transaction.location);
    },
  });

  /**
   * `runThrough` runs the verb on a store that it has passed through the given function. If it is wanted, and
   * all that the verb wrote can be put back, the outcome gains an `undo`.
   */
  async run(
    verb: Verb,
    isWanted: boolean,
    runThrough: (through?: (store: Store) => Store) => Promise<unknown>,
  ): Promise<unknown> {
    if (!isWanted && verb !== this.verb) return runThrough();
    const reversals: (Reversal | undefined)[] = [];
    const outcome = (await runThrough((store) => noting(store, reversals))) as Outcome;
    if (outcome.undo || !reversals.every((reversal) => reversal !== undefined)) return outcome;
    const undo = reversals.map((each) => ({
      title: 'Undo',
      verb: 'revert',
      input: { write: this.keep(each) },
    }));
    return { ...outcome, undo };
  }

  private keep(reversal: Reversal): number {
    this.kept.set(++this.last, reversal);
    this.kept.delete(this.last - MOST_KEPT);
    return this.last;
  }
}
