import { FILE_START, type Finding } from '../../../core/model/finding';
import { conflictFixes } from '../../../core/text/conflict-fixes';
import { conflictMarkers } from '../../../core/text/conflicts';
import { plural } from '../../../core/text/words';
import type { ManifestBoard } from '../board';
import { conversionOf } from '../conversion';
import { isManifest } from '../recognition';
import { existingManifests, ignoredPin } from '../root';

export function* boardWide(board: ManifestBoard): Generator<Finding> {
  const { path: file, version, legacy } = board.document;
  if (version && board.writeError) {
    const message = `Board format ${version.number} is newer than this Plainboard, which can read the board but not write it`;
    yield { severity: 'warning', kind: 'unsupported-version', message, file, span: version.span };
  }
  const span = legacy()[0]?.legacy?.idSpan;
  if (span) {
    yield {
      severity: 'info',
      kind: 'legacy-board',
      message: `${plural(legacy().length, 'task')} here have an older shape; the first edit converts them and keeps a backup`,
      file,
      span,
      choices: () => [{ title: 'Convert the board now', ...conversionOf(board) }],
    };
  }
  const pin = ignoredPin(board.host);
  if (pin !== undefined) {
    const message = `NF_TASKS_ROOT names ${pin}, which is not a folder, so this board is used instead`;
    yield { severity: 'warning', kind: 'ignored-pin', message, file, span: FILE_START };
  }
}

export function competingManifests({ location, host }: ManifestBoard): Finding[] {
  const real = host.files.realPath(location.path);
  return existingManifests(location.root, host)
    .filter((path) => host.files.realPath(path) !== real && isManifest(path, host))
    .map((path) => ({
      severity: 'warning',
      kind: 'competing-manifest',
      message: `${path} is a manifest too, and its tasks are not shown. Move them here, and delete it`,
      file: location.path,
      span: FILE_START,
    }));
}

export function mergeConflicts(board: ManifestBoard): Finding[] {
  return [board.document, board.archive()].flatMap(({ path, text }) =>
    conflictMarkers(text).map((span) => ({
      severity: 'error',
      kind: 'merge-conflict',
      message: 'A merge conflict was left here, so both sides are read as part of the board',
      file: path,
      span,
      choices: () => conflictFixes(path, text, span).map((fix) => ({ ...fix, locks: [board.layout.lock] })),
    })),
  );
}
