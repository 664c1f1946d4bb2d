import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { isWithin } from '../../core/files/paths';
import { notFound, usage } from '../../core/model/errors';
import { realPath } from '../../store/disk-files';
import { decodedAddress, imageType, MOST_ATTACHED_BYTES } from '../../views/files';

/** The real path of a file that a page asks for, which must lie in the board's own folder. */
export async function withinBoard(board: string, file: string): Promise<string> {
  const folder = (await stat(board)).isDirectory() ? board : dirname(board);
  const real = realPath(resolve(folder, file));
  if (!isWithin(real, realPath(folder)))
    throw usage(`${file} is outside the board, so it is not opened from here.`);
  if (!existsSync(real)) throw notFound(`There is no file ${file}.`);
  return real;
}

/** Where a relative link in a task's file leads. */
export function linkedFile(from: string, address: string): string {
  const path = decodedAddress(address);
  if (path === undefined) throw usage(`"${address}" is not a valid link.`);
  return resolve(dirname(from), path);
}

export async function imageAddress(file: string): Promise<string> {
  const type = imageType(file);
  const found = await stat(file);
  if (!type || !found.isFile()) throw notFound(`There is no image ${basename(file)}.`);
  if (found.size > MOST_ATTACHED_BYTES) throw usage(`${basename(file)} is too large to preview.`);
  return `data:${type};base64,${await readFile(file, 'base64')}`;
}
