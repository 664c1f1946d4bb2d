import { mergerFor, type Merged } from '../../agents/merge/merge';
import { lazy } from '../../core/model/lazy';
import { formats } from '../../formats/registry';

/** `base` is what both sides started from. */
export type Merge = (path: string, versions: { base: string; buffer: string; disk: string }) => Merged;

/** The one place where unsaved edits meet a write made meanwhile. */
export const loadMerge = lazy(async (): Promise<Merge> => {
  const merge = await mergerFor(formats);
  return (path, { base, buffer, disk }) =>
    merge(path, { base, ours: buffer, theirs: disk }, { ours: 'your unsaved edits', theirs: 'on disk' });
});
