import { dirname, join } from 'node:path';
import { enclosingCheckout } from '../../core/files/checkout';
import type { BoardLocation } from '../../core/model/board';
import { conflict } from '../../core/model/errors';
import type { Host } from '../../core/model/host';
import { requireOneLine } from '../../core/text/words';
import { BOARD_SUFFIX, FORMAT, SUFFIX } from './layout';

export function locationOf(path: string, { files }: Host): BoardLocation {
  return { format: FORMAT, path, root: enclosingCheckout(files, dirname(path))?.root ?? dirname(path) };
}

/** A free folder for a board of this name. The title keeps what a folder's name cannot. */
export function newBoardPath(folder: string, name: string, { files }: Host): { path: string; title: string } {
  const title = requireOneLine('name', name.trim().replace(BOARD_SUFFIX, ''));
  const suffix = BOARD_SUFFIX.exec(name.trim())?.[0] ?? SUFFIX;
  const path = join(folder, title.replace(/[/\\:*?"<>|]|^\./g, '-') + suffix);
  if (files.stat(path)) throw conflict(`${path} already exists.`, { file: path });
  return { path, title };
}
