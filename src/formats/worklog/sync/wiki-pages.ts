import { basename, resolve } from 'node:path';
import { isWithin } from '../../../core/files/paths';
import { withLineEnding } from '../../../core/text/lines';
import { slugOf } from '../../../core/text/words';
import { findFrontmatter } from '../../../core/text/yaml/frontmatter';
import type { WorkBoard } from '../board';
import { portablePath, REPORT_NAME, snapshotFolder, textOrNothing } from '../documents/frozen';
import { readJsonFile } from '../documents/ledger';
import { frontmatterValue } from '../documents/plan-draft';
import { plansOf } from '../documents/plans';
import { ledgerPath } from '../layout';
import { textIn, type Fields } from '../log/event';
import { linkTo } from '../markdown';
import { isSwitchedOn } from './settings';
import { partOf } from './state';
import { relink, type Locate } from './wiki-links';

// What the ledger says is due on the wiki. Nothing here reaches one.

const FROZEN_KEY = /^(?:plan|status|roadmap-snapshot)\//;
/** The documents whose hash leaves their front matter out. */
const INDEXED_KEY = /^roadmap$|^(?:plan|status|roadmap-snapshot|adr)\//;

export interface Page {
  readonly key: string;
  /** Its path in the project. */
  readonly source: string;
  readonly title: string;
  /** Its name on a wiki that is a folder of files. */
  readonly name: string;
  readonly body: string;
  readonly sourceHash: string;
  readonly isFrozen: boolean;
  /** Its entry in the ledger; empty if it has none. */
  readonly entry: Fields;
  /** The names of the plans before and after it. */
  readonly supersedes?: string;
  readonly supersededBy?: string;
  readonly due: 'new' | 'changed' | 'superseded' | undefined;
}

interface Source {
  readonly key: string;
  readonly source: string;
  readonly label: string;
}

function usualSources(board: WorkBoard): Source[] {
  const config = board.config();
  const { files } = board.host;
  const at = (key: string, path: string, label: string): Source => ({
    key,
    label,
    source: portablePath(board.location.root, path),
  });
  const within = (folder: string, pattern: RegExp, prefix: string, word: string): Source[] =>
    files.list(folder).flatMap(({ name, path }) => {
      const stem = basename(name, '.md');
      return pattern.test(name) ? at(`${prefix}/${stem}`, path, `${word} ${stem}`) : [];
    });
  return [
    ...(files.stat(config.roadmap) ? [at('roadmap', config.roadmap, 'Roadmap')] : []),
    ...plansOf(board).map(({ slug, path }) => at(`plan/${slug}`, path, `Plan ${slug}`)),
    ...within(snapshotFolder(config), /\.md$/, 'roadmap-snapshot', 'Roadmap'),
    ...(isSwitchedOn(board, 'status', 'publish') === false
      ? []
      : within(config.reports, REPORT_NAME, 'status', 'Status')),
  ];
}

/** The ledger is committed, so whoever wrote it could name any file on this machine. */
export function isPublishable({ host, location }: WorkBoard, source: string): boolean {
  const real = host.files.realPath(resolve(location.root, source));
  const root = host.files.realPath(location.root);
  return (
    isWithin(real, root) &&
    !/(?:^|\/)\.git(?:\/|$)/i.test(portablePath(root, real)) &&
    host.files.stat(real) !== undefined
  );
}

/** A page keeps the name that its address has. Gitea and GitHub agree only on letters, digits and hyphens. */
function nameFor({ key, label }: Source, entry: Fields): string {
  const known = /\/wiki\/([\w][\w.-]*)$/.exec(textIn(entry.url) ?? '')?.[1];
  if (known) return known;
  if (/^_(?:Sidebar|Footer)$/.test(label)) return label;
  return (
    label
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .replace(/[^A-Za-z0-9]+/g, '-')
      .replace(/^-|-$/g, '')
      .slice(0, 120) ||
    slugOf(key) ||
    'Page'
  );
}

/** The publish set, and the registered files that cannot be read. */
export function pagesOf(board: WorkBoard): { pages: Page[]; unreadable: Source[] } {
  const { host, location } = board;
  const ledger = Object.entries(readJsonFile(host.files, ledgerPath(location.path))).map(
    ([key, entry]) => [key, partOf(entry)] as const,
  );
  const entries = new Map(ledger);
  const registered = ledger.flatMap(([key, { source, title }]): Source[] =>
    typeof source === 'string' ? [{ key, source, label: textIn(title) ?? key }] : [],
  );
  // Another tool may have entered one of the usual documents under a key of its own.
  const keyOf = new Map(registered.map(({ source, key }) => [source, key]));
  const usual = new Map<string, Source>();
  for (const source of usualSources(board)) {
    const other = textIn(entries.get(source.key)?.source) ?? usual.get(source.key)?.source;
    const isTaken =
      source.key !== 'roadmap' &&
      other !== undefined &&
      other !== source.source &&
      isPublishable(board, other);
    const key =
      keyOf.get(source.source) ?? (isTaken ? `${source.key}/${basename(source.source, '.md')}` : source.key);
    usual.set(key, { ...source, key });
  }
  const sources = [...usual.values(), ...registered.filter(({ key }) => !usual.has(key))];
  const isPublished = ({ key }: Source): boolean =>
    Boolean(entries.get(key)?.source_hash ?? entries.get(key)?.url);

  const taken = new Set<string>();
  const [pages, unreadable]: [Page[], Source[]] = [[], []];
  for (const source of sources.toSorted((a, b) => Number(isPublished(b)) - Number(isPublished(a)))) {
    const { key, label } = source;
    const raw = isPublishable(board, source.source)
      ? textOrNothing(host.files, resolve(location.root, source.source))
      : undefined;
    if (raw === undefined) {
      if (!isPublished(source)) unreadable.push(source);
      continue;
    }
    const entry = entries.get(key) ?? {};
    const text = withLineEnding(raw, '\n');
    const frontmatter = findFrontmatter(text);
    const body = frontmatter?.closed ? text.slice(frontmatter.bodyStart) : text;
    const sourceHash = host.sha256(INDEXED_KEY.test(key) ? body : text).slice(0, 12);
    const wanted = nameFor(source, entry);
    const name = taken.has(wanted.toLowerCase()) ? `${wanted}-${host.sha256(key).slice(0, 6)}` : wanted;
    taken.add(name.toLowerCase());
    const planValue = (field: string): string | undefined =>
      key.startsWith('plan/') ? textIn(frontmatterValue(text, field)) : undefined;
    const supersededBy = planValue('superseded_by');
    const isFrozen = FROZEN_KEY.test(key);
    const change = isFrozen
      ? supersededBy !== undefined && supersededBy !== entry.superseded_by && 'superseded'
      : entry.source_hash !== sourceHash && 'changed';
    const title = textIn(entry.title) ?? planValue('title') ?? label;
    const due = isPublished(source) ? change || undefined : 'new';
    pages.push({
      key,
      source: source.source,
      title,
      name,
      body,
      sourceHash,
      isFrozen,
      entry,
      supersedes: planValue('supersedes'),
      supersededBy,
      due,
    });
  }
  return { pages, unreadable };
}

/** Makes pages' Markdown: no front matter, the plans before and after, and links that work on the wiki. */
export function pageRenderer(
  pages: readonly Page[],
  urlOf: (page: Page) => string | undefined,
  fileUrl: Locate,
): (page: Page) => string {
  const bySource = new Map(pages.map((page) => [page.source, page]));
  const plans = new Map(
    pages.flatMap((page) => [
      [basename(page.source, '.md'), page] as const,
      [page.key.replace(/^plan\//, ''), page] as const,
    ]),
  );
  const locate: Locate = (path, isImage) => {
    const page = bySource.get(path);
    return (page && urlOf(page)) ?? fileUrl(path, isImage);
  };
  const banner = (words: string, name: string | undefined): string[] => {
    const other = plans.get(basename(name ?? '', '.md'));
    return other ? [`> ${words} ${linkTo(other.title, urlOf(other) ?? other.name)}.`] : [];
  };
  return ({ body, source, supersedes, supersededBy }) =>
    [
      ...banner('**Superseded** by', supersededBy),
      ...banner('Supersedes', supersedes),
      `${relink(body, source, locate).trim()}\n`,
    ].join('\n\n');
}

export const entryAfter = (page: Page, url: string, rev: string | null): Fields => ({
  ...page.entry,
  source: page.source,
  title: page.title,
  url,
  rev,
  source_hash: page.sourceHash,
  superseded_by: page.supersededBy,
});
