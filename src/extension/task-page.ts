import { escapeMarkdown } from '../core/text/markdown';
import { UNMET_REASONS } from '../core/model/task';
import type { OutputOf } from '../operations/catalogue';
import type { MirroredBoard } from './mirror';
import { joinFacts, localTime, lookOf, shownId, ticketLink, titleOf } from './wording';

type Shown = OutputOf<'show'> & Readonly<Record<string, unknown>>;

function spell(value: unknown): string {
  if (Array.isArray(value)) return value.map(spell).join(', ');
  if (typeof value === 'object' && value !== null)
    return Object.entries(value)
      .map(([name, part]) => `${name}: ${spell(part)}`)
      .join(', ');
  return typeof value === 'string' || typeof value === 'number' || value === true ? String(value) : '';
}

const section = (title: string, lines: readonly string[]): string[] =>
  lines.length === 0 ? [] : [`## ${title}`, lines.join('\n')];

function table(heads: readonly string[], rows: readonly (readonly string[])[]): string[] {
  const line = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
  return rows.length === 0
    ? []
    : [line(heads), line(heads.map(() => ':--')), ...rows.map((row) => line(row.map(escapeMarkdown)))];
}

/** A task as a page of Markdown, for formats whose files are not meant to be read. */
export function taskPage(board: MirroredBoard, task: Shown): string {
  const nameOf = (id: string, title = board.task(id)?.title): string =>
    escapeMarkdown([shownId(board, { id, title: '' }), title].filter(Boolean).join(' ') || id);
  const look = lookOf({ state: task.state, shelf: task.shelf as 'archived' | 'trashed' | undefined });
  const summary = joinFacts(
    `**${look.title}**`,
    task.status.toLowerCase() !== look.title.toLowerCase() && escapeMarkdown(task.status),
    task.claimed_by !== null && escapeMarkdown(`claimed by ${task.claimed_by}`),
    ticketLink(board.task(task.id)?.ticket),
    task.waiting_on && escapeMarkdown(`waits for: ${task.waiting_on}`),
  );
  const parent = board.task(board.task(task.id)?.parent ?? '');
  const values = board.view.fields
    .filter(
      ({ name, type }) => !['id', 'title', 'body'].includes(name) && type !== 'ids' && type !== 'status',
    )
    .map(({ name }) => [name, name === 'parent' && parent ? titleOf(parent) : spell(task[name])])
    .filter(([, value]) => value !== '');
  return [
    `# ${escapeMarkdown(titleOf(task))}`,
    summary,
    table(['Field', 'Value'], [['id', task.id], ...values]).join('\n'),
    ...section(
      'Contains',
      board.tasks
        .filter((child) => child.parent === task.id)
        .map((child) => `- ${nameOf(child.id)} (${lookOf(child).title.toLowerCase()})`),
    ),
    ...section(
      'Needs',
      task.dependencies.map(
        ({ ref, title, reason }) =>
          `- ${nameOf(ref, title ?? undefined)} (${reason ? UNMET_REASONS[reason] : 'done'})`,
      ),
    ),
    ...section(
      'Needed by',
      task.dependents.map((id) => `- ${nameOf(id)}`),
    ),
    ...section('Description', task.body ? [task.body] : []),
    ...section(
      'History',
      table(
        ['When', 'Who', 'What'],
        task.history.map(({ at, by, text }) => [localTime(at), by ?? '', text]),
      ),
    ),
  ].join('\n\n');
}
