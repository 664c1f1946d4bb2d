import { basename, dirname, join } from 'node:path';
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
import { layoutOf } from '../layout';
import { LOCAL_MANIFEST, manifestNames, pathField } from '../root';
import { idsOf, some } from '../wording';
import { change, SCOPED, tense } from './support';
import { pendingFlips } from './upkeep';

// Where the board is kept, and where its tasks are worked on.

const isCopy = (files: Files, a: string, b: string): boolean =>
  files.stat(a) !== undefined &&
  files.realPath(a) !== files.realPath(b) &&
  files.read(a)?.text === files.read(b)?.text;

/** The archive that an interrupted move left where the board was. */
function leftBehind({ host, layout, location }: ManifestBoard): Change[] {
  return manifestNames(host)
    .map((name) => layoutOf({ ...location, path: join(location.root, name) }))
    .filter(
      ({ manifest, archive }) => !host.files.stat(manifest) && isCopy(host.files, archive, layout.archive),
    )
    .map(({ archive }) => ({ kind: 'delete', file: archive }));
}

/**
 * File by file, since other tools keep things in `.claude/tasks` too. The manifest moves last, so a second run
 * finishes. The archive decides which tasks are ready, so it is in both places while the manifest moves.
 */
function relocation({ host, layout, location }: ManifestBoard, target: BoardLocation): Change[] {
  const { files } = host;
  const to = layoutOf(target);
  const briefsIn = (folder: string): string[] =>
    files
      .list(folder)
      .flatMap(({ name, path }) => (name.endsWith('.md') && isTaskId(name.slice(0, -3)) ? path : []));
  const archive = files.read(layout.archive);
  const moved = [
    ...briefsIn(layout.briefs),
    ...briefsIn(layout.archivedBriefs),
    ...journalFiles(files, layout),
    ...(files.stat(layout.ledger) ? [layout.ledger] : []),
  ];
  const home = dirname(location.path);
  const link = files
    .list(home)
    .find(({ kind, path }) => kind === 'link' && [...moved, layout.archive, layout.manifest].includes(path));
  if (link)
    throw conflict(`${link.path} is a symbolic link, which could break if it were moved. Move it by hand.`);
  const vacant = (file: string): string => {
    if (files.stat(file)) throw conflict(`${file} already exists.`, { file });
    return file;
  };
  const copy: Change[] =
    archive && !isCopy(files, to.archive, archive.path)
      ? [{ kind: 'create', file: vacant(to.archive), text: archive.text, like: archive.path }]
      : [];
  return [
    ...gitSetUp(target, host),
    ...moved.map((file): Change => ({
      kind: 'move',
      file,
      to: vacant(join(dirname(to.manifest), file.slice(home.length))),
    })),
    ...copy,
    { kind: 'move', file: layout.manifest, to: vacant(to.manifest) },
    ...(archive ? [{ kind: 'delete', file: archive.path } as const] : []),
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
