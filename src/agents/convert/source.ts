import type { Attachment } from '../../core/model/cards';
import type { Arrival, PortableState } from '../../operations/teamwork';

/** A task as its source has it. Its references are keys, and may dangle or form cycles. */
export interface SourceTask extends Omit<Arrival, 'id'> {
  readonly key: string;
  /** What people call it, if the source has ids. */
  readonly id?: string;
  /** Someone chose the name of its status, which says more than the state does. */
  readonly isStatusNamed?: boolean;
  /** The source's other fields. */
  readonly details: readonly (readonly [name: string, value: string])[];
  readonly comments?: readonly string[];
  readonly attachments?: readonly Attachment[];
}

export interface Source {
  readonly path: string;
  /** A format's name, or that of an import. */
  readonly kind: string;
  readonly tasks: readonly SourceTask[];
  /** What is not a task, and so stays behind. */
  readonly notes: readonly string[];
}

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
