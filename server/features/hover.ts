import { MarkupKind, type Hover } from 'vscode-languageserver';
import { escapeMarkdown } from '../../src/core/text/markdown';
import { unblockedBy } from '../../src/core/graph/readiness';
import type { FieldSpec } from '../../src/core/model/syntax';
import {
  UNMET_REASONS,
  isFinished,
  unmetDependencies,
  type Dependency,
  type Task,
} from '../../src/core/model/task';
import type { Span } from '../../src/core/text/edits';
import { roughDuration } from '../../src/core/text/time';
import { shorten } from '../../src/core/text/words';
import type { PlacedClaim } from '../../src/operations/worktree-claims';
import type { Request } from '../handlers';
import { holds } from '../workspace/lines';
import type { BoardFile } from './board-file';
import { nameOf, standingOf } from './labels';
import { mentionAt } from './mentions';
import { atHome, type BoardTask } from './places';

const MOST_LISTED = 10;

function list<T>(heading: string, items: readonly T[], describe: (item: T) => string): string[] {
  if (items.length === 0) return [];
  const lines = items.slice(0, MOST_LISTED).map((item) => `- ${describe(item)}`);
  if (items.length > MOST_LISTED) lines.push(`- and ${items.length - MOST_LISTED} more`);
  return [heading, lines.join('\n')];
}

function holderLine({ by, since, until, branch }: PlacedClaim, now: number): string {
  const ago = since === undefined ? '' : `, ${roughDuration(now - since)} ago`;
  const left = until === undefined ? '' : `; the lease has ${roughDuration(until - now)} left`;
  const where = branch === undefined ? '' : ` on the branch ${escapeMarkdown(branch)}`;
  return `Claimed by ${escapeMarkdown(by)}${where}${ago}${left}`;
}

function describeTask({ snapshot, task }: BoardTask): string {
  const { board, host } = snapshot;
  const claim = snapshot.placedClaims().get(task) ?? task.claim;
  const brief = (other: Task): string =>
    `${escapeMarkdown(nameOf(board, other))} (${escapeMarkdown(standingOf(other))})`;
  const blocker = ({ ref, target, reason }: Dependency): string =>
    target ? brief(target) : `${escapeMarkdown(ref)} (${UNMET_REASONS[reason ?? 'not-done']})`;
  const named = (other: Task): string => escapeMarkdown(nameOf(board, other));
  const unblocked = new Set(unblockedBy(board, task));
  const others = board.dependants(task).filter((other) => !isFinished(other) && !unblocked.has(other));
  const facts = new Set([
    task.id,
    claim ? 'active' : standingOf(task),
    task.status,
    task.priority,
    task.phase,
    ...task.labels,
  ]);
  return [
    `**${escapeMarkdown(shorten(task.title, 200) || task.id)}**`,
    [...facts].flatMap((fact) => (fact ? escapeMarkdown(fact) : [])).join(' · '),
    ...(claim ? [holderLine(claim, host.now())] : []),
    ...(task.waitingOn === undefined ? [] : [`Waiting for: ${escapeMarkdown(shorten(task.waitingOn, 300))}`]),
    ...list('Blocked by:', task.state === 'done' ? [] : unmetDependencies(task), blocker),
    ...list('Unblocks:', [...unblocked], named),
    ...list(unblocked.size > 0 ? 'Also needed by:' : 'Needed by:', others, named),
  ].join('\n\n');
}

export function describeField({ board }: BoardFile, { name, description, type, values }: FieldSpec): string {
  const allowed = type === 'status' ? board.statuses.map((status) => status.name) : (values ?? []);
  const lead = type === 'choice' || type === 'status' ? 'One of' : 'Such as';
  const shown = allowed
    .slice(0, 3 * MOST_LISTED)
    .map(escapeMarkdown)
    .join(', ');
  return [`**${escapeMarkdown(name)}**`, description, ...(shown ? [`${lead}: ${shown}`] : [])].join('\n\n');
}

function explain({ file, offset, workspace }: Request): { span: Span; markdown: string } | undefined {
  const { board, snapshot } = file;
  const about = (task: Task, span: Span): ReturnType<typeof explain> => ({
    span,
    markdown: describeTask(atHome(workspace, snapshot, task)),
  });
  const mention = mentionAt(file, offset);
  if (mention?.target) return about(mention.target, mention.span);
  const { task, syntax } = file.partAt(offset) ?? {};
  const field = syntax?.fields.find(({ nameSpan }) => holds(nameSpan, offset));
  const spec = board.fields.find(({ name }) => name === field?.name);
  if (field && spec) return { span: field.nameSpan, markdown: describeField(file, spec) };
  // A task whose id is not written in its file answers at its title.
  const own = [syntax?.status, syntax?.id ? undefined : syntax?.title].find((span) => holds(span, offset));
  return task && own ? about(task, own) : snapshot.latest.explain?.(file.path, offset);
}

export function hover(request: Request): Hover | null {
  const found = explain(request);
  if (!found) return null;
  return {
    contents: { kind: MarkupKind.Markdown, value: found.markdown },
    range: request.file.range(found.span),
  };
}
