import { conflict, notFound } from '../../../core/model/errors';
import { requireOneLine, splitWords } from '../../../core/text/words';
import { boardJson } from '../../../operations/results';
import { defineVerb } from '../../../operations/verb';
import { textIn } from '../log/event';
import { readBoard, writeBoard } from '../verbs/writing';
import { adoptTickets } from './adopt';
import { runSync } from './run';
import { POLICIES } from './standing';
import { duePages, ledgerChanges } from './wiki';
import { entryAfter, pageRenderer, pagesOf } from './wiki-pages';

export const sync = defineVerb({
  name: 'worklog.sync',
  summary: 'Pull from the tracker, push to it, and publish to the wiki',
  writes: true,
  action: { title: 'Sync', target: 'board', remote: true },
  input: (s) =>
    s.object({
      scope: s.optional(s.oneOf(['active', 'all'], 'With all, every ticket is read again')),
      keys: s.optional(s.texts('Tickets or items to reconcile as well, whatever their age')),
      only: s.optional(s.texts('The only items to push')),
      direction: s.optional(s.oneOf(['push', 'pull'], 'Go one way only')),
      part: s.optional(s.oneOf(['tickets', 'wiki'], 'Do one part only')),
      policy: s.optional(s.oneOf(POLICIES, 'By default, sync.conflict_policy')),
      retry_base_delay: s.optional(s.number('Seconds before the first retry')),
    }),
  run: (request, session) => runSync(session, request),
});

export const adopt = defineVerb({
  name: 'worklog.adopt',
  summary: 'Make items of tickets that were created on the tracker',
  writes: true,
  action: {
    title: 'Adopt Ticket',
    target: 'board',
    remote: true,
    prompts: () => [{ name: 'keys', kind: 'text', label: "The tickets' keys, separated by commas" }],
  },
  input: (s) => s.object({ keys: s.text("The tickets' keys, separated by commas") }),
  async run({ keys: typed }, session) {
    const keys = splitWords(requireOneLine('key', typed)).map((key) => key.replace(/^#(?=\d+$)/, ''));
    const ids = await adoptTickets(session, keys);
    return { ...(await runSync(session, { keys, only: ids, part: 'tickets' })), ids };
  },
});

export const wikiDue = defineVerb({
  name: 'worklog.wikiDue',
  summary: 'List the pages that the wiki lacks, with their text; changes nothing',
  writes: false,
  input: (s) => s.object({}),
  run(_input, session) {
    const board = readBoard(session);
    const { pages, due, refused } = duePages(board);
    const render = pageRenderer(
      pages,
      ({ entry }) => textIn(entry.url),
      () => undefined,
    );
    return {
      board: boardJson(board.location),
      count: due.length,
      pages: due.map((page) => ({
        key: page.key,
        reason: page.due,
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
  },
});

export const wikiRecord = defineVerb({
  name: 'worklog.wikiRecord',
  summary: 'Note in the ledger that a page was published',
  writes: true,
  input: (s) =>
    s.object({
      key: s.text('Its key in the ledger'),
      url: s.text('Its address'),
      rev: s.optional(s.text('Its revision on the wiki')),
      page_id: s.optional(s.text("The wiki's own id for it")),
      source_hash: s.optional(s.text('The hash that was listed, in case the file has changed since')),
    }),
  run: ({ key, url, rev, page_id, source_hash }, session) =>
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
    }),
});
