import { RemoteFailure, type Attendant, type FailureKind } from '../../core/model/remotes';
import { MINUTE_MS, parseTime, roughDuration } from '../../core/text/time';
import { isRecord } from '../../core/text/yaml/mapping';
import { quotable } from '../secrets';
import { cancelled, sleep } from '../sleep';

const TIMEOUT_MS = 60_000;
const LONGEST_WAIT_MS = 2 * MINUTE_MS;
const MOST_WAITS = 4;

export interface ApiOptions {
  /** The repository's address in the API. */
  readonly url: string;
  readonly token: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly pauseBetweenWritesMs: number;
  readonly attendant: Attendant | undefined;
}

export class HttpFailure extends RemoteFailure {
  constructor(
    kind: FailureKind,
    message: string,
    readonly status: number,
  ) {
    super(kind, message);
  }
}

interface Answer {
  readonly body: unknown;
  readonly headers: Headers;
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * GitHub, "Best practices for using the REST API": a limit is a 403 or a 429. Wait for `retry-after`, else,
 * with `x-ratelimit-remaining` 0, until `x-ratelimit-reset`, else a minute. Gitea has no limits of its own,
 * but a proxy before it may send `Retry-After`, in seconds or as a date (RFC 9110, 10.2.3).
 */
function waitAskedBy({ status, headers }: Response, message: string): number | undefined {
  if (status !== 403 && status !== 429 && status !== 503) return undefined;
  const now = parseTime(headers.get('date')) ?? Date.now();
  const retryAfter = headers.get('retry-after') ?? '';
  const until = /^\d+$/.test(retryAfter) ? now + Number(retryAfter) * 1000 : parseTime(retryAfter);
  if (until !== undefined) return until - now;
  if (headers.get('x-ratelimit-remaining') === '0')
    return Number(headers.get('x-ratelimit-reset')) * 1000 - now;
  return status === 429 || /rate limit/i.test(message) ? MINUTE_MS : undefined;
}

function kindOf(status: number): FailureKind {
  if (status === 401 || status === 403) return 'auth';
  if (status === 409 || status === 412) return 'conflict';
  return status >= 500 || status === 408 ? 'transient' : 'other';
}

/** Calls one repository's REST API, a request at a time. The token goes to no other origin. */
export class Api {
  private nextWriteAt = 0;

  constructor(private readonly options: ApiOptions) {}

  /** `guard` runs after every wait, just before the request goes out, and throws to stop it. */
  async send<T>(method: string, path: string, body?: object, guard?: () => Promise<void>): Promise<T> {
    return (await this.request(method, this.options.url + path, body, guard)).body as T;
  }

  /** Waits until a write could be sent at once. */
  async awaitTurn(): Promise<void> {
    if (this.nextWriteAt > Date.now()) await sleep(this.nextWriteAt - Date.now(), this.options.attendant);
  }

  /** Every page, and a time by the server's clock before which the first was not read. */
  async list<T>(path: string): Promise<{ rows: T[]; asOf: number | undefined }> {
    const rows: T[] = [];
    const visited = new Set<string>();
    let asOf: number | undefined;
    for (let url: string | undefined = this.options.url + path; url && !visited.has(url);) {
      const started = Date.now();
      const { body, headers }: Answer = await this.request('GET', url);
      if (!Array.isArray(body)) throw new RemoteFailure('unavailable', `${url} did not answer with a list.`);
      const date = parseTime(headers.get('date'));
      if (visited.size === 0 && date !== undefined) asOf = date - (Date.now() - started);
      visited.add(url);
      rows.push(...(body as T[]));
      // Both services page by the Link header. Gitea's names its ROOT_URL, which need not be where we are.
      const next: string | undefined = /<([^>]+)>;\s*rel="next"/.exec(headers.get('link') ?? '')?.[1];
      const parsed: URL | null = next === undefined ? null : URL.parse(next, url);
      url = parsed ? new URL(url).origin + parsed.pathname + parsed.search : undefined;
    }
    return { rows, asOf };
  }

  private async request(
    method: string,
    url: string,
    body?: object,
    guard?: () => Promise<void>,
  ): Promise<Answer> {
    const { token, attendant, pauseBetweenWritesMs } = this.options;
    const { origin, pathname } = new URL(url);
    for (let waits = 0; ; waits++) {
      if (method !== 'GET') {
        await this.awaitTurn();
        await guard?.();
        this.nextWriteAt = Date.now() + pauseBetweenWritesMs;
      }
      const { response, text } = await this.exchange(method, url, body);
      const { status, headers, ok } = response;
      const json = jsonIn(text);
      if (ok && (json !== undefined || status === 204)) return { body: json, headers };
      if (ok) throw new RemoteFailure('unavailable', `${origin}${pathname} did not answer with JSON.`);
      const said = isRecord(json) && typeof json.message === 'string' ? quotable(json.message, token) : '';
      const wait = waitAskedBy(response, said);
      if (wait === undefined) {
        const message = `${origin} answered ${status} to ${method} ${pathname}${said ? `: ${said}` : '.'}`;
        throw new HttpFailure(kindOf(status), message, status);
      }
      const limit = `${origin} is limiting requests for ${roughDuration(wait)}`;
      if (wait > LONGEST_WAIT_MS || waits === MOST_WAITS) throw new RemoteFailure('unavailable', `${limit}.`);
      attendant?.progress({ text: `Waiting: ${limit}` });
      await sleep(wait, attendant);
      // A 503 does not promise that the write was not made.
      if (status === 503 && method === 'POST') throw new HttpFailure('transient', `${limit}.`, status);
    }
  }

  private async exchange(
    method: string,
    url: string,
    body?: object,
  ): Promise<{ response: Response; text: string }> {
    const { headers, attendant } = this.options;
    // A write is left to finish, so that its result is known.
    const cancel = attendant && method === 'GET' ? [attendant.signal] : [];
    try {
      const response = await fetch(url, {
        method,
        headers: { 'user-agent': 'plainboard', 'content-type': 'application/json', ...headers },
        body: body && JSON.stringify(body),
        redirect: 'manual',
        signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...cancel]),
      });
      return { response, text: await response.text() };
    } catch (error) {
      if (attendant?.signal.aborted) throw cancelled();
      // Only the code is repeated: the message of a bad header would quote the token.
      const { name, cause } = error as Error & { cause?: { code?: string } };
      const reason = cause?.code ?? name;
      const wasCutOff = reason === 'ECONNRESET' || reason === 'UND_ERR_SOCKET';
      const message = `${new URL(url).origin} cannot be reached (${reason}).`;
      throw new RemoteFailure(wasCutOff ? 'transient' : 'unavailable', message);
    }
  }
}
