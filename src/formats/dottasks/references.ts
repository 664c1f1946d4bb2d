import { dirname, join, resolve } from 'node:path';
import { ancestors } from '../../core/files/paths';
import type { Files } from '../../core/model/files';
import type { Dependency } from '../../core/model/task';
import { FOLDER, ID_PATTERN } from './layout';
import { readTree, type Tree } from './tree';

export interface ParsedReference {
  /** Absent for a task in the same tree. */
  readonly project: string | undefined;
  readonly id: string;
}

export function parseReference(ref: string): ParsedReference | undefined {
  const colon = ref.lastIndexOf(':');
  const id = ref.slice(colon + 1);
  if (!ID_PATTERN.test(id)) return undefined;
  if (colon < 0) return { project: undefined, id };
  const project = ref.slice(0, colon);
  return project === '' || /^(?:[\\/]|[A-Za-z]:)/.test(project) ? undefined : { project, id };
}

/** Follows references from one tree, reading each other project at most once. */
export class Resolver {
  private readonly projects = new Map<string, Tree | undefined>();

  constructor(
    private readonly tree: Tree,
    private readonly files: Files,
  ) {}

  dependency(ref: string): Dependency {
    const local = this.tree.live.find(ref);
    if (local)
      return { ref, reason: local.ownState === 'done' ? null : 'not-done', target: local, local: true };
    const parsed = parseReference(ref);
    if (!parsed) return { ref, reason: 'missing', target: undefined, local: false };
    const tree = parsed.project === undefined ? this.tree : this.project(parsed.project);
    if (!tree) return { ref, reason: 'unresolved-project', target: undefined, local: false };
    const live = tree.live.byId.get(parsed.id);
    if (live)
      return { ref, reason: live.ownState === 'done' ? null : 'not-done', target: live, local: false };
    const archived = tree.archive().byId.get(parsed.id);
    return { ref, reason: archived ? 'archived' : 'missing', target: archived, local: false };
  }

  /** The tree that a reference's path leads to, unless there is none or it does not load. */
  project(path: string): Tree | undefined {
    if (!this.projects.has(path)) {
      const start = resolve(dirname(this.tree.path), path);
      const folders = [...ancestors(start)].map((folder) => join(folder, FOLDER));
      const found = folders.find((folder) => this.files.stat(folder)?.kind === 'folder');
      const tree =
        found === undefined || found === this.tree.path ? found && this.tree : readTree(found, this.files);
      this.projects.set(path, tree && tree.fatal.length === 0 ? tree : undefined);
    }
    return this.projects.get(path);
  }
}
