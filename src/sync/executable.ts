import type { ProgramResult } from '../core/model/programs';
import {
  RemoteFailure,
  type FailureKind,
  type Pushed,
  type RemoteTicket,
  type Tracker,
} from '../core/model/remotes';
import { parseTime } from '../core/text/time';
import { isRecord } from '../core/text/yaml/mapping';
import { quotable } from './secrets';

type Run = (args: readonly string[], input?: string) => Promise<ProgramResult>;

const FAILURES: Readonly<Record<number, FailureKind>> = {
  2: 'auth',
  3: 'not-found',
  4: 'transient',
  5: 'conflict',
};
/** Many adapters pull through their tracker's search, whose index trails its writes. */
const USUAL_LAG_MS = 5000;

const breach = (verb: string, problem: string): RemoteFailure =>
  new RemoteFailure('breach', `The adapter's "${verb}" ${problem}.`);

function objectIn(verb: string, text: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch {
    throw breach(verb, `must print only JSON on standard output, not: ${quotable(text) || 'nothing'}`);
  }
  if (!isRecord(value)) throw breach(verb, 'must print a JSON object');
  return value;
}

function identityIn(verb: string, holder: unknown, prefix = ''): Pushed {
  const { key, rev, url } = isRecord(holder) ? holder : ({} as Record<string, unknown>);
  if (!(typeof key === 'number' || (typeof key === 'string' && key !== '')))
    throw breach(verb, `must give "${prefix}key"`);
  // A write has happened by now, so its key must be kept whatever else is wrong.
  if (prefix && (typeof rev !== 'string' || !/^\d{4}-\d\d-\d\d/.test(rev) || parseTime(rev) === undefined))
    throw breach(verb, `must give "${prefix}rev" as a time such as 2026-09-01T09:00:00Z`);
  return {
    key: String(key),
    rev: typeof rev === 'string' ? rev : '',
    url: typeof url === 'string' && url !== '' ? url : undefined,
  };
}

function ticketIn(verb: string, text: string): RemoteTicket {
  const { external, id = null, ...fields } = objectIn(verb, text);
  if (id !== null && typeof id !== 'string') throw breach(verb, 'must give "id" as a string or null');
  return { ...identityIn(verb, external, 'external.'), id, fields };
}

/** Keys come from the log, which anyone may have written. */
function asArgument(key: string): string {
  if (/^-|\p{Cc}/u.test(key)) throw new RemoteFailure('other', `"${quotable(key)}" is not a ticket's key.`);
  return key;
}

/** Free text, which an adapter must not be able to take for an option. */
const asText = (text: string): string => text.replaceAll('\0', '').replace(/^-/, ' -');

/** Speaks the adapter contract to a program. */
export function executableTracker(run: Run): Tracker {
  let lagMs = USUAL_LAG_MS;
  const call = async (args: readonly string[], input?: string): Promise<string> => {
    const { failure, code, stdout, stderr } = await run(args, input);
    if (failure === undefined) return stdout;
    const kind = code === undefined ? 'unavailable' : (FAILURES[code] ?? 'other');
    const said = quotable(stderr);
    throw new RemoteFailure(kind, `The adapter's "${args[0]}" ${failure}${said ? `: ${said}` : '.'}`);
  };
  const list = async (...args: string[]): Promise<RemoteTicket[]> =>
    (await call(['pull', ...args]))
      .split('\n')
      .flatMap((line) => (line.trim() ? ticketIn('pull', line) : []));

  return {
    get lagMs() {
      return lagMs;
    },
    async capabilities() {
      const capabilities = objectIn('capabilities', await call(['capabilities']));
      if (typeof capabilities.lag_seconds === 'number') lagMs = capabilities.lag_seconds * 1000;
      return capabilities;
    },
    async pull(cursor, earliest) {
      const tickets = await list('--since', asArgument(cursor ?? earliest));
      const timeOf = (rev: string | undefined): number => parseTime(rev) ?? -Infinity;
      const latest = tickets.reduce((most, { rev }) => (timeOf(rev) > timeOf(most) ? rev : most), cursor);
      return { tickets, cursor: latest };
    },
    pullKeys: async (keys) => list('--keys', keys.map(asArgument).join(',')),
    get: async (key) => ticketIn('get', await call(['get', asArgument(key)])),
    async push({ key, marker, item }) {
      const request = JSON.stringify({ op: key === null ? 'create' : 'update', key, marker, item });
      return identityIn('push', objectIn('push', await call(['push'], request)));
    },
    close: async (key, resolution) =>
      identityIn('close', objectIn('close', await call(['close', asArgument(key), asText(resolution)]))),
  };
}
