import { basename, dirname, join, relative } from 'node:path';
import { submodulesOf } from '../../../core/files/checkout';
import type { BoardLocation } from '../../../core/model/board';
import type { Change } from '../../../core/model/change';
import { conflict } from '../../../core/model/errors';
import type { Files } from '../../../core/model/files';
import { foldText } from '../../../core/query/filter';
import { plural } from '../../../core/text/words';
import { boardJson } from '../../../operations/results';
import { defineVerb } from '../../../operations/verb';
import type { ManifestBoard } from '../board';
import { expectedInstead } from '../fields';
import { gitSetUp, isShared } from '../git-files';
import { isTaskId } from '../ids';
import { journalFiles } from '../journal';
import { layoutOf, type Layout } from '../layout';
import { LOCAL_MANIFEST, manifestNames, pathField } from '../root';
import { idsOf, some } from '../wording';
import { change, SCOPED, tense } from './support';
import { pendingFlips } from './upkeep';

// Where the board is kept, and where its tasks are worked on.

const isCopy = (files: Files, a: string, b: string): boolean =>
  files.stat(a) !== undefined &&
  files.realPath(a) !== files.realPath(b) &&
  files.read(a)?.text === files.read(b)?.text;

/** The side files that say what the tasks are, or which are ready. */
function definingFiles(files: Files, { archive, briefs, archivedBriefs, ledger }: Layout): string[] {
  const briefsIn = (folder: string): string[] =>
    files
      .list(folder)
      .flatMap(({ name, path }) => (name.endsWith('.md') && isTaskId(name.slice(0, -3)) ? path : []));
  return [
    ...briefsIn(briefs),
    ...briefsIn(archivedBriefs),
    ...[ledger, archive].filter((file) => files.stat(file)),
  ];
}

const counterpart = (file: string, from: Layout, to: Layout): string =>
  file === from.manifest ? to.manifest : join(dirname(to.manifest), relative(dirname(from.manifest), file));

const clearing = (files: readonly string[], { archivedBriefs, briefs, journal }: Layout): Change[] => [
  ...files.map((file): Change => ({ kind: 'delete', file })),
  ...[archivedBriefs, briefs, journal].map((file): Change => ({ kind: 'prune', file })),
];

/** The copies that an interrupted move left where the board was. */
function leftBehind({ host, layout, location }: ManifestBoard): Change[] {
  const { files } = host;
  return manifestNames(host)
    .map((name) => layoutOf({ ...location, path: join(location.root, name) }))
    .filter(({ manifest }) => !files.stat(manifest))
    .flatMap((old) => {
      const copies = definingFiles(files, old).filter((file) =>
        isCopy(files, file, counterpart(file, old, layout)),
      );
      return copies.length > 0 ? clearing(copies, old) : [];
    });
}

/**
 * File by file, since other tools keep things in `.claude/tasks` too. What defines the tasks is in both places while
 * the manifest moves. The journal is moved and not copied, because others append to it with no lock.
 */
function relocation({ host, layout, location }: ManifestBoard, target: BoardLocation): Change[] {
  const { files } = host;
  const to = layoutOf(target);
  const copied = definingFiles(files, layout);
  const moved = [...journalFiles(files, layout), layout.manifest];
  const link = files
    .list(dirname(location.path))
    .find(({ kind, path }) => kind === 'link' && [...copied, ...moved].includes(path));
  if (link)
    throw conflict(`${link.path} is a symbolic link, which could break if it were moved. Move it by hand.`);
  const step = (kind: 'copy' | 'move', file: string): Change => {
    const place = counterpart(file, layout, to);
    if (files.stat(place)) throw conflict(`${place} already exists.`, { file: place });
    return { kind, file, to: place };
  };
  return [
    ...gitSetUp(target, host),
    ...copied
      .filter((file) => !isCopy(files, counterpart(file, layout, to), file))
      .map((file) => step('copy', file)),
    ...moved.map((file) => step('move', file)),
    ...clearing(copied, layout),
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
          changes: leftBehind(board),
          locks: [layout.lock],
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
            labels.some((label) => [path, basename(path)].some((name) => foldText(name) === foldText(label))),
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
