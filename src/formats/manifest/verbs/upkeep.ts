import { basename, dirname, join } from 'node:path';
import { submodulesOf } from '../../../core/files/checkout';
import type { BoardLocation } from '../../../core/model/board';
import type { Change } from '../../../core/model/change';
import { conflict } from '../../../core/model/errors';
import { plural } from '../../../core/text/words';
import { boardJson } from '../../../operations/results';
import type { Session } from '../../../operations/session';
import { defineVerb } from '../../../operations/verb';
import type { ManifestBoard } from '../board';
import { conversionOf } from '../conversion';
import { expectedInstead } from '../fields';
import { gitSetUp, isShared } from '../git-files';
import { isTaskId } from '../ids';
import { journalFiles } from '../journal';
import { layoutOf } from '../layout';
import { isArchivable, planArchive } from '../plans/archive';
import { planMove, planTidy } from '../plans/order';
import { planReconcile, type Pass } from '../plans/reconcile';
import { LOCAL_MANIFEST, manifestNames, pathField } from '../root';
import { idsOf, some } from '../wording';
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

/** File by file, since other tools keep things in `.claude/tasks` too. The manifest is last, so a second run finishes. */
function relocation({ host, layout, location }: ManifestBoard, target: BoardLocation): Change[] {
  const { files } = host;
  const to = layoutOf(target);
  const briefsIn = (folder: string): string[] =>
    files
      .list(folder)
      .flatMap(({ name, path }) => (name.endsWith('.md') && isTaskId(name.slice(0, -3)) ? path : []));
  const sideFiles = [layout.archive, layout.ledger].filter((path) => files.stat(path));
  const moved = [
    ...briefsIn(layout.briefs),
    ...briefsIn(layout.archivedBriefs),
    ...journalFiles(files, layout),
    ...sideFiles,
    layout.manifest,
  ];
  const home = dirname(location.path);
  const link = files.list(home).find(({ kind, path }) => kind === 'link' && moved.includes(path));
  if (link)
    throw conflict(`${link.path} is a symbolic link, which could break if it were moved. Move it by hand.`);
  return [
    ...gitSetUp(target, host),
    ...moved.map((file): Change => {
      const destination =
        file === layout.manifest ? to.manifest : join(dirname(to.manifest), file.slice(home.length));
      if (files.stat(destination)) throw conflict(`${destination} already exists.`, { file: destination });
      return { kind: 'move', file, to: destination };
    }),
    ...[layout.archivedBriefs, layout.briefs, layout.journal].map((file): Change => ({
      kind: 'prune',
      file,
    })),
  ];
}

export const relocate = defineVerb({
  name: 'manifest.relocate',
  summary: 'Move the board and its side files to where git shares them, or to where it does not',
  writes: true,
  action: {
    title: 'Share or Unshare Manifest',
    target: 'board',
    prompts: ({ location }) => [
      {
        name: 'to',
        label: 'Move the board, its archive, briefs and journal',
        kind: 'pick',
        options: isShared(location)
          ? [
              {
                value: 'local',
                label: 'Keep it on this machine',
                detail: 'In .local/tasks, which git ignores',
              },
            ]
          : [
              {
                value: 'sync',
                label: 'Share it through git',
                detail: 'Every claim then changes a tracked file',
              },
            ],
      },
    ],
  },
  input: (s) =>
    s.object({ to: s.oneOf(['sync', 'local'], 'Shared through git, or not'), scoped: s.flag(SCOPED) }),
  async run({ to, scoped }, session) {
    const { target, ...outcome } = await change(session, ({ board }) => {
      const { location, host, layout, scope } = board;
      if (isShared(location) === (to === 'sync'))
        return {
          changes: [],
          outcome: { message: `The board is already at ${location.path}.`, target: location },
        };
      if (scope && scoped)
        throw conflict(`This would move more than the tasks of ${scope.name}. Add --board-wide.`);
      const pending = pendingFlips(board);
      if (pending > 0)
        throw conflict(`The board has ${plural(pending, 'pending flip')}. Reconcile it first.`, { pending });
      const path = join(
        location.root,
        (to === 'sync' ? manifestNames(host)[0] : undefined) ?? LOCAL_MANIFEST,
      );
      const isIgnored =
        to === 'sync' && host.git(['check-ignore', '-q', '--', path], location.root) !== undefined;
      return {
        changes: relocation(board, { ...location, path }),
        locks: [layout.lock],
        notes: isIgnored ? [`Git ignores ${path}, so change your ignore rules before you can share it.`] : [],
        outcome: {
          message: `${tense(session, 'Moved', 'move')} the board to ${path}.`,
          target: { ...location, path },
        },
      };
    });
    return { ...outcome, board: boardJson(target) };
  },
});

export const backfillPath = defineVerb({
  name: 'manifest.backfillPath',
  summary: 'Give tasks the path of the submodule that their area names',
  writes: true,
  input: (s) => s.object({ apply: s.flag('Write the paths, rather than list them') }),
  run: ({ apply }, session) =>
    change(session, (writer) => {
      const { host, location, tasks, repeatedIds } = writer.board;
      const submodules = submodulesOf(host.files, location.root)
        .flatMap((folder) => pathField(location.root, folder) ?? [])
        .filter((path) => !expectedInstead('path', path));
      const guesses = tasks
        .filter(
          ({ id, status, block }) => status !== 'forbidden' && !block.field('path') && !repeatedIds.has(id),
        )
        .map(({ id, labels }) => ({
          id,
          paths: submodules.filter((path) =>
            labels.some((label) =>
              [path, basename(path)].some((name) => name.toLowerCase() === label.toLowerCase()),
            ),
          ),
        }));
      // Better empty than wrong.
      const ambiguous = idsOf(guesses.filter(({ paths }) => paths.length > 1));
      const paths = guesses.flatMap(({ id, paths: [path, other] }) => (path && !other ? { id, path } : []));
      const plan = writer.rewrite(
        apply ? paths.flatMap(({ id, path }) => writer.setFields(id, { path })) : [],
      );
      const summary = apply
        ? `Gave ${plural(paths.length, 'task')} a path.`
        : `${plural(paths.length, 'task')} would get a path with --apply.`;
      const notes =
        ambiguous.length > 0 ? [`These name several submodules, and are left alone: ${some(ambiguous)}`] : [];
      const message = [...paths.map(({ id, path }) => `${id}  path: ${path}`), summary].join('\n');
      return { ...plan, notes: [...(plan.notes ?? []), ...notes], outcome: { message, paths, ambiguous } };
    }),
});
