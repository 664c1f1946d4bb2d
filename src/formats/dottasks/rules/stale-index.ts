import { BoardError, orRefusal } from '../../../core/model/errors';
import type { Finding } from '../../../core/model/finding';
import { lineAt } from '../../../core/text/lines';
import type { DotBoard } from '../board';
import { reindexChanges } from '../index-page';
import { indexPath } from '../layout';

export function staleIndex({ tree, host }: DotBoard): Finding[] {
  const file = indexPath(tree.path);
  const index = orRefusal(() => host.files.read(file));
  if (!index) return [];
  const stale = { severity: 'warning', kind: 'stale-index', file } as const;
  if (index instanceof BoardError) return [{ ...stale, message: index.message, span: lineAt('', 0) }];
  const changes = reindexChanges(tree, host.files);
  if (changes.length === 0) return [];
  const repair = { title: 'Regenerate _index.md', changes };
  return [
    { ...stale, message: '_index.md is out of date', span: lineAt(index.text, 0), repair: () => repair },
  ];
}
