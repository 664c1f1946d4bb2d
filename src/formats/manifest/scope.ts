import { join } from 'node:path';
import { submodulesOf } from '../../core/files/checkout';
import { isWithin } from '../../core/files/paths';
import type { Scope } from '../../core/model/board';
import type { Host } from '../../core/model/host';
import { pathField } from './root';
import type { ManifestTask } from './task';

/** Inside a submodule that uses its superproject's board, lists show the tasks whose `path` lands in it. */
export function submoduleScope(root: string, { files, cwd }: Host): Scope | undefined {
  const submodule = cwd === root ? undefined : submodulesOf(files, root).find((path) => isWithin(cwd, path));
  if (submodule === undefined) return undefined;
  return {
    name: pathField(root, submodule) ?? '.',
    includes: (task) =>
      isWithin(
        join(root, (task as ManifestTask).block.value('path') ?? '.').normalize(),
        submodule.normalize(),
      ),
  };
}
