import { dirname, join } from 'node:path';
import type { Change } from '../../../core/model/change';
import { conflict, usage } from '../../../core/model/errors';
import { withLineEnding } from '../../../core/text/lines';
import type { WorkBoard } from '../board';
import { isGenerated, snapshotFolder, textOrNothing, utcDate, writeWhole } from './frozen';
import { DIAGRAM_HEADING, renderRoadmap, roadmapTime } from './roadmap';

export const UPSTREAM_GUARDS_IT =
  "This repository's own hook compares the roadmap with bin/render_roadmap.py byte for byte, so Plainboard " +
  'leaves it alone. Run "worklog roadmap-render".';

/** Whose the roadmap file is. Only a `generated` one is checked or replaced unasked. */
export function roadmapKeeper(
  board: WorkBoard,
): 'absent' | 'upstream' | 'generated' | 'handwritten' | 'unreadable' {
  const { files } = board.host;
  const { root } = board.location;
  const file = board.config().roadmap;
  if (!files.stat(file)) return 'absent';
  if (file === join(root, 'docs', 'roadmap.md') && files.stat(join(root, 'bin', 'render_roadmap.py')))
    return 'upstream';
  const text = textOrNothing(files, file);
  if (text === undefined) return 'unreadable';
  return isGenerated(text) ? 'generated' : 'handwritten';
}

const roadmapText = (board: WorkBoard): string =>
  withLineEnding(textOrNothing(board.host.files, board.config().roadmap) ?? '', '\n');

/** By default the roadmap keeps its diagram, if it has one. */
export function roadmapChanges(
  board: WorkBoard,
  withDiagram = roadmapText(board).includes(DIAGRAM_HEADING),
): Change[] {
  const file = board.config().roadmap;
  return writeWhole(board.host.files, file, renderRoadmap(board, dirname(file), withDiagram));
}

/** Without what an editor may change on saving, and no reader sees. */
const asRead = (text: string): string =>
  text
    .normalize()
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .trim();

export function isRoadmapFresh(board: WorkBoard): boolean {
  const text = roadmapText(board);
  // The time gives most stale roadmaps away, and spares the rendering.
  if (!text.slice(0, 200).includes(roadmapTime(board))) return false;
  const fresh = renderRoadmap(board, dirname(board.config().roadmap), text.includes(DIAGRAM_HEADING));
  return asRead(text) === asRead(fresh);
}

export function requireFileName(what: string, name: string): string {
  if (/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,99}$/u.test(name)) return name.normalize();
  throw usage(`"${name}" cannot be a ${what}: use up to 100 letters, digits, dots, hyphens and underscores.`);
}

export function snapshotChange(board: WorkBoard, name: string | undefined): Change {
  const folder = snapshotFolder(board.config());
  const suffix = name ? `_${requireFileName("snapshot's name", name)}` : '';
  const file = join(folder, `${utcDate(board.host.now())}${suffix}.md`);
  if (board.host.files.stat(file))
    throw conflict(`${file} exists, and snapshots are frozen. Give this one a name.`, { file });
  return { kind: 'create', file, text: renderRoadmap(board, folder) };
}
