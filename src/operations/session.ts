import { basename, relative } from 'node:path';
import { enclosingCheckout, isLinkedWorktree } from '../core/files/checkout';
import { hostAfter } from '../core/files/overlay';
import type { Actor, Board, BoardLocation, Planner } from '../core/model/board';
import { pathsWritten, type Change, type Lock, type Plan } from '../core/model/change';
import { BoardError, notFound, orRefusal, usage } from '../core/model/errors';
import type { Need } from '../core/model/format';
import type { Host } from '../core/model/host';
import { lazy } from '../core/model/lazy';
import type { Program, ProgramResult, Programs } from '../core/model/programs';
import type { Remotes } from '../core/model/remotes';
import type { Store, Transaction } from '../core/model/store';
import { requireOneLine } from '../core/text/words';
import { boardsNamed, projectAround, type Project } from './discovery';
import { programsOf, transactGated } from './gates';
import { findTask } from './lookup';
import type { FormatPlugin } from './plugin';
import { refuseIfChanged, type Expectation } from './revision';

const MOST_READINGS = 5;

export interface SessionOptions {
  /** A board, or a name for one as `--board` takes it. */
  readonly board?: BoardLocation | string;
  readonly as?: string;
  readonly dryRun?: boolean;
  /** Commands that the user lets a board run, for this request only. */
  readonly allow?: readonly string[];
  /** Checked with the locks held. The written task then comes back with its new `revision`. */
  readonly expect?: Expectation;
}

/** What a write is planned against. */
export interface Draft {
  readonly board: Board;
  readonly planner: Planner;
  readonly actor: Actor;
  readonly busyLocks: ReadonlySet<string>;
}

export interface Written<P extends Plan> {
  readonly plan: P;
  /** The board with the write made, also in a dry run. */
  readonly after: () => Board;
}

export interface WriteOptions<P extends Plan> extends Pick<Transaction<P>, 'avoidsBusyLocks' | 'alsoWithin'> {
  readonly lockFirst?: readonly Lock[];
  readonly need?: Need;
  /** For repairs, which must reach a board that does not load. */
  readonly evenIfBroken?: boolean;
  /** Sees the board as the write would leave it, and may still refuse. */
  check?(after: Board, plan: P): void;
}

/** One request: who is asking, about which boards, and whether to write. */
export class Session {
  readonly host: Host;
  readonly dryRun: boolean;
  /** Every change that this request made or, in a dry run, would have made. */
  readonly changes: Change[] = [];
  readonly project: () => Project;

  constructor(
    private readonly store: Store,
    readonly formats: readonly FormatPlugin[],
    readonly options: SessionOptions = {},
  ) {
    this.host = store.host;
    this.dryRun = options.dryRun ?? false;
    this.project = lazy(() => projectAround(formats, this.host.cwd, this.host));
  }

  /** The same request, about one board. */
  on(board: BoardLocation | string): Session {
    return this.with({ board });
  }

  with(options: SessionOptions): Session {
    return new Session(this.store, this.formats, { ...this.options, ...options });
  }

  programs(): Programs {
    return programsOf(this.store);
  }

  /** Trackers and wikis; nothing in Restricted Mode. */
  async remotes(): Promise<Remotes | undefined> {
    return this.store.remotes?.();
  }

  /** Runs a program that a board names, if the user has consented to it. */
  run(program: Program): Promise<ProgramResult> {
    return this.programs().run(program, this.options.allow ?? []);
  }

  format(name: string): FormatPlugin {
    const format = this.formats.find((candidate) => candidate.name === name);
    if (format) return format;
    throw usage(
      `"${name}" is not a format. Choose from: ${this.formats.map((known) => known.name).join(', ')}.`,
    );
  }

  /** The boards in reach, or those that the user named. */
  boards(): readonly BoardLocation[] {
    const named = this.options.board ?? (this.host.env.PLAINBOARD_BOARD || undefined);
    if (named === undefined) return this.project().boards;
    if (typeof named !== 'string') return [named];
    const boards = boardsNamed(this.formats, named, this.host);
    if (boards.length === 0) throw notFound(`There is no board at "${named}".`);
    return boards;
  }

  /** Like `boards`, but there must be some. */
  someBoards(): readonly BoardLocation[] {
    const boards = this.boards();
    if (boards.length > 0) return boards;
    throw notFound(
      `There is no board in ${this.project().root}. Create one with "plainboard init <format>".`,
    );
  }

  /** The one board meant: the only one, or the only one that holds `id`. */
  location(id?: string): BoardLocation {
    const boards = this.someBoards();
    const meant = boards.length === 1 || id === undefined ? boards : this.boardsHolding(id, boards);
    const [first, second] = meant;
    if (!first) throw notFound(`No board here has a task "${id}".`, { id });
    if (!second) return first;
    const names = meant.map(({ path }) => relative(this.host.cwd, path)).join(', ');
    const problem = id === undefined ? 'There are several boards here' : `Several boards have a task "${id}"`;
    throw usage(`${problem}. Choose one with --board: ${names}`, {
      boards: meant.map(({ format, path }) => ({ format, path })),
    });
  }

  /** Reads a board even if it does not load. */
  inspect(location: BoardLocation, host = this.currentHost(), need?: Need): Board {
    for (let readings = 1; ; readings++) {
      const board = this.format(location.format).read(location, host, need);
      // Reading takes no lock, so a task that moved meanwhile may have been met twice or not at all.
      if (host !== this.host || readings === MOST_READINGS || !this.store.hasShifted?.(location))
        return board;
    }
  }

  read(location: BoardLocation, need?: Need): Board {
    const board = this.inspect(location, this.currentHost(), need);
    if (board.loadError) throw board.loadError;
    return board;
  }

  actor(location: BoardLocation): Actor {
    const format = this.format(location.format);
    const given = this.options.as ?? format.identity?.(this.host);
    const name = given === undefined ? this.loginName() : requireOneLine('name', given);
    return { name, explicit: given !== undefined, holder: format.holderName?.(name, this.host) ?? name };
  }

  /** Plans a change to a board and commits it. `plan` may run several times, and must have no effects. */
  async write<P extends Plan>(
    location: BoardLocation,
    plan: (draft: Draft) => P,
    options: WriteOptions<P> = {},
  ): Promise<Written<P>> {
    const actor = this.actor(location);
    const formatLocks = this.format(location.format).lockFirst?.(location, this.host) ?? [];
    let before: Board | undefined;
    let checked: Board | undefined;
    const committed = await this.commit<P>({
      ...options,
      location,
      lockFirst: [...(options.lockFirst ?? []), ...formatLocks],
      plan: (busyLocks) => {
        const board = (before = this.inspect(location, this.currentHost(), options.need));
        const refusal = options.evenIfBroken ? undefined : (board.loadError ?? board.writeError);
        if (refusal) throw refusal;
        const { expect } = this.options;
        if (expect && this.changes.length === 0) refuseIfChanged(board, expect);
        return plan({ board, planner: board.planner(actor), actor, busyLocks });
      },
      check: (planned) => {
        if (!options.check) return;
        const host = hostAfter(this.currentHost(), planned.changes);
        checked =
          before?.afterChanges?.(planned.changes.flatMap(pathsWritten), host) ?? this.inspect(location, host);
        options.check(checked, planned);
      },
    });
    return { plan: committed, after: lazy(() => checked ?? this.inspect(location)) };
  }

  /** Commits a plan that needs no board, such as the one that creates it. */
  async commit<P extends Plan>(transaction: Transaction<P>): Promise<P> {
    const { temporaryMark } = this.format(transaction.location.format);
    const plan = this.dryRun
      ? transaction.plan(new Set())
      : await transactGated(this.store, { ...transaction, temporaryMark }, this.options.allow ?? []);
    if (this.dryRun) transaction.check?.(plan);
    for (const change of plan.changes) this.changes.push(change);
    return plan;
  }

  /** In a dry run, later steps see what the earlier ones would have written. */
  currentHost(): Host {
    return this.dryRun ? hostAfter(this.host, this.changes) : this.host;
  }

  private boardsHolding(id: string, boards: readonly BoardLocation[]): BoardLocation[] {
    const read = boards.map((location) => this.inspect(location));
    const tests: ((board: Board) => unknown)[] = [
      (board) => board.find(id),
      (board) => board.shelved().some((task) => task.id === id),
      (board) => !(orRefusal(() => findTask(board, id)) instanceof BoardError),
      // The task may be there, and the board's own refusal says more than "not found".
      (board) => board.loadError ?? board.hiddenTasks().some(({ task }) => task === id),
    ];
    const test = tests.find((holds) => read.some(holds));
    return test ? read.filter(test).map(({ location }) => location) : [];
  }

  private loginName(): string {
    const checkout = enclosingCheckout(this.host.files, this.host.cwd);
    const login = this.host.login();
    return checkout && isLinkedWorktree(checkout) ? `${login}+${basename(checkout.gitDir)}` : login;
  }
}
