import { dirname } from 'node:path';
import { ancestors, isWithin } from '../core/files/paths';
import type { BoardLocation } from '../core/model/board';
import { inOneFolder, pathsWritten, type Change, type Lock, type Plan } from '../core/model/change';
import { BoardError, conflict, orRefusal } from '../core/model/errors';
import type { Host } from '../core/model/host';
import type { Programs } from '../core/model/programs';
import type { Attendant, Remotes } from '../core/model/remotes';
import type { Store, Transaction } from '../core/model/store';
import { Boundary } from './boundary';
import { commit, deleteTogether, MovedMeanwhile } from './commit';
import { DiskFiles, realPath } from './disk-files';
import { HeldLocks, inLockingOrder } from './locks';
import { nodeHost } from './node-host';
import { nodePrograms } from './programs';
import { quietly, systemReason } from './system-errors';
import { discard, isAbandoned } from './temporaries';

const MOST_ATTEMPTS = 1000;
const FEW_FOLDERS = 16;
/** The time on a folder lags the clock by up to this. */
const CLOCK_TICK_MS = 20;

export interface StoreOptions {
  /** A long-lived process passes the cache that it keeps current. */
  readonly disk?: DiskFiles;
  readonly attendant?: Attendant;
  /** Stops any program that is running for this store. */
  readonly signal?: AbortSignal;
  readonly settings?: (name: string) => unknown;
  /** Sees each plan just before it is written, and may throw to refuse it. */
  readonly beforeCommit?: (changes: readonly Change[]) => void;
  /** Is told which cached paths were found changed, by this write or by another. */
  readonly onChanged?: (paths: readonly string[]) => void;
  /**
   * For a cache that a watcher keeps current: waits until it is, and says whether anything in it has changed
   * since the last call. Reading again would miss a change that the watcher took in while a lock was awaited.
   */
  readonly catchUp?: () => Promise<boolean>;
}

/** The only writer. */
export class DiskStore implements Store {
  readonly host: Host;
  readonly programs: Programs;
  private readonly disk: DiskFiles;
  private readonly sinceNs = (Date.now() - CLOCK_TICK_MS) * 1e6;

  constructor(
    cwd: string,
    private readonly options: StoreOptions = {},
  ) {
    this.disk = options.disk ?? new DiskFiles();
    this.host = nodeHost(this.disk, cwd, options.settings);
    // Anything may have changed while a program ran.
    this.programs = nodePrograms(this.host, () => this.refresh(this.disk.known()), options.signal);
  }

  async remotes(): Promise<Remotes> {
    return (await import('../sync/remotes')).nodeRemotes(this.options.attendant);
  }

  hasShifted({ path }: BoardLocation): boolean {
    // A watcher puts its cache right by itself.
    if (this.options.catchUp || !this.disk.hasListed(path)) return false;
    const below = orRefusal(() => this.disk.list(path));
    const folders = [path, ...(below instanceof BoardError ? [] : below.map((entry) => entry.path))];
    const touched = folders.filter(
      (folder) =>
        this.disk.hasListed(folder) && (this.disk.stat(folder)?.modifiedNs ?? Infinity) >= this.sinceNs,
    );
    return this.refresh(touched, false);
  }

  async transact<P extends Plan>(transaction: Transaction<P>): Promise<P> {
    const held = new HeldLocks();
    const busy = new Set<string>();
    const { lockFirst = [] } = transaction;
    try {
      for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        await this.acquire(transaction, lockFirst, held, busy);
        const plan = transaction.plan(busy);
        if (plan.changes.length === 0) return plan;
        const { generation } = this.disk;
        const outcome = await this.acquire(transaction, [...lockFirst, ...(plan.locks ?? [])], held, busy);
        // A watcher or another write may have refreshed a shared cache while we waited.
        if (this.disk.generation !== generation) continue;
        // A writer that takes no lock, such as a person's editor, may have changed what we are about to replace.
        if (outcome !== 'unchanged' || this.refresh(this.reliedOn(plan.changes))) continue;
        transaction.check?.(plan);
        try {
          await this.write(transaction, plan.changes, held.followsCrash);
          return plan;
        } catch (error) {
          if (!(error instanceof MovedMeanwhile)) throw error;
          this.refresh(this.disk.known());
        }
      }
      throw conflict('The board kept changing while this write was being prepared. Try again.');
    } finally {
      if (held.followsCrash) this.sweep(transaction.location, this.disk.listed());
      held.releaseAll();
    }
  }

  private async acquire(
    transaction: Transaction<Plan>,
    locks: readonly Lock[],
    held: HeldLocks,
    busy: Set<string>,
  ): Promise<'unchanged' | 'changed' | 'busy'> {
    if (locks.every((lock) => held.has(lock))) return 'unchanged';
    const ordered = locks.toSorted(inLockingOrder);
    // Waiting for an earlier lock while holding a later one could deadlock.
    if (!held.isStartOf(ordered)) held.releaseAll();
    const fresh = ordered.filter((lock) => !held.has(lock));
    const boundary = this.boundaryOf(transaction);
    for (const { path } of fresh) boundary.admitLock(path);
    for (const lock of fresh) {
      if (held.has(lock)) continue;
      try {
        const mayMoveOn =
          transaction.avoidsBusyLocks === true && lock.protocol === 'file' && !busy.has(lock.path);
        if (!mayMoveOn) await held.take(lock);
        else if (!held.tryTake(lock)) {
          busy.add(lock.path);
          held.releaseAll();
          return 'busy';
        }
      } catch (error) {
        if (error instanceof BoardError) throw error;
        throw new BoardError('INTERNAL', `Cannot take the lock ${lock.path}: ${systemReason(error)}.`);
      }
    }
    if (this.options.catchUp) return (await this.options.catchUp()) ? 'changed' : 'unchanged';
    const guardsAll = fresh.some(({ guards }) => guards === 'everything');
    const guarded = guardsAll ? this.disk.known() : fresh.flatMap(({ guards }) => guards);
    return this.refresh(guarded) ? 'changed' : 'unchanged';
  }

  private async write(
    transaction: Transaction<Plan>,
    planned: readonly Change[],
    followsCrash: boolean,
  ): Promise<void> {
    const { location, temporaryMark } = transaction;
    const isNewBoard = !this.disk.stat(location.path);
    const changes = isNewBoard ? boardLast(planned, location.path) : planned;
    const written = changes.flatMap(pathsWritten);
    const above = [
      ...new Set([...new Set(written.map(dirname))].flatMap((folder) => [...ancestors(folder)])),
    ];
    const boundary = this.boundaryOf(transaction);
    boundary.admitChanges(changes);
    this.options.beforeCommit?.(changes);
    // Listing a folder only to sweep it is worth it after a crash. No lock tells of an earlier attempt at a board.
    this.sweep(
      location,
      followsCrash || isNewBoard ? above : above.filter((path) => this.disk.hasListed(path)),
    );
    try {
      const ordered = changes.findLastIndex((change) => change.kind !== 'delete' || !change.inAnyOrder) + 1;
      const recheck = (change: Change): void => boundary.admitChanges([change]);
      commit(this.disk, changes.slice(0, ordered), { temporaryMark, recheck });
      if (ordered < changes.length) await deleteTogether(changes.slice(ordered).map(({ file }) => file));
    } finally {
      // A watcher will have these files read again in any case, and a large one is worth reading only once.
      if (this.options.catchUp) await this.options.catchUp();
      else this.refresh([...written, ...above, ...this.knownWithinReshaped(changes)], false);
    }
  }

  private knownWithinReshaped(changes: readonly Change[]): string[] {
    const reshaped = changes.filter(({ kind }) => kind === 'move' || kind === 'copy' || kind === 'delete');
    return this.knownWithin(
      new Set(reshaped.filter(({ file }) => this.disk.hasListed(file)).flatMap(pathsWritten)),
    );
  }

  /** A file in a folder that is moved may be edited afterwards, from the text that was read here. */
  private reliedOn(changes: readonly Change[]): string[] {
    const moved = changes.filter(
      ({ kind, file }) => kind === 'move' && this.disk.stat(file)?.kind === 'folder',
    );
    return [...changes.flatMap(readBy), ...this.knownWithin(new Set(moved.map(({ file }) => file)))];
  }

  private knownWithin(folders: ReadonlySet<string>): string[] {
    // A search for each would be quadratic when a copy renames every folder in a tree.
    if (folders.size <= FEW_FOLDERS) return [...folders].flatMap((folder) => this.disk.known(folder));
    return this.disk.known().filter((path) => [...ancestors(path)].some((step) => folders.has(step)));
  }

  private sweep({ root }: BoardLocation, folders: readonly string[]): void {
    for (const folder of folders) {
      quietly(() => {
        const abandoned = this.disk.list(folder).filter(isAbandoned);
        if (abandoned.length > 0 && isWithin(realPath(folder), realPath(root)))
          for (const { path } of abandoned) discard(path);
      });
    }
  }

  private boundaryOf({ location, alsoWithin = [] }: Transaction<Plan>): Boundary {
    return new Boundary(location, alsoWithin, this.host);
  }

  private refresh(paths: readonly string[], mayHaveMoved = true): boolean {
    const changed = this.disk.refresh(new Set(paths));
    // A file that has gone may have moved, and only the folders can say where to.
    if (mayHaveMoved && changed.some((path) => !this.disk.stat(path)))
      changed.push(...this.disk.refresh(this.disk.listed()));
    if (changed.length > 0) this.options.onChanged?.(changed);
    return changed.length > 0;
  }
}

/** The files whose content a change relies on, and the folder that it must find still there. */
function readBy(change: Change): string[] {
  // Planning again after every append could go on for ever. The commit checks that the file only grew.
  if (change.kind === 'edit' && change.keepsAppends) return [];
  const { kind, file, below } = change;
  return [kind === 'edit' || kind === 'move' || kind === 'delete' ? file : [], below ?? []].flat();
}

/** A new board appears after its side files, and whole. Until then the same command can create it. */
function boardLast(changes: readonly Change[], board: string): Change[] {
  const isOwn = (change: Change): boolean => pathsWritten(change).some((path) => isWithin(path, board));
  return [...changes.filter((change) => !isOwn(change)), ...inOneFolder(board, changes.filter(isOwn))];
}
