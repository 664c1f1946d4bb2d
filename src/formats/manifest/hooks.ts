import { dirname } from 'node:path';
import { isWithin } from '../../core/files/paths';
import type { Hooks } from '../../operations/hooks/format-hooks';
import { layoutOf } from './layout';

const ADVICE =
  'Other agents write this board at the same time, under a lock. ' +
  'Use "plainboard add", "set", "status", "claim", "dep" or "note", or the MCP tools of those names.';

const guard: Hooks['guard'] = (location, file) => {
  const { manifest, archive, ledger, statusLog, flips, journal } = layoutOf(location);
  const path = file.toLowerCase();
  const isGuarded =
    [manifest, archive, ledger, statusLog, flips].some((own) => isWithin(path, own.toLowerCase())) ||
    [path, path.endsWith('.jsonl') && dirname(path)].includes(journal.toLowerCase());
  return isGuarded ? ADVICE : undefined;
};

export const hooks: Hooks = { guard };
