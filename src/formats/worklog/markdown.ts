import { collapseSpace } from '../../core/text/words';
import { ticketOf, type WorkTask } from './task';

/** A user's text on one line, with nothing in it that Markdown would read as structure. It goes into files that
 * people read as text, so it escapes less than `escapeMarkdown`. */
export const literal = (text: string): string =>
  collapseSpace(text)
    .replace(/[\\`*[\]<>|~]|&(?=#?\w+;)|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|^[#+=-]|#$/g, '\\$&')
    .replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');

export const markdownTable = (header: readonly string[], rows: readonly (readonly string[])[]): string =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

export const linkTo = (label: string, target: string): string =>
  `[${literal(label)}](${target.replace(/[\s()<>|\\]/g, (unsafe) => encodeURIComponent(unsafe).replace('(', '%28').replace(')', '%29'))})`;

/** In a file's path, these have no meaning of their own. */
export const linkToFile = (label: string, path: string): string =>
  linkTo(label, path.replace(/[%#?]/g, encodeURIComponent));

/** The key of an item's ticket, as a link where it has a web address. */
export function ticketLink({ item }: WorkTask): string | undefined {
  const ticket = ticketOf(item);
  if (!ticket) return undefined;
  const label = /^\d+$/.test(ticket.key) ? `#${ticket.key}` : ticket.key;
  return ticket.url && /^https?:\/\//.test(ticket.url) ? linkTo(label, ticket.url) : literal(label);
}

/** An item's title, and its ticket if it has one. */
export function mention(task: WorkTask): string {
  const link = ticketLink(task);
  return literal(task.title === task.id ? '(untitled)' : task.title) + (link ? ` (${link})` : '');
}

export const statusWord = ({ status }: WorkTask): string => literal(status.replace('_', ' ')) || 'no status';
