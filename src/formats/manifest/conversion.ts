import type { Plan } from '../../core/model/change';
import { utcSeconds } from '../../core/text/time';
import { plural } from '../../core/text/words';
import type { ManifestBoard } from './board';

/** Turns a legacy board's task lines into blocks, after copying the file. Empty for any other board. */
export function conversionOf({ document, host, layout }: ManifestBoard): Plan {
  const legacy = document.legacy();
  if (legacy.length === 0) return { changes: [] };
  const stamp = utcSeconds(host.now()).replace(/[-:Z]/g, '').replace('T', '-');
  const backup = `${document.path}.pre-migrate-${stamp}`;
  const edits = legacy.flatMap((section) => section.legacy?.edits ?? []);
  return {
    changes: [
      { kind: 'copy', file: document.path, to: backup },
      { kind: 'edit', file: document.path, edits },
    ],
    locks: [layout.lock],
    notes: [`Converted ${plural(legacy.length, 'legacy task')} to blocks; the file as it was is ${backup}`],
  };
}
