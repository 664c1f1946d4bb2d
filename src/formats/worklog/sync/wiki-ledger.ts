import { conflict, notFound } from '../../../core/model/errors';
import { requireOneLine } from '../../../core/text/words';
import { boardJson, type Receipt } from '../../../operations/results';
import type { Session } from '../../../operations/session';
import type { Outcome } from '../../../operations/verb';
import { textIn } from '../log/event';
import { readBoard, writeBoard } from '../verbs/writing';
import { duePages, ledgerChanges } from './wiki';
import { entryAfter, pageRenderer, pagesOf } from './wiki-pages';

// The ledger, for a script or an agent that does the publishing itself.

export interface DuePage {
  readonly key: string;
  readonly reason: string;
  readonly source: string;
  readonly source_hash: string;
  readonly title: string;
  /** Where it was published before. */
  readonly url: unknown;
  readonly page_id: unknown;
  readonly frozen: boolean;
  readonly markdown: string;
}

export function listDue(session: Session): Receipt & { count: number; pages: DuePage[] } {
  const board = readBoard(session);
  const { pages, due, refused } = duePages(board);
  const render = pageRenderer(
    pages,
    ({ entry }) => textIn(entry.url),
    () => undefined,
  );
  // The roadmap comes last, so that it can be listed again with links to the pages before it.
  const ordered = due.toSorted((a, b) => Number(b.isFrozen) - Number(a.isFrozen));
  return {
    board: boardJson(board.location),
    count: due.length,
    pages: ordered.map((page) => ({
      key: page.key,
      reason: page.due ?? '',
      source: page.source,
      source_hash: page.sourceHash,
      title: page.title,
      url: page.entry.url ?? null,
      page_id: page.entry.page_id ?? null,
      frozen: page.isFrozen,
      markdown: render(page),
    })),
    notes: refused.map(({ title, detail }) => `${title}: ${detail}`),
  };
}

export interface Publication {
  readonly key: string;
  readonly url: string;
  readonly rev?: string;
  readonly page_id?: string;
  readonly source_hash?: string;
}

export const recordPage = (
  session: Session,
  { key, url, rev, page_id, source_hash }: Publication,
): Promise<Outcome & Receipt> =>
  writeBoard(session, (board) => {
    const page = pagesOf(board).pages.find((known) => known.key === key);
    if (!page) throw notFound(`There is no page "${key}". See "plainboard worklog wiki due".`);
    const known = textIn(page.entry.url);
    if (page.isFrozen && known && known !== url)
      throw conflict(`${key} is frozen, and already published at ${known}.`);
    const entry = {
      ...entryAfter(page, requireOneLine('address', url), rev ?? null),
      ...(page_id && { page_id }),
      ...(source_hash && { source_hash }),
    };
    return { changes: ledgerChanges(board, { [key]: entry }), key, message: `Recorded ${key} at ${url}.` };
  });
