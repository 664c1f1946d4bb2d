import type { BoardLocation } from '../../../core/model/board';
import type { Change } from '../../../core/model/change';
import { orRefusal } from '../../../core/model/errors';
import { isRemoteFailure, orFailure, type RemoteFailure } from '../../../core/model/remotes';
import type { Session } from '../../../operations/session';
import type { WorkBoard } from '../board';
import { readJsonFile, writeJsonFile } from '../documents/ledger';
import { stringsIn, textIn, type Fields } from '../log/event';
import { isClosed } from '../log/fold';
import type { Connection } from './connection';
import { describeJob, entryFor, SyncPlan } from './plan';
import { Pusher } from './push';
import { resultsOf, type Entry } from './report';
import { standingsOf, type Terms } from './standing';
import {
  changesetPath,
  journalEntry,
  partOf,
  readState,
  resultsPath,
  saveState,
  type SyncState,
} from './state';
import { earliestTime, Survey } from './survey';

export interface Dispatched {
  readonly entries: readonly Entry[];
  readonly warnings: readonly string[];
  /** What ended it early. */
  readonly failure?: RemoteFailure;
}

/** Open tickets with no marker and no item. A pull shows each once, so they are remembered. */
function unmarkedTickets(
  state: SyncState,
  system: string,
  survey: Survey,
  plan: SyncPlan,
): Map<string, Fields> {
  const remembered = survey.isComplete ? {} : partOf(partOf(state.stored.unmarked)[system]);
  const unmarked = new Map(Object.entries(remembered).map(([key, known]) => [key, partOf(known)]));
  for (const { key, id, url, fields } of survey.tickets.values()) {
    if (id === null && !isClosed(fields.status)) unmarked.set(key, { title: textIn(fields.title), url });
    else unmarked.delete(key);
  }
  for (const key of unmarked.keys()) if (plan.claimed.has(key) || survey.gone.has(key)) unmarked.delete(key);
  return unmarked;
}

/** One sync with a tracker, in the three phases of which only the first and the last write the log. */
export class Dispatcher {
  private readonly work: string;
  private readonly survey: Survey;
  private readonly start: { board: WorkBoard; state: SyncState };

  constructor(
    private readonly session: Session,
    private readonly location: BoardLocation,
    private readonly connection: Connection,
    private readonly terms: Terms,
  ) {
    this.work = location.path;
    const board = session.read(location) as WorkBoard;
    const state = readState(board.host.files, this.work);
    this.start = { board, state };
    const cursor = textIn(partOf(state.stored.cursors)[terms.capabilities.system]);
    this.survey = new Survey(connection, earliestTime(board), cursor);
  }

  async run(): Promise<Dispatched> {
    const { session, survey, terms } = this;
    const { board, state } = this.start;
    const warnings = state.problem ? [state.problem] : [];
    const pusher = new Pusher(session.host, this.connection, survey, (id, record) =>
      session.commit({
        location: this.location,
        plan: () => ({ changes: [journalEntry(this.work, id, record)] }),
      }),
    );
    const surveyed = await orFailure(async () => {
      const standings = standingsOf(board, state, terms);
      await survey.gather(standings, terms);
      if (terms.pushes && !session.dryRun)
        await pusher.closeTwins(standings.filter(({ isLinked, record }) => !isLinked && record.unlogged));
    });
    // Nothing is pushed over tickets that could not be pulled.
    if (isRemoteFailure(surveyed)) {
      const lost = survey.gone.size > 0 ? await this.record({ pushes: false }) : undefined;
      return { entries: lost?.entries ?? [], warnings, failure: surveyed };
    }

    const first = await this.record({}, (plan, current) => this.changeset(plan, current));
    const { jobs } = first.plan;
    if (session.dryRun || jobs.length === 0) {
      const planned = jobs.map((job) => entryFor(job.action, job.standing, describeJob(job), job.ticket));
      return { entries: [...pusher.entries, ...planned, ...first.entries], warnings };
    }

    const outcome = await orFailure(async () => {
      await pusher.run(jobs);
      // Reading our own writes back moves the cursor past them, and shows how the tracker holds them.
      await survey.pull();
      await pusher.closeTwins();
    });
    const failure = isRemoteFailure(outcome) ? outcome : undefined;

    const told = new Set(pusher.entries.map(({ id }) => id));
    const results = (plan: SyncPlan): Entry[] => [
      ...pusher.entries,
      ...plan.jobs.flatMap(({ standing }) =>
        told.has(standing.task.id) ? [] : entryFor('deferred', standing, 'it changed during the sync'),
      ),
    ];
    const last = await this.record({}, (plan, { host }) =>
      writeJsonFile(
        host.files,
        resultsPath(this.work, 'ticket.json'),
        resultsOf(results(plan), failure?.message),
      ),
    );
    const rest = last.entries.filter(({ sort, id }) => sort !== 'deferred' || !told.has(id));
    return { entries: [...first.plan.happened, ...results(last.plan), ...rest], warnings, failure };
  }

  private changeset({ jobs }: SyncPlan, board: WorkBoard): Change[] {
    const { files } = board.host;
    const results = resultsPath(this.work, 'ticket.json');
    if (jobs.length === 0) {
      // What an earlier sync left undone may have been settled some other way.
      const earlier = orRefusal(() => stringsIn(readJsonFile(files, results).attention).length);
      return earlier === 0 || !this.terms.pushes ? [] : writeJsonFile(files, results, resultsOf([]));
    }
    const items = jobs.map(({ standing, action, outbound }) => ({
      id: standing.task.id,
      action,
      state: outbound,
    }));
    return writeJsonFile(files, changesetPath(this.work), {
      changeset: board.writer().newItemId(),
      items,
    });
  }

  /** Plans against the log as it is now, and writes the events and then the state that rests on them. */
  private async record(
    overrides: Partial<Terms>,
    extra: (plan: SyncPlan, board: WorkBoard) => Change[] = () => [],
  ): Promise<{ plan: SyncPlan; entries: Entry[] }> {
    const { survey, work } = this;
    const terms = { ...this.terms, ...overrides };
    const { system } = terms.capabilities;
    const written = await this.session.write(this.location, (draft) => {
      const board = draft.board as WorkBoard;
      const state = readState(board.host.files, work);
      const plan = new SyncPlan(board, standingsOf(board, state, terms), survey, terms);
      const unmarked = unmarkedTickets(state, system, survey, plan);
      const others = {
        // What was seen but not taken in must be pulled again.
        cursors: { ...partOf(state.stored.cursors), ...(terms.pulls && { [system]: survey.cursor }) },
        unmarked: {
          ...partOf(state.stored.unmarked),
          [system]: unmarked.size > 0 ? Object.fromEntries(unmarked) : undefined,
        },
      };
      const strangers = [...unmarked].map(([key, { title, url }]): Entry => ({
        sort: 'unmarked',
        key,
        title: textIn(title) ?? '',
        url: textIn(url),
      }));
      const unknown = [...survey.gone].flatMap(([key, detail]): Entry[] =>
        plan.claimed.has(key) ? [] : [{ sort: 'failed', key, title: '', detail }],
      );
      return {
        changes: [
          ...plan.changes,
          ...extra(plan, board),
          ...saveState(board.host.files, work, state, plan.records, others),
        ],
        plan,
        entries: [...plan.happened, ...plan.standing, ...strangers, ...unknown],
      };
    });
    return written.plan;
  }
}
