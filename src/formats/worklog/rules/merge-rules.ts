import { dirname, join } from 'node:path';
import { ignoreRules } from '../../../core/files/ignore-rules';
import { ancestors, isWithin } from '../../../core/files/paths';
import type { Files } from '../../../core/model/files';
import { portablePath, textOrNothing } from '../documents/frozen';

/** The attributes that decide how a file is merged. `binary` stands for `-merge`, among others. */
const MERGE_ATTRIBUTE = /^(?:[-!]?merge(?:=.*)?|binary)$/;

/** As in a .gitignore, except that a pattern for a folder says nothing of the files in it. */
const matches = (pattern: string, path: string): boolean =>
  pattern === path || ignoreRules([pattern, '!*/']).ignores(path);

/** Whether the `.gitattributes` files up to `top` have git merge a file by union. The nearest and last rule counts. */
export function mergesByUnion(files: Files, file: string, top: string): boolean {
  for (const folder of ancestors(dirname(file))) {
    if (!isWithin(folder, top)) break;
    const path = portablePath(folder, file);
    for (const line of (textOrNothing(files, join(folder, '.gitattributes')) ?? '').split('\n').reverse()) {
      const [pattern = '', ...attributes] = line.trim().split(/\s+/);
      const merge = attributes.findLast((attribute) => MERGE_ATTRIBUTE.test(attribute));
      if (merge !== undefined && matches(pattern, path)) return merge === 'merge=union';
    }
  }
  return false;
}
