import type { ClaimTerms } from '../../../core/model/board';
import type { Plan } from '../../../core/model/change';
import { conflict } from '../../../core/model/errors';
import { utcSeconds } from '../../../core/text/time';
import { placeClaims } from '../../../operations/claim-places';
import { leaseLength } from '../environment';
import { leaseOwner } from '../holders';
import type { ManifestTask } from '../task';
import { idsOf } from '../wording';
import type { Writer } from '../writer';
import { refuseFlip } from './status-change';

const leaseValue = (
  { actor, board: { host } }: Writer,
  { leaseMs = leaseLength(host) }: ClaimTerms,
): string => `${leaseOwner(actor, host)} ${Math.round(host.now() + leaseMs)}`;

function refuseClaim(writer: Writer, task: ManifestTask, { force }: ClaimTerms): void {
  const { id, status, block, flip } = task;
  refuseFlip(writer, task, 'doing');
  if (block.summary.duplicateOf !== undefined)
    throw conflict(`${id} is a duplicate of ${block.summary.duplicateOf}.`);
  if (status === 'doing' && !task.isLapsed)
    throw conflict(
      `${id} is already doing${flip ? `, set by ${flip.agent}` : ''}, with no lease. Release it first.`,
    );
  if (status !== 'todo' && status !== 'doing' && !force)
    throw conflict(`${id} is ${status}, not todo. Return it to todo, or claim it with --force.`, { status });
}

/** Also returns every task whose lease has run out to todo, and says so in the journal. */
export function planClaims(writer: Writer, tasks: readonly ManifestTask[], terms: ClaimTerms): Plan {
  const { board } = writer;
  for (const task of tasks) refuseClaim(writer, task, terms);
  const claimed = new Set(tasks);
  const lapsed = board.tasks.filter(({ id, isLapsed }) => isLapsed && !board.repeatedIds.has(id));
  const reclaims = lapsed.map(({ id, block }) => {
    const { owner, until = 0 } = block.summary.lease ?? {};
    return { id, title: `reclaimed ${id}: the lease of ${owner} ran out at ${utcSeconds(until)}` };
  });
  const edits = [
    ...lapsed.flatMap((task) => (claimed.has(task) ? [] : writer.setFields(task.id, { lease: undefined }))),
    ...tasks.flatMap(({ id }) => writer.setFields(id, { lease: leaseValue(writer, terms) })),
  ];
  // In this order, a crash at any step leaves no task doing without a lease.
  const before = [
    ...placeClaims(board, idsOf(tasks), writer.actor.holder, board.host),
    ...lapsed.map(({ id }) => writer.flip(id, 'todo')),
  ];
  const after = tasks.map(({ id }) => writer.flip(id, 'doing'));
  const plan = writer.announcing(reclaims, writer.rewrite(edits, { before, after }));
  return { ...plan, notes: [...(plan.notes ?? []), ...reclaims.map(({ title }) => title)] };
}

export const planRenewals = (writer: Writer, tasks: readonly ManifestTask[], terms: ClaimTerms): Plan =>
  writer.rewrite(tasks.flatMap(({ id }) => writer.setFields(id, { lease: leaseValue(writer, terms) })));

export function planRelease(writer: Writer, { id, status }: ManifestTask): Plan {
  if (status !== 'doing') throw conflict(`${id} is ${status}, so there is no claim to release.`);
  return writer.rewrite(writer.setFields(id, { lease: undefined }), { before: [writer.flip(id, 'todo')] });
}
