import { join } from 'node:path';
import { ensureLines } from '../../core/files/line-files';
import type { BoardLocation } from '../../core/model/board';
import type { Change } from '../../core/model/change';
import type { Host } from '../../core/model/host';
import { layoutOf } from './layout';
import { LOCAL_MANIFEST, pathField } from './root';

export const isShared = ({ path, root }: BoardLocation): boolean => path !== join(root, LOCAL_MANIFEST);

/** Keeps what is machine-local out of git, and lets two branches both add to a shared journal. */
export function gitSetUp(location: BoardLocation, { files }: Host): Change[] {
  const { root } = location;
  const union = `${pathField(root, layoutOf(location).journal)}/*.jsonl merge=union`;
  return [
    ...ensureLines(files, join(root, '.gitignore'), ['.local/']),
    ...(isShared(location) ? ensureLines(files, join(root, '.gitattributes'), [union]) : []),
  ];
}
