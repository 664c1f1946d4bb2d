import type { ProgramResult } from './programs';

// Trackers and wikis, as pure code is given them. They translate, and decide nothing.

export type FailureKind =
  /** The credentials were refused. */
  | 'auth'
  /** The ticket was deleted or moved, or never was. */
  | 'not-found'
  /** Worth another try in a moment. A write may have taken effect all the same. */
  | 'transient'
  /** The tracker refused a write because the ticket had changed. */
  | 'conflict'
  /** The ticket is no longer as the write expected it, so the write was not sent, or not all of it. */
  | 'stale'
  /** Nothing more can be done now: no network, no tool, or a long wait. */
  | 'unavailable'
  /** An adapter's answer breaks the contract. */
  | 'breach'
  /** The project's settings are wrong. */
  | 'setup'
  | 'cancelled'
  | 'other';

export class RemoteFailure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
  ) {
    super(message);
  }
}

export const isRemoteFailure = (value: unknown): value is RemoteFailure => value instanceof RemoteFailure;

/** The result of `attempt`, or the remote failure that it threw. Other errors pass through. */
export async function orFailure<T>(attempt: () => Promise<T>): Promise<T | RemoteFailure> {
  try {
    return await attempt();
  } catch (error) {
    if (isRemoteFailure(error)) return error;
    throw error;
  }
}

export interface RemoteTicket {
  readonly key: string;
  /** A time, as the tracker spells it. */
  readonly rev: string;
  readonly url?: string;
  /** The item that its marker names. */
  readonly id: string | null;
  /** An omitted field is unknown, and a null one is empty. */
  readonly fields: Readonly<Record<string, unknown>>;
  /** Anyone could have written its marker. */
  readonly unvouched?: boolean;
}

export const changedMeanwhile = (): RemoteFailure =>
  new RemoteFailure('stale', 'The ticket changed during the sync.');

export function requireAsExpected(ticket: RemoteTicket, expected: RemoteTicket | undefined): void {
  const differs = (name: string): boolean =>
    JSON.stringify(ticket.fields[name]) !== JSON.stringify(expected?.fields[name]);
  if (expected && Object.keys({ ...ticket.fields, ...expected.fields }).some(differs))
    throw changedMeanwhile();
}

export interface Listing {
  readonly tickets: readonly RemoteTicket[];
  /** Where the next pull should start. */
  readonly cursor: string | undefined;
  /** It holds every ticket that there is. */
  readonly isComplete?: boolean;
}

export interface Push {
  /** Null to create a ticket. */
  readonly key: string | null;
  readonly marker: string;
  readonly item: Readonly<Record<string, unknown>>;
  /** The fields of `item` that are news to the tracker. */
  readonly changed: readonly string[];
  /** The ticket that the write was planned against. */
  readonly expected?: RemoteTicket;
}

export interface Pushed extends Pick<RemoteTicket, 'key' | 'rev' | 'url'> {
  /** The ticket as the write left it, where the tracker says. */
  readonly ticket?: RemoteTicket;
}

/** Every method may throw a RemoteFailure. */
export interface Tracker {
  /** How long a new ticket may take to show in `pull`. */
  readonly lagMs: number;
  /** `push` itself makes sure, at the last moment, that the ticket is as expected. */
  readonly guardsWrites?: boolean;
  /** Unchecked. */
  capabilities(): Promise<unknown>;
  /** The tickets changed since `cursor`. Without one, those since `earliest` at least. */
  pull(cursor: string | undefined, earliest: string): Promise<Listing>;
  /** The tickets made last, read at a moment when a create could follow at once. */
  newest?(): Promise<readonly RemoteTicket[]>;
  pullKeys(keys: readonly string[]): Promise<readonly RemoteTicket[]>;
  get(key: string): Promise<RemoteTicket>;
  push(push: Push): Promise<Pushed>;
  close(key: string, resolution: string, status: string): Promise<Pushed>;
}

export interface WikiRevision {
  readonly message: string;
  /** The pages to write, by name. Runs again if the wiki changes meanwhile. */
  pages(existing: (name: string) => string | undefined): ReadonlyMap<string, string>;
}

export interface Wiki {
  /** Returns the revision that holds the pages. @throws RemoteFailure */
  publish(revision: WikiRevision): Promise<string>;
}

/** A server that wants a token. */
export interface Site {
  readonly product: string;
  /** What the user approves: `https://git.example.com`. */
  readonly origin: string;
  /** The environment variables that may hold its token, best first. */
  readonly variables: readonly string[];
  /** The editor's sign-in provider for it, if it has one. */
  readonly signIn?: string;
}

/** Something built in, not yet contacted. */
export interface Service<T> {
  /** Absent where no token is needed. */
  readonly site?: Site;
  open(token: string): T;
}

export interface WikiService extends Service<Wiki> {
  pageUrl(name: string): string;
  /** Where a file of the repository, given by its path there, can be read. */
  fileUrl(path: string, isImage: boolean): string;
}

/** One section of a project's settings, by dotted key. */
export type Settings = (key: string) => string | undefined;

export interface Progress {
  readonly text: string;
  readonly done?: number;
  readonly total?: number;
}

/** What a front end that has a person before it adds to a request. */
export interface Attendant {
  readonly signal: AbortSignal;
  progress(progress: Progress): void;
  /** A token that the user has tied to this site. It takes the place of the environment. */
  tokenFor(site: Site): Promise<string | undefined>;
}

export interface Remotes {
  readonly attendant: Attendant | undefined;
  /** The built-in tracker that the settings name, if there is one. @throws RemoteFailure */
  tracker(settings: Settings, root: string): Service<Tracker> | undefined;
  /** @throws RemoteFailure */
  wiki(settings: Settings): WikiService | undefined;
  /** The tracker behind an adapter program. */
  executable(run: (args: readonly string[], input?: string) => Promise<ProgramResult>): Tracker;
  /** The text of a new adapter program. */
  readonly adapterTemplate: string;
  /** Takes a folder lock for longer than one write. Returns its release, or nothing if it is held. */
  lock(path: string): (() => void) | undefined;
  /** @throws RemoteFailure when cancelled */
  sleep(ms: number): Promise<void>;
}

/** What the user approves, in the same record as commands, to let a token go to a site. */
export const tokenApproval = (token: string, { origin }: Pick<Site, 'origin'>): string =>
  `send ${token} to ${origin}`;
