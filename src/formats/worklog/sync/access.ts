import { resolve } from 'node:path';
import type { BoardLocation } from '../../../core/model/board';
import { BoardError, conflict, orRefusal } from '../../../core/model/errors';
import type { Program } from '../../../core/model/programs';
import {
  RemoteFailure,
  tokenApproval,
  type Remotes,
  type Service,
  type Site,
  type Tracker,
} from '../../../core/model/remotes';
import { MINUTE_MS } from '../../../core/text/time';
import type { Session } from '../../../operations/session';
import type { WorkBoard } from '../board';
import { boardLock } from '../layout';
import { textIn } from '../log/event';
import { settingsOf, systemOf } from './settings';
import { readState, syncLockPath } from './state';

// The way to a tracker or a wiki, and the consent that each step needs.

const ADAPTER_TIMEOUT_MS = 5 * MINUTE_MS;

export async function remotesOf(session: Session): Promise<Remotes> {
  const remotes = await session.remotes();
  if (!remotes)
    throw conflict('Plainboard reaches no tracker or wiki in Restricted Mode. Trust this workspace first.');
  return remotes;
}

const programFor = ({ location }: WorkBoard, command: string, origin: string): Program => ({
  command,
  origin,
  args: [],
  project: location.root,
  cwd: location.root,
  timeoutMs: ADAPTER_TIMEOUT_MS,
});

/** The repository names the site, so only the user can say that a token may go there. */
async function tokenFor(session: Session, remotes: Remotes, board: WorkBoard, site: Site): Promise<string> {
  const { env } = session.host;
  if (remotes.attendant) {
    const token = await remotes.attendant.tokenFor(site);
    if (token) return token;
    throw new RemoteFailure('unavailable', `You are not signed in to ${site.origin}.`);
  }
  const present = site.variables.filter((name) => env[name]?.trim());
  const isApproved = (name: string): boolean => {
    const request = programFor(board, tokenApproval(name, site), '');
    return !(
      orRefusal(() => session.programs().requireConsent(request, session.options.allow ?? [])) instanceof
      BoardError
    );
  };
  const approved = present.find(isApproved);
  if (approved) return env[approved]?.trim() ?? '';
  if (!present[0])
    throw new RemoteFailure(
      'unavailable',
      `There is no token for ${site.origin}. Put one in ${site.variables[0]}.`,
    );
  const approval = tokenApproval(present[0], site);
  throw conflict(
    `.work/config.yml names ${site.origin}, and you have not let ${present[0]} go there. ` +
      `If you trust that host, run: plainboard approve '${approval}'`,
    { approval },
  );
}

export async function openService<T>(
  session: Session,
  remotes: Remotes,
  board: WorkBoard,
  service: Service<T>,
): Promise<T> {
  return service.open(service.site ? await tokenFor(session, remotes, board, service.site) : '');
}

/** An adapter program, as the user or the state file spells it. */
export interface Adapter {
  readonly command: string;
  /** The user named it in this very request. */
  readonly isNamed: boolean;
}

export function configuredAdapter({ host, location }: WorkBoard): Adapter | undefined {
  const named = host.env.WORKLOG_TICKET_ADAPTER;
  // A bare name is looked for on PATH, and a path is the user's, from where they are.
  if (named) return { command: /[\\/]/.test(named) ? resolve(host.cwd, named) : named, isNamed: true };
  const stored = textIn(readState(host.files, location.path).stored.adapter_path);
  return stored === undefined ? undefined : { command: stored, isNamed: false };
}

export function openAdapter(
  session: Session,
  remotes: Remotes,
  board: WorkBoard,
  { command, isNamed }: Adapter,
): Tracker {
  const program = programFor(board, command, 'The adapter_path in .work/sync-state.json');
  const allowed = isNamed ? [command] : (session.options.allow ?? []);
  session.programs().requireConsent(program, allowed);
  return remotes.executable((args, input) => session.programs().run({ ...program, args, input }, allowed));
}

/** The adapter program if there is one, or else the built-in tracker. Nothing, if the project has no tracker. */
export async function openTracker(
  session: Session,
  remotes: Remotes,
  board: WorkBoard,
): Promise<Tracker | undefined> {
  const adapter = configuredAdapter(board);
  if (adapter) return openAdapter(session, remotes, board, adapter);
  const system = systemOf(board, 'ticketing');
  if (!system) return undefined;
  const service = remotes.tracker(settingsOf(board, 'ticketing'), board.location.root);
  if (service) return openService(session, remotes, board, service);
  const advice = 'Start one with "plainboard worklog adapter init", or name one in WORKLOG_TICKET_ADAPTER.';
  throw new RemoteFailure('unavailable', `There is no adapter for ${system}. ${advice}`);
}

/** Two syncs in one checkout would both find no marker, and both create. */
export async function exclusively<T>(
  session: Session,
  remotes: Remotes,
  location: BoardLocation,
  run: () => Promise<T>,
): Promise<T> {
  if (session.dryRun) return run();
  // The store refuses this if the board is a link out of the project, and it never sees the lock below.
  await session.commit({ location, lockFirst: [boardLock(location.path)], plan: () => ({ changes: [] }) });
  const release = remotes.lock(syncLockPath(location.path));
  if (!release) throw conflict('Another sync is running in this checkout. Try again when it has finished.');
  return run().finally(release);
}
