import type { Board, BoardLocation } from '../../src/core/model/board';
import type { Files } from '../../src/core/model/files';
import type { Host } from '../../src/core/model/host';
import { lazy } from '../../src/core/model/lazy';
import type { Claim } from '../../src/core/model/task';
import { MINUTE_MS } from '../../src/core/text/time';
import type { FormatPlugin } from '../../src/operations/plugin';
import { WorktreeClaims } from '../../src/operations/worktree-claims';
import type { FoundBoard } from './search';
import { Snapshot, type Check } from './snapshot';
import { Tracked } from './tracked';

/** Claims go stale and chores fall due by the day, so the time of day need not be followed closely. */
const LONGEST_LIFE_MS = 30 * MINUTE_MS;

/** What a board needs of the workspace that it is in. */
export interface Surroundings {
  readonly disk: Files;
  /** The disk with unsaved edits laid over it. */
  readonly edited: Files;
  host(files: Files, cwd: string): Host;
  readonly check: Check;
  /** Logs a fault, and gives nothing in place of the result. */
  attempt<T>(work: () => T): T | undefined;
  onExpiryChanged(): void;
}

/** One board in the workspace. It is read again only when asked for, and only if something that it used changed. */
export class OpenBoard implements FoundBoard {
  location: BoardLocation;
  readonly cwd: string;
  /** The last reading made, which may be out of date. */
  last: Snapshot | undefined;
  /** When the clock alone will have made the reading wrong. */
  expires = Infinity;
  private readonly reading: Tracked<Snapshot>;
  private readonly saved: Tracked<Board>;
  /** Apart from `reading`, so that a keystroke reads no other worktree again. */
  private readonly worktrees: Tracked<WorktreeClaims>;
  /** What has changed since the last reading that loaded, as long as only files have. */
  private changedPaths: Set<string> | undefined;

  constructor(
    private readonly format: FormatPlugin,
    { location, cwd }: FoundBoard,
    private readonly around: Surroundings,
  ) {
    this.location = location;
    this.cwd = cwd;
    const host = (files: Files): Host => around.host(files, cwd);
    this.reading = new Tracked(around.edited, (files) => this.read(host(files)), location.path);
    this.saved = new Tracked(around.disk, (files) => format.read(this.location, host(files)), location.path);
    this.worktrees = new Tracked(around.disk, (files) => new WorktreeClaims(format, location, host(files)));
  }

  /** The board now, with unsaved edits. */
  readonly snapshot = (): Snapshot => this.reading.get();

  readonly savedBoard = (): Board => this.saved.get();

  /** Says whether the board is affected. */
  textChanged(paths: readonly string[]): boolean {
    const used = paths.filter((path) => this.reading.uses([path]));
    for (const path of used) this.changedPaths?.add(path);
    if (used.length > 0) this.reading.forget();
    return used.length > 0;
  }

  /** Says whether the board is affected. */
  diskChanged(paths: readonly string[]): boolean {
    if (this.saved.uses(paths)) this.saved.forget();
    const isElsewhere = this.worktrees.uses(paths);
    if (isElsewhere) {
      this.worktrees.forget();
      this.reading.forget();
    }
    return this.textChanged(paths) || isElsewhere;
  }

  /** For a change that no file shows: of the settings, the time, or the files to skip. */
  forget(): void {
    this.changedPaths = undefined;
    this.expires = Infinity;
    this.reading.forget();
    this.saved.forget();
    this.worktrees.forget();
  }

  private read(host: Host): Snapshot {
    const { around, changedPaths, format } = this;
    const previous = this.last?.board;
    const board =
      (changedPaths && previous?.afterChanges?.([...changedPaths], host)) ?? format.read(this.location, host);
    if (!board.loadError) this.changedPaths = new Set();
    this.expireWith(
      board.capabilities.leases ? board.tasks.map(({ claim }) => claim) : [],
      host.now() + LONGEST_LIFE_MS,
    );
    const placedClaims = lazy(() => {
      const claims =
        around.attempt(() => this.worktrees.get().on(snapshot.board, host.now())) ?? new Map<never, never>();
      this.expireWith(claims.values(), this.expires);
      return claims;
    });
    const snapshot: Snapshot = new Snapshot(format, board, previous, host, around.check, placedClaims);
    return (this.last = snapshot);
  }

  private expireWith(claims: Iterable<Claim | undefined>, latest: number): void {
    this.expires = latest;
    for (const claim of claims)
      if (claim?.until !== undefined) this.expires = Math.min(this.expires, claim.until + 1);
    this.around.onExpiryChanged();
  }
}
