import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { notFound, usage } from '../../core/model/errors';
import { DiskFiles } from '../../store/disk-files';
import { confinedTo } from '../../views/confinement';
import { decodedAddress, imageType, MOST_ATTACHED_BYTES } from '../../views/files';

/** The real path of a file that a page asks for, which must lie in the board's own folder. */
export function withinBoard(board: string, file: string): string {
  const real = confinedTo(new DiskFiles(), board)(file);
  if (real === undefined) throw usage(`${file} is outside the board, so it is not opened from here.`);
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
