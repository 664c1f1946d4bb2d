import { basename, join } from 'node:path';
import type { Change } from '../../core/model/change';
import type { Files, TextFile } from '../../core/model/files';
import { orReported, type Finding } from '../../core/model/finding';
import type { Host } from '../../core/model/host';
import { lazy } from '../../core/model/lazy';
import { spanAt, type Span } from '../../core/text/edits';
import { formatOffset, zonedSeconds } from '../../core/text/time';
import { collapseSpace } from '../../core/text/words';
import { isChoreId } from './ids';
import type { Layout } from './layout';
import { STATE_OF_STATUS } from './statuses';

/** One recorded change of status. */
export interface Flip {
  readonly file: string;
  readonly span: Span;
  /** Epoch seconds; the file's own time where the line has none. */
  readonly epoch: number;
  readonly agent: string;
  readonly id: string;
  readonly status: string;
  /** The writer's zone, in minutes east of UTC, if it gave a valid one. */
  readonly offset: number | undefined;
  readonly evidence: string | undefined;
  readonly fail: string | undefined;
}

interface FlipFile {
  readonly flips: readonly Flip[];
  readonly skipped: readonly Finding[];
}

export interface Overlay {
  /** Every file that was read, the old log and its snapshots first. */
  readonly sources: readonly string[];
  /** Each task's flips, in replay order. */
  readonly byId: ReadonlyMap<string, readonly Flip[]>;
  readonly skipped: readonly Finding[];
}

function parseExtras(extras: string): Pick<Flip, 'offset' | 'evidence' | 'fail'> {
  // The first free-text key owns the rest of the line.
  const free = /(?:^| )(evidence|fail):([^]*)$/.exec(extras);
  const [, sign, hours, minutes] =
    /(?:^| )tz:([+-])(0\d|1[0-4]):([0-5]\d)(?: |$)/.exec(extras.slice(0, free?.index)) ?? [];
  const text = free?.[2]?.trim() || undefined;
  return {
    offset: sign === undefined ? undefined : (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)),
    evidence: free?.[1] === 'evidence' ? text : undefined,
    fail: free?.[1] === 'fail' ? text : undefined,
  };
}

export function parseFlipFile({ path: file, text }: TextFile): FlipFile {
  const flips: Flip[] = [];
  const skipped: Finding[] = [];
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    const [epoch = '', agent = '', id = '', word, ...extras] = line.split('\t');
    const status = word?.trim();
    const span = spanAt(index, line);
    if (status === undefined) {
      const message =
        'This line is skipped: a flip has a time, an author, an id and a status, with tabs between';
      if (line.trim() !== '') skipped.push({ severity: 'info', kind: 'malformed-flip', message, file, span });
    } else if (STATE_OF_STATUS.has(status) || (status === 'dispatched' && isChoreId(id))) {
      const seconds = /^\d{1,11}$/.test(epoch.trim()) ? Number(epoch) : 0;
      flips.push({ file, span, epoch: seconds, agent, id, status, ...parseExtras(extras.join(' ')) });
    } else {
      const where = spanAt(index + line.indexOf(status, epoch.length + agent.length + id.length + 3), status);
      const message = `This flip of ${id} is skipped: "${status}" is not a status`;
      skipped.push({ severity: 'warning', kind: 'unknown-status', message, file, span: where, task: id });
    }
  }
  return { flips, skipped };
}

export function readOverlay(files: Files, layout: Layout): Overlay {
  const skipped: Finding[] = [];
  const named = (folder: string, isSource: (name: string) => boolean): string[] =>
    (orReported(skipped, () => files.list(folder)) ?? [])
      .filter(({ name }) => isSource(name))
      .map(({ path }) => path);
  const listed = [
    ...named(layout.local, (name) => name === 'status.log' || name.startsWith('status.log.snap.')),
    ...named(layout.flips, (name) => name.endsWith('.log') && !name.startsWith('.tmp.')),
  ];

  const times = new Map<string, bigint>();
  const modifiedNs = (file: string): bigint => {
    if (!times.has(file)) times.set(file, files.stat(file)?.modifiedNs ?? 0n);
    return times.get(file) ?? 0n;
  };
  const read = listed.map((path) => orReported(skipped, () => files.parsed(path, parseFlipFile)));
  // A reconcile is deleting these files. One read just before it went must not outlive the newer one that did.
  const isBeingReconciled = read.includes(undefined);
  const sources: string[] = [];
  const byId = new Map<string, Flip[]>();
  for (const [index, path] of listed.entries()) {
    const parsed = read[index];
    if (!parsed || (isBeingReconciled && !files.stat(path))) continue;
    sources.push(path);
    for (const finding of parsed.skipped) skipped.push(finding);
    for (const line of parsed.flips) {
      const flip = line.epoch > 0 ? line : { ...line, epoch: Number(modifiedNs(path) / 1_000_000_000n) };
      const earlier = byId.get(flip.id);
      if (earlier) earlier.push(flip);
      else byId.set(flip.id, [flip]);
    }
  }
  // Line by line across both generations. Ordering whole files would let an old flip beat a newer one.
  const inReplayOrder = (a: Flip, b: Flip): number =>
    a.epoch - b.epoch ||
    (a.file === b.file
      ? a.span.start - b.span.start
      : Number(modifiedNs(a.file) - modifiedNs(b.file)) || (a.file < b.file ? -1 : 1));
  for (const flips of byId.values()) if (flips.length > 1) flips.sort(inReplayOrder);
  return { sources, byId, skipped };
}

/** The flip that decides a status. Only a return to todo lifts a tombstone, and `[]` has no status to change. */
export function decidingFlip(token: string, flips: readonly Flip[] | undefined): Flip | undefined {
  if (!flips || token === '') return undefined;
  return token === 'forbidden' && !flips.some(({ status }) => status === 'todo') ? undefined : flips.at(-1);
}

/** When a flip was made, in its writer's own zone if it gave one. */
export const timeOfFlip = ({ epoch, offset }: Flip, host: Host): string =>
  zonedSeconds(epoch * 1000, offset ?? host.utcOffset(epoch * 1000));

/** In epoch milliseconds. A flip's line has whole seconds, and the name of its file the rest. */
export function instantOfFlip({ epoch, file }: Flip): number {
  const named = Number(/^\d{13}(?=-)/.exec(basename(file))?.[0]);
  return Math.floor(named / 1000) === epoch ? named : epoch * 1000;
}

/** Free names for flip files, which sort in the order made. */
export function flipNamer(host: Host, layout: Layout, overlay: Overlay): () => string {
  const prefix = `${String(host.now()).padStart(13, '0')}-${host.pid}`;
  const taken = lazy(() => new Set(overlay.sources));
  let sequence = 0;
  return () => {
    let file: string;
    do file = join(layout.flips, `${prefix}-${String(sequence++).padStart(4, '0')}.log`);
    while (taken().has(file));
    return file;
  };
}

export type FlipWriter = (id: string, status: string, extra?: { evidence?: string; fail?: string }) => Change;

/** Makes the flips of one write, each a file of its own, named in the order made. */
export function flipWriter(host: Host, layout: Layout, overlay: Overlay, agent: string): FlipWriter {
  const now = host.now();
  const freeName = flipNamer(host, layout, overlay);
  return (id, status, { evidence, fail } = {}) => {
    // A flip from a machine whose clock is ahead must not outrank the ones that follow it.
    const latest = overlay.byId.get(id)?.at(-1)?.epoch ?? 0;
    const epoch = latest * 1000 > now ? latest + 1 : Math.floor(now / 1000);
    const text = evidence
      ? ` evidence:${collapseSpace(evidence)}`
      : fail
        ? ` fail:${collapseSpace(fail)}`
        : '';
    return {
      kind: 'create',
      file: freeName(),
      text: `${epoch}\t${agent}\t${id}\t${status}\ttz:${formatOffset(host.utcOffset(now))}${text}\n`,
    };
  };
}
