import { dirname, resolve } from 'node:path';
import { isWithin } from '../core/files/paths';
import type { Files } from '../core/model/files';

/** Gives a file's real path, if it lies in the board's own folder both as it is spelled and through any links. */
export function confinedTo(files: Files, board: string): (file: string) => string | undefined {
  const folder = files.stat(board)?.kind === 'folder' ? board : dirname(board);
  const realFolder = files.realPath(folder);
  return (file) => {
    const spelled = resolve(folder, file);
    // The spelling comes first: on Windows, only looking at a network path would sign in to its host.
    const real = isWithin(spelled, folder) ? files.realPath(spelled) : undefined;
    return real !== undefined && isWithin(real, realFolder) ? real : undefined;
  };
}
