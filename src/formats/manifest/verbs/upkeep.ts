import { basename } from 'node:path';
import { conflict } from '../../../core/model/errors';
import { plural } from '../../../core/text/words';
import type { Session } from '../../../operations/session';
import { defineVerb } from '../../../operations/verb';
import type { ManifestBoard } from '../board';
import { conversionOf } from '../conversion';
import { isTaskId } from '../ids';
import { isArchivable, planArchive } from '../plans/archive';
import { planMove, planTidy } from '../plans/order';
import { planReconcile, type Pass } from '../plans/reconcile';
import { some } from '../wording';
import { asManifest, change, SCOPED, scopeFilter, taskOn, tense } from './support';

/** Below this, archiving on every completion would only disturb a small board. */
export const FEWEST_TO_ARCHIVE = 10;

export const pendingFlips = ({ overlay }: ManifestBoard): number =>
  [...overlay.byId].reduce((sum, [id, flips]) => sum + (isTaskId(id) ? flips.length : 0), 0);

function passSummary(session: Session, { baked, verdicts: { folded, refused } }: Pass): string {
  if (folded.length + refused.length + baked.size === 0) return 'There is nothing to reconcile.';
  const ignored = refused.length > 0 ? ` Tombstones ignore their flips: ${some(refused)}.` : '';
  const named = folded.length > 0 ? ` (${some(folded)})` : '';
  return `${tense(session, 'Reconciled', 'reconcile')} ${plural(folded.length, 'task')}${named}, changing ${plural(baked.size, 'block')}.${ignored}`;
}

export const reconcile = defineVerb({
  name: 'manifest.reconcile',
  summary: 'Write pending flips into the headers',
  writes: true,
  action: { title: 'Reconcile', target: 'board' },
  input: (s) => s.object({ scoped: s.flag(SCOPED) }),
  run: ({ scoped }, session) =>
    change(
      session,
      (writer) => {
        const { board } = writer;
        const plan = planReconcile(writer, scopeFilter(board, scoped));
        const { verdicts, baked } = plan.pass;
        const evidence = verdicts.folded.flatMap((id) => {
          const flip = board.find(id)?.flip;
          return flip?.status === 'done' && flip.evidence ? [[id, flip.evidence] as const] : [];
        });
        const pending = pendingFlips(board);
        const preview = [
          `${plural(pending, 'flip')} pending.`,
          ...evidence.map(([id, text]) => `${id} evidence: ${text}`),
        ];
        const message = [passSummary(session, plan.pass), ...(session.dryRun ? preview : [])].join('\n');
        return {
          ...plan,
          outcome: {
            message,
            pending,
            changed: baked.size > 0,
            ...verdicts,
            evidence: Object.fromEntries(evidence),
          },
        };
      },
      { consumesFlips: true },
    ),
});

export const archive = defineVerb({
  name: 'manifest.archive',
  summary: 'Reconcile, then move the done tasks and their briefs to the archive',
  writes: true,
  action: { title: 'Archive Done Tasks', target: 'board' },
  input: (s) =>
    s.object({ auto: s.flag(`Only once ${FEWEST_TO_ARCHIVE} tasks are done`), scoped: s.flag(SCOPED) }),
  run: ({ auto, scoped }, session) =>
    change(
      session,
      (writer) => {
        const { board } = writer;
        const only = scopeFilter(board, scoped);
        const done = board.tasks.filter((task) => isArchivable(task) && only?.(task.id) !== false).length;
        if (auto && done < FEWEST_TO_ARCHIVE) {
          const message = `Only ${plural(done, 'task')} done; --auto waits for ${FEWEST_TO_ARCHIVE}.`;
          return { changes: [], outcome: { message, archived: [], problems: [] } };
        }
        const plan = planArchive(writer, only);
        const { archived, problems } = plan;
        const message =
          archived.length === 0
            ? 'There is nothing to archive.'
            : `${tense(session, 'Archived', 'archive')} ${plural(archived.length, 'task')}: ${some(archived)}.`;
        return { ...plan, outcome: { message, archived, problems } };
      },
      { consumesFlips: true },
    ),
});

export const tidy = defineVerb({
  name: 'manifest.tidy',
  summary: 'Reconcile, and put the forbidden tasks last',
  writes: true,
  action: { title: 'Tidy Manifest', target: 'board' },
  input: (s) => s.object({}),
  run: (_input, session) =>
    change(
      session,
      (writer) => {
        const plan = planTidy(writer);
        const moved = plan.isReordered
          ? ` ${tense(session, 'Moved', 'move')} the forbidden tasks to the end.`
          : '';
        return {
          ...plan,
          outcome: { message: passSummary(session, plan.pass) + moved, reordered: plan.isReordered },
        };
      },
      { consumesFlips: true },
    ),
});

export const move = defineVerb({
  name: 'manifest.move',
  summary: 'Put a task before or after another',
  writes: true,
  input: (s) =>
    s.object({
      id: s.text('The task'),
      side: s.oneOf(['before', 'after'], 'Where it goes'),
      anchor: s.text('The other task'),
    }),
  run: ({ id, side, anchor }, session) =>
    change(session, (writer) => {
      const [task, other] = [taskOn(writer.board, id), taskOn(writer.board, anchor)];
      if (task === other) throw conflict(`${task.id} cannot be moved ${side} itself.`);
      const message = `${tense(session, 'Moved', 'move')} ${task.id} ${side} ${other.id}.`;
      return { ...planMove(writer, task, side, other), outcome: { message, id: task.id } };
    }),
});

export const migrate = defineVerb({
  name: 'manifest.migrate',
  summary: 'Convert a legacy board to blocks, keeping a backup',
  writes: true,
  action: {
    title: 'Migrate Legacy Board',
    target: 'board',
    applies: (board) => asManifest(board).document.legacy().length > 0,
  },
  input: (s) => s.object({}),
  run: (_input, session) =>
    change(session, ({ board }) => {
      const converted = board.document.legacy().flatMap(({ legacy }) => legacy?.id ?? []);
      const plan = conversionOf(board);
      const [backup] = plan.changes.flatMap((step) => (step.kind === 'copy' ? step.to : []));
      const message =
        backup === undefined
          ? 'There is no legacy task to convert.'
          : `${tense(session, 'Converted', 'convert')} ${plural(converted.length, 'task')} (${some(converted)}), keeping the old file as ${basename(backup)}.`;
      const notes = board.hiddenTasks().map((finding) => finding.message);
      return { ...plan, notes, outcome: { message, converted, backup: backup ?? null } };
    }),
});
