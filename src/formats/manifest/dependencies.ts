import type { ById } from '../../core/model/id-index';
import type { Dependency } from '../../core/model/task';
import type { ManifestTask } from './task';

/** Judges references by the manifest's rules: the archive satisfies, and a duplicate stands for its survivor. */
export class DependencyJudge {
  /** The end of each chain of duplicates; null for a chain that runs into a cycle. */
  private readonly survivors = new Map<string, string | null>();

  constructor(
    private readonly live: ById<ManifestTask>,
    private readonly archived: (id: string) => ManifestTask | undefined,
  ) {}

  judge(ref: string): Dependency {
    const live = this.live.get(ref);
    if (!live) {
      const target = this.archived(ref);
      return { ref, reason: target ? null : 'missing', target, local: false };
    }
    const survivor = live.block.summary.duplicateOf === undefined ? null : this.survivorOf(ref);
    const isMet =
      live.status === 'done' ||
      this.archived(ref) !== undefined ||
      (survivor !== null && this.isDone(survivor));
    return { ref, reason: isMet ? null : 'not-done', target: live, local: true };
  }

  private survivorOf(id: string): string | null {
    const chain = new Set<string>();
    let end: string | null | undefined;
    for (let current = id; end === undefined;) {
      const next = this.live.get(current)?.block.summary.duplicateOf;
      if (this.survivors.has(current)) end = this.survivors.get(current);
      else if (chain.has(current)) end = null;
      else if (next === undefined) end = current;
      else chain.add(current);
      current = next ?? current;
    }
    for (const member of chain) this.survivors.set(member, end);
    return end;
  }

  private isDone(id: string): boolean {
    return this.live.get(id)?.status === 'done' || this.archived(id) !== undefined;
  }
}
