import type { Attachment } from '../../core/model/cards';
import type { HistoryEntry } from '../../core/model/task';
import { applyEdits, insert } from '../../core/text/edits';
import { unclosedFence, unfencedLines } from '../../core/text/fences';
import { trimBlankLines, withLineEnding } from '../../core/text/lines';
import { listItem } from '../../core/text/markdown';
import type { Arrival, Detail, KeptFile, Passage, PortableState } from '../../operations/teamwork';

/** A task as its source has it. Its references are keys, and may dangle or form cycles. */
export interface SourceTask extends Omit<Arrival, 'id'> {
  readonly key: string;
  /** What people call it, if the source has ids. */
  readonly id?: string;
  /** Someone chose the name of its status, which says more than the state does. */
  readonly isStatusNamed?: boolean;
  /** The source's other fields. */
  readonly details: readonly Detail[];
  readonly comments?: readonly string[];
  readonly attachments?: readonly Attachment[];
  readonly history?: readonly HistoryEntry[];
}

export interface Source {
  readonly path: string;
  /** A format's name, or that of an import. */
  readonly kind: string;
  readonly tasks: readonly SourceTask[];
  /** Archived or trashed. They go into a page, and not onto the new board. */
  readonly shelved: readonly SourceTask[];
  readonly passages: readonly Passage[];
  readonly files: readonly KeptFile[];
  /** The project that `files` belong to. */
  readonly root?: string;
  readonly notes: readonly string[];
}

export const ONLY_TASKS = { shelved: [], passages: [], files: [], notes: [] } as const;

const STATE_WORDS: Record<PortableState, RegExp> = {
  backlog: /^(?:backlog|icebox|ideas?|someday|later|drafts?|parked|deferred)$/,
  ready: /^(?:todo|ready|next|upnext|open|pending|notstarted|new|planned)$/,
  active: /^(?:doing|inprogress|active|wip|started|review|inreview|ongoing)$/,
  waiting: /^(?:waiting|blocked|onhold)$/,
  done: /^(?:done|completed?|finished|shipped|closed|fixed|resolved|✅|✔|✓|x)$/,
  dropped: /^(?:dropped|cancell?ed|rejected|wontdo|wontfix|forbidden|abandoned)$/,
};

/** What a status or heading usually means, whatever its case, spacing and decoration. */
export function stateOfWord(word: string): PortableState | null {
  const folded = word.toLowerCase().replace(/[^\p{L}]/gu, '') || word.replace(/[\s\ufe0f]/g, '');
  const states = Object.keys(STATE_WORDS) as PortableState[];
  return states.find((state) => STATE_WORDS[state].test(folded)) ?? null;
}

export function spell(value: unknown): string {
  if (Array.isArray(value)) return value.map(spell).filter(Boolean).join(', ');
  return typeof value === 'string'
    ? value
    : value === null || value === undefined
      ? ''
      : JSON.stringify(value);
}

/** The fields that have a value, but for those that travel in another way. */
export const detailsOf = (fields: object, except: readonly string[]): SourceTask['details'] =>
  Object.entries(fields)
    .map(([name, value]) => [name, spell(value)] as const)
    .filter(([name, value]) => value !== '' && !except.includes(name));

export const signed = (text: string, ...signature: (string | undefined)[]): string =>
  [signature.filter(Boolean).join(', '), text].filter(Boolean).join(': ');

const DEPENDENCY_PHRASE =
  /\b(?:depends on|dependencies|deps|blocked by|requires|after(?! #))[\s:*_]+((?:[[`]?(?:#|[a-z]+-?)\d[\d.]*[\]`]?(?:,|\band\b|[ \t])*)+)/gi;

/** The ids in phrases such as "depends on #4 and #7" or "Blocked by: T-12". */
export const mentionedDependencies = (text: string): string[] =>
  [...text.matchAll(DEPENDENCY_PHRASE)].flatMap(
    ([, ids = '']) => ids.match(/(?:#|[a-z]+-?)\d+(?:\.\d+)*/gi) ?? [],
  );

/** A body, and below it a list of what has no other place. */
export function withDetails(body: string, details: readonly Detail[]): string {
  const whole = trimBlankLines(withLineEnding(body, '\n'));
  // Markers that someone quoted must not pass for a conflict on the new board.
  const text = applyEdits(
    whole,
    unfencedLines(whole, '<<<<<<<').map(({ start }) => insert(start, ' ')),
  );
  if (details.length === 0) return text;
  const fence = unclosedFence(text);
  const closed = fence ? `${text}\n${fence.marker}` : text;
  const items = details.map((detail) => listItem(detail.join(': ')));
  return [closed, 'Carried over:', items.join('\n')].filter(Boolean).join('\n\n');
}
