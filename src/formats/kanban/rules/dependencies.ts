import { cycleFindings } from '../../../core/graph/cycle-findings';
import { joinPlans, type Change } from '../../../core/model/change';
import { BoardError, orRefusal } from '../../../core/model/errors';
import type { Finding } from '../../../core/model/finding';
import type { Dependency } from '../../../core/model/task';
import type { KanbanBoard } from '../board';
import type { Card } from '../cards';
import { textSpanOf } from '../details';
import { RELATIONS } from '../layout';
import { parseLink } from '../links';
import { relationsOf, targetOf } from '../relations';
import type { Node } from '../node';
import { syntaxChoices } from './refusals';

const relationsTo = (board: KanbanBoard, card: Card, ref: string): Node[] =>
  board.resolver
    .relations(card)
    .flatMap(({ relation, dependency }) => (dependency.ref === ref ? relation : []));

function drop(board: KanbanBoard, card: Card, ref: string): readonly Change[] {
  const discard = (relation: Node): ReturnType<typeof joinPlans> =>
    board.writer().discard(card.item, RELATIONS, relation, 'relation');
  const plan = orRefusal(() => joinPlans(relationsTo(board, card, ref).map(discard)));
  return plan instanceof BoardError ? [] : plan.changes;
}

function describe(
  card: Card,
  link: string,
  { reason, target }: Dependency,
): Pick<Finding, 'severity' | 'kind' | 'message'> {
  if (!target && !parseLink(link))
    return {
      severity: 'error',
      kind: 'malformed-ref',
      message: `"${link}" is not a link such as lanework://<board id>/<card id>`,
    };
  const problem =
    reason === 'archived'
      ? `"${target?.title}", which is in the trash`
      : `${link}, which names no ${reason === 'missing' ? 'card' : 'board that loads in this project'}`;
  return {
    severity: 'warning',
    kind: `dependency-${reason}`,
    message: `"${card.title}" depends on ${problem}`,
  };
}

/** Relations that cannot be read, and those that no amount of work would satisfy. */
export function brokenRelations(board: KanbanBoard, card: Card): Finding[] {
  const findings: Finding[] = [];
  for (const { index } of relationsOf(board.host.files, card.item)) {
    const { refusal } = index;
    if (!refusal) continue;
    const message = `This relation of "${card.title}" is ignored: ${refusal.message}`;
    findings.push({
      ...refusal,
      severity: 'warning',
      message,
      task: card.id,
      choices: () => syntaxChoices(board, refusal),
    });
  }
  if (card.dependencies.every(({ reason }) => reason === null || reason === 'not-done')) return findings;
  for (const { relation, dependency } of board.resolver.relations(card)) {
    const { ref, reason } = dependency;
    if (reason === null || reason === 'not-done') continue;
    findings.push({
      ...describe(card, targetOf(relation), dependency),
      file: relation.index.path,
      span: textSpanOf(relation.index, 'to'),
      task: card.id,
      subject: ref,
      choices: () => [{ title: 'Remove this dependency', changes: drop(board, card, ref) }],
    });
  }
  return findings;
}

export function cycles(board: KanbanBoard): Finding[] {
  return cycleFindings<Card>(board.tasks, {
    locate(from, to) {
      const { index } = relationsTo(board, from, to.id)[0] ?? from.item;
      return { file: index.path, span: textSpanOf(index, 'to') };
    },
    drop: (from, to) => drop(board, from, to.id),
  });
}
