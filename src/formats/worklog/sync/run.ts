import { BoardError, conflict, usage } from '../../../core/model/errors';
import { isRemoteFailure, orFailure, type Remotes } from '../../../core/model/remotes';
import { DAY_MS } from '../../../core/text/time';
import { receipt, type Receipt } from '../../../operations/results';
import type { Session } from '../../../operations/session';
import type { Outcome } from '../../../operations/verb';
import type { WorkBoard } from '../board';
import { roadmapChanges, roadmapKeeper, UPSTREAM_GUARDS_IT } from '../documents/roadmap-file';
import { todoPath } from '../layout';
import { literal } from '../markdown';
import { readBoard } from '../verbs/writing';
import { exclusively, openTracker, remotesOf } from './access';
import { Connection } from './connection';
import { Dispatcher } from './dispatcher';
import { countsOf, isWrite, reportOf, summaryOf, type Counts, type Entry } from './report';
import { POLICIES, settingsOf, systemOf } from './settings';
import type { Terms } from './standing';
import { publishPages } from './wiki';

const USUAL_WINDOW_DAYS = 14;

export interface SyncRequest {
  readonly scope?: Terms['scope'];
  readonly keys?: readonly string[];
  readonly only?: readonly string[];
  readonly direction?: 'push' | 'pull';
  readonly policy?: Terms['policy'];
  readonly retry_base_delay?: number;
  /** By default, both. */
  readonly part?: 'tickets' | 'wiki';
}

export interface SyncResult extends Outcome, Receipt {
  readonly counts: Counts;
  readonly entries: readonly Entry[];
  /** What was left undone, and why. */
  readonly warnings: readonly string[];
  /** The lines that were appended to the log, or would be. */
  readonly events: readonly unknown[];
  /** Running it would change nothing. */
  readonly idle: boolean;
}

export function termsFor(board: WorkBoard, { capabilities }: Connection, request: SyncRequest): Terms {
  const settings = settingsOf(board, 'sync');
  const typed = request.policy ?? settings('conflict_policy') ?? 'report';
  const policy = POLICIES.find((known) => known === typed);
  if (!policy) throw usage(`sync.conflict_policy in .work/config.yml must be one of ${POLICIES.join(', ')}.`);
  const days = Number(settings('active_window_days') ?? USUAL_WINDOW_DAYS);
  if (!(days >= 0)) throw usage('sync.active_window_days in .work/config.yml must be a number of days.');
  return {
    capabilities,
    policy,
    scope: request.scope ?? 'active',
    activeSince: board.host.now() - days * DAY_MS,
    keys: new Set(request.keys),
    only: request.only && new Set(request.only),
    pulls: request.direction !== 'push',
    pushes: request.direction !== 'pull' && capabilities.supports.includes('push'),
  };
}

export async function connect(
  session: Session,
  remotes: Remotes,
  retrySeconds?: number,
): Promise<Connection | undefined> {
  const tracker = await openTracker(session, remotes, readBoard(session));
  const retryMs = retrySeconds === undefined ? undefined : retrySeconds * 1000;
  return tracker && Connection.open(tracker, remotes, () => session.host.now(), retryMs);
}

/** The tracker, then the roadmap, which shows the new links, and then the wiki, which shows the roadmap. */
class Run {
  readonly entries: Entry[] = [];
  readonly warnings: string[] = [];
  /** Something that the user must put right, as opposed to wait out. */
  error: BoardError | undefined;
  isCancelled = false;

  constructor(
    private readonly session: Session,
    private readonly remotes: Remotes,
    private readonly request: SyncRequest,
  ) {}

  async all(): Promise<void> {
    const { part, direction } = this.request;
    if (part !== 'wiki') await this.step(() => this.tickets());
    if (this.isCancelled || this.error) return;
    if (part !== 'wiki') await this.roadmap();
    if (part !== 'tickets' && direction !== 'pull') await this.step(() => this.wiki());
  }

  private async step(run: () => Promise<void>): Promise<void> {
    const failure = await orFailure(run);
    if (!isRemoteFailure(failure)) return;
    const { kind, message } = failure;
    this.isCancelled = kind === 'cancelled';
    if (this.isCancelled) this.warnings.push('Cancelled. The next sync will do the rest.');
    else if (kind === 'auth' || kind === 'setup' || kind === 'breach')
      this.error = conflict(message, { failure: kind });
    else this.warnings.push(`${message} The worklog carries on local-only.`);
  }

  private async tickets(): Promise<void> {
    const { session, request } = this;
    const connection = await connect(session, this.remotes, request.retry_base_delay);
    const board = readBoard(session);
    if (!connection) {
      if (!systemOf(board, 'wiki'))
        this.warnings.push('No tracker or wiki is set in .work/config.yml, so the worklog is local-only.');
      return;
    }
    if (!connection.capabilities.supports.includes('pull'))
      this.warnings.push('The adapter cannot pull, so a ticket that another clone made cannot be found.');
    const terms = termsFor(board, connection, request);
    const { entries, warnings, failure } = await new Dispatcher(
      session,
      board.location,
      connection,
      terms,
    ).run();
    for (const entry of entries) this.entries.push(entry);
    this.warnings.push(...warnings);
    if (failure) throw failure;
  }

  private async roadmap(): Promise<void> {
    const { session } = this;
    const keeper = roadmapKeeper(readBoard(session));
    if (keeper === 'upstream' && eventsOf(session).length > 0) this.warnings.push(UPSTREAM_GUARDS_IT);
    if (keeper === 'generated')
      await session.write(session.location(), ({ board }) => ({
        changes: roadmapChanges(board as WorkBoard),
      }));
  }

  private async wiki(): Promise<void> {
    try {
      const entries = await publishPages(this.session, this.remotes);
      if (!entries && this.request.part === 'wiki') this.warnings.push('No wiki is set in .work/config.yml.');
      for (const entry of entries ?? []) this.entries.push(entry);
    } catch (error) {
      // The tickets' results must not be hidden behind a refusal about the wiki.
      if (!(error instanceof BoardError) || this.request.part === 'wiki') throw error;
      this.warnings.push(error.message);
    }
  }
}

function eventsOf(session: Session): unknown[] {
  const log = todoPath(session.location().path);
  const appended = session.changes.flatMap((change) =>
    change.kind === 'append' && change.file === log ? change.text : [],
  );
  return appended.flatMap((text) => text.trimEnd().split('\n')).map((line): unknown => JSON.parse(line));
}

/** `earlier` is what this request has already done. */
export async function runSync(
  session: Session,
  request: SyncRequest,
  earlier: readonly Entry[] = [],
): Promise<SyncResult> {
  const location = session.location();
  const remotes = await remotesOf(session);
  const run = new Run(session, remotes, request);
  await exclusively(session, remotes, location, () => run.all());
  const { warnings, error } = run;
  const entries = [...earlier, ...run.entries];
  const counts = countsOf(entries);
  const isPreview = session.dryRun;
  const summary = summaryOf(entries, isPreview);
  if (error)
    throw conflict(entries.length > 0 ? `${error.message} ${summary}` : error.message, {
      ...error.details,
      counts,
      entries,
    });
  const message = entries.length === 0 && warnings.length > 0 ? 'Nothing was synced.' : summary;
  const title = isPreview ? 'Sync preview' : 'Sync report';
  const parts = [
    `# ${title}`,
    message,
    ...warnings.map((warning) => `> ${literal(warning)}`),
    reportOf(entries, isPreview),
  ];
  const events = eventsOf(session);
  return {
    ...receipt(session, location, warnings),
    message,
    counts,
    entries,
    warnings,
    events,
    idle: events.length === 0 && !entries.some(isWrite),
    page: entries.length > 0 ? { title, markdown: parts.join('\n\n') } : undefined,
  };
}
