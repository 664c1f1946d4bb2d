import { join } from 'node:path';
import { enclosingCheckout } from '../../../core/files/checkout';
import type { Host } from '../../../core/model/host';
import { donePath, todoPath } from '../layout';
import { readEvent, type LogEvent } from '../log/event';

/** Stands for the working tree, where a commit is expected. */
export const UNCOMMITTED = '';

/** An event, and every commit that added it to a log. */
export interface Sighting {
  readonly event: LogEvent;
  readonly commits: string[];
}

/** What the logs have held in the commits behind this checkout. */
export class GitPast {
  readonly byItem = new Map<string, Map<string, Sighting>>();
  readonly watermarks: string[] = [];
  private readonly parents = new Map<string, readonly string[]>();
  private readonly ancestors = new Map<string, ReadonlySet<string>>();

  constructor(
    patches: string,
    /** Older commits are missing, so an event may have been there before it seems to have come. */
    readonly isShallow: boolean,
  ) {
    const events = new Map<string, LogEvent | string>();
    let commit = UNCOMMITTED;
    for (const line of patches.split('\n')) {
      if (line.startsWith('commit ')) {
        const [, own = '', ...parents] = line.trim().split(' ');
        this.parents.set((commit = own), parents);
      } else if (line.startsWith('+')) {
        const event = events.get(line) ?? readEvent(line.slice(1).trim());
        events.set(line, event);
        if (typeof event !== 'string') this.record(event, commit);
      }
    }
    this.watermarks.sort();
  }

  /** Whether `commit` came strictly before `later` on one line of development. */
  precedes(commit: string, later: string): boolean {
    if (commit === UNCOMMITTED || later === UNCOMMITTED) return commit !== UNCOMMITTED;
    let ancestors = this.ancestors.get(later);
    if (!ancestors) {
      const found = new Set(this.parents.get(later));
      for (const ancestor of found) for (const parent of this.parents.get(ancestor) ?? []) found.add(parent);
      this.ancestors.set(later, (ancestors = found));
    }
    return ancestors.has(commit);
  }

  private record(event: LogEvent, commit: string): void {
    if (event.op === 'compact') return void this.watermarks.push(event.through ?? '');
    const sightings = this.byItem.get(event.item) ?? new Map<string, Sighting>();
    const sighting = sightings.get(event.ev) ?? { event, commits: [] };
    sighting.commits.push(commit);
    this.byItem.set(event.item, sightings.set(event.ev, sighting));
  }
}

/** An editor lints at every keystroke, and must not start git each time. */
const remembered = new Map<string, { readonly stamp: string; readonly past: GitPast | undefined }>();

const PATCH_OPTIONS = '--full-history --parents --root -p -U0 --text --no-renames --no-color --no-ext-diff';
const QUIET_OPTIONS = '--no-textconv --no-show-signature --no-notes';

/** Undefined outside a repository, or where git cannot be run. */
export function gitPast(host: Host, work: string): GitPast | undefined {
  const { files } = host;
  const checkout = enclosingCheckout(files, work);
  if (!checkout) return undefined;
  const isShallow = files.stat(join(checkout.commonDir, 'shallow')) !== undefined;
  const [merging, ...others] = ['MERGE_HEAD', 'HEAD', 'logs/HEAD', 'index'].map(
    (name) => files.stat(join(checkout.gitDir, name))?.modifiedNs,
  );
  const stamp = [isShallow, merging, ...others].join();
  if (remembered.get(work)?.stamp !== stamp) {
    const options = `${PATCH_OPTIONS} ${QUIET_OPTIONS}`.split(' ');
    const tips = merging === undefined ? ['HEAD'] : ['HEAD', 'MERGE_HEAD'];
    const patches = host.git(
      [
        '--literal-pathspecs',
        'log',
        '--format=commit %H %P',
        ...options,
        ...tips,
        '--',
        todoPath(work),
        donePath(work),
      ],
      checkout.root,
    );
    remembered.set(work, {
      stamp,
      past: patches === undefined ? undefined : new GitPast(patches, isShallow),
    });
  }
  return remembered.get(work)?.past;
}
