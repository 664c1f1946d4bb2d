import { hostAfter } from '../../../core/files/overlay';
import { BoardError, conflict, notFound, orRefusal } from '../../../core/model/errors';
import { isRemoteFailure, orFailure, type RemoteTicket } from '../../../core/model/remotes';
import { parseTime } from '../../../core/text/time';
import { collapseSpace } from '../../../core/text/words';
import type { Session } from '../../../operations/session';
import type { WorkBoard } from '../board';
import { epicProblem, valueProblem } from '../fields';
import { textIn, type Fields } from '../log/event';
import { taxonomyOf } from '../log/fold';
import { isUlid } from '../log/ulid';
import { appendLines, type EventWriter } from '../log/writer';
import { addCreate } from '../planner';
import { ticketOf } from '../task';
import { ingestId } from '../tracker-events';
import { readBoard } from '../verbs/writing';
import { remotesOf } from './access';
import { addPushed, SYNC_ACTOR } from './events';
import { SyncPlan } from './plan';
import type { Entry } from './report';
import { connect, runSync, termsFor, type SyncResult } from './run';
import { standingsOf, type Terms } from './standing';
import { readState } from './state';
import { earliestTime, Survey } from './survey';
import { digestsOf } from './values';

/** The one time that a ticket's level and kind are taken. Its other fields come as a pull brings them. */
function firstFields({ key, fields }: RemoteTicket): Fields {
  const given = Object.entries({ level: fields.level, kind: fields.kind, priority: fields.priority });
  const valid = Object.fromEntries(
    given.filter(([name, value]) => textIn(value) && !valueProblem(name, value)),
  );
  const values = { ...taxonomyOf(fields.type), ...valid };
  const title = collapseSpace(textIn(fields.title) ?? '') || `Ticket ${key}`;
  return { ...values, ...(epicProblem({ kind: 'triage', ...values }) && { kind: 'feature' }), title };
}

function addAdoption(board: WorkBoard, writer: EventWriter, system: string, ticket: RemoteTicket): string {
  const { key, rev, url } = ticket;
  if (ticket.id !== null && isUlid(ticket.id))
    throw conflict(
      `Ticket ${key} has the marker of ${ticket.id}. Sync, or merge the branch that has that item.`,
    );
  // Two clones that adopt one ticket make one item.
  const id = ingestId(board.host, { system, key, rev: 'adopted', revMs: parseTime(rev) ?? 0 });
  const values = firstFields(ticket);
  const refusal = orRefusal(() => addCreate(writer, id, values));
  if (refusal instanceof BoardError) throw conflict(`Ticket ${key} cannot be adopted. ${refusal.message}`);
  const agreed = { local: digestsOf(board.host, { status: 'todo', ...values }), rev };
  addPushed(board, writer, id, { system, url, last_pushed_key: key, last_remote_rev: rev, agreed });
  return id;
}

/** What the first sync of these new items would take in from their tickets. */
function firstPull(board: WorkBoard, ids: readonly string[], survey: Survey, terms: Terms): SyncPlan {
  const standings = standingsOf(board, readState(board.host.files, board.location.path), terms);
  const fresh = new Set(ids);
  return new SyncPlan(
    board,
    standings.filter(({ task }) => fresh.has(task.id)),
    survey,
    terms,
  );
}

/** Makes a linked item of each ticket, whole and in one write. A sync then gives the ticket its marker. */
export async function adoptTickets(
  session: Session,
  keys: readonly string[],
): Promise<SyncResult & { ids: string[] }> {
  const fetched = await orFailure(async () => {
    const connection = await connect(session, await remotesOf(session));
    if (!connection) throw conflict('No tracker is set in .work/config.yml.');
    const survey = new Survey(connection, earliestTime(readBoard(session)), undefined);
    const tickets: RemoteTicket[] = [];
    for (const key of new Set(keys)) tickets.push(await survey.read(key));
    return { tickets, survey, connection };
  });
  if (isRemoteFailure(fetched)) throw (fetched.kind === 'not-found' ? notFound : conflict)(fetched.message);
  const { tickets, survey, connection } = fetched;
  const { system } = connection.capabilities;
  const { plan } = await session.write(session.location(), (draft) => {
    const board = draft.board as WorkBoard;
    const writer = board.writer(SYNC_ACTOR);
    const linked = board.tasks.filter(({ item }) => ticketOf(item)?.system === system);
    const owners = new Map(linked.map(({ item, id }) => [ticketOf(item)?.key, id]));
    const ids = tickets.map((ticket) => owners.get(ticket.key) ?? addAdoption(board, writer, system, ticket));
    const links = tickets.flatMap(({ key, url, fields }, index): Entry[] =>
      owners.has(key)
        ? []
        : [{ sort: 'link', id: ids[index], title: textIn(fields.title) ?? '', key, url, detail: 'adopted' }],
    );
    const made = session.inspect(board.location, hostAfter(board.host, writer.changes)) as WorkBoard;
    const terms = termsFor(made, connection, { keys, direction: 'pull' });
    const pull = firstPull(
      made,
      links.flatMap(({ id }) => id ?? []),
      survey,
      terms,
    );
    const lines = [...writer.lines, ...pull.writer.lines];
    return { ids, adopted: [...links, ...pull.happened], changes: appendLines(board.log.todo, lines) };
  });
  const { ids, adopted } = plan;
  return { ...(await runSync(session, { keys, only: ids, part: 'tickets' }, adopted)), ids };
}
