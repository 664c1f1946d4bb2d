import { requireOneLine, splitWords } from '../../../core/text/words';
import { defineVerb } from '../../../operations/verb';
import { POLICIES } from './settings';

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
  run: async (request, session) => (await import('./engine')).runSync(session, request),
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
    return (await import('./engine')).adoptTickets(session, keys);
  },
});

export const wikiDue = defineVerb({
  name: 'worklog.wikiDue',
  summary: 'List the pages that the wiki lacks, with their text; changes nothing',
  writes: false,
  input: (s) => s.object({}),
  run: async (_input, session) => (await import('./engine')).listDue(session),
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
  run: async (publication, session) => (await import('./engine')).recordPage(session, publication),
});
