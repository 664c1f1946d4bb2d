import { basename, dirname, join } from 'node:path';
import { submodulesOf } from '../../../core/files/checkout';
import type { BoardLocation } from '../../../core/model/board';
import type { Change } from '../../../core/model/change';
import { conflict } from '../../../core/model/errors';
import { plural } from '../../../core/text/words';
import { boardJson } from '../../../operations/results';
import { defineVerb } from '../../../operations/verb';
import type { ManifestBoard } from '../board';
import { expectedInstead } from '../fields';
import { gitSetUp, isShared } from '../git-files';
import { isTaskId } from '../ids';
import { journalFiles } from '../journal';
import { layoutOf } from '../layout';
import { LOCAL_MANIFEST, manifestNames, pathField } from '../root';
import { idsOf, some } from '../wording';
import { change, SCOPED, tense } from './support';

import { pendingFlips } from './upkeep';

// Where the board is kept, and where its tasks are worked on.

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
