import { stateOfOpenTask } from '../../core/graph/readiness';
import type { Claim, Dependency, State, Task } from '../../core/model/task';
import type { Span } from '../../core/text/edits';
import type { Block, Header, Lease } from './block';
import type { Section } from './document';
import { holderOf } from './holders';
import type { Flip } from './overlay';
import { STATE_OF_STATUS } from './statuses';

const RANKS: Readonly<Record<string, number>> = { p0: 0, p1: 1, p2: 2 };
const NONE: readonly never[] = [];

/** What a task's state depends on, beyond its own block and flip. */
export interface Circumstances {
  readonly now: number;
  readonly hostname: () => string;
  readonly dependencyOn: (ref: string) => Dependency;
}

/** Whatever needs a block's fields is worked out on first use, since most commands are about one task. */
export class ManifestTask implements Task {
  readonly id: string;
  readonly block: Block;
  private judged: readonly Dependency[] | undefined = undefined;

  constructor(
    private readonly around: Circumstances,
    readonly file: string,
    readonly section: Section,
    readonly header: Header,
    readonly status: string,
    /** The flip that gives it its status, if the header does not. */
    readonly flip: Flip | undefined,
    readonly shelf?: 'archived',
  ) {
    this.id = header.id;
    this.block = section.block;
  }

  get title(): string {
    return this.header.title || this.id;
  }

  get span(): Span {
    return this.section;
  }

  get line(): number {
    return this.section.line;
  }

  get labels(): readonly string[] {
    return this.block.summary.labels;
  }

  get priority(): string {
    return this.block.summary.priority;
  }

  get rank(): number {
    return RANKS[this.priority] ?? 1;
  }

  get dependencies(): readonly Dependency[] {
    if (this.judged) return this.judged;
    const { deps } = this.block.summary;
    return (this.judged = deps.length > 0 ? deps.map(this.around.dependencyOn) : NONE);
  }

  get ownState(): State | null {
    if (this.shelf) return 'done';
    if (this.block.summary.duplicateOf !== undefined) return 'dropped';
    return this.isOffered ? 'ready' : (STATE_OF_STATUS.get(this.status) ?? null);
  }

  get state(): State | null {
    const { ownState } = this;
    return ownState === 'ready' ? stateOfOpenTask(this.dependencies, this.block.summary.blocker) : ownState;
  }

  get waitingOn(): string | undefined {
    const { blocker } = this.block.summary;
    return blocker !== undefined && this.state === 'waiting' ? blocker : undefined;
  }

  get claim(): Claim | undefined {
    const { lease, flip } = this;
    if (!lease || this.isLapsed) return undefined;
    const by = holderOf(lease.owner, this.around.hostname());
    return { by, since: flip && flip.epoch * 1000, until: lease.until };
  }

  /** Doing, under a lease that has run out. The next claim returns it to todo. */
  get isLapsed(): boolean {
    return (this.lease?.until ?? Infinity) <= this.around.now;
  }

  private get isOffered(): boolean {
    return this.status === 'todo' || this.isLapsed;
  }

  /** A lease counts only while the task is being done. */
  private get lease(): Lease | undefined {
    if (this.status !== 'doing' || this.shelf) return undefined;
    const { lease, duplicateOf } = this.block.summary;
    return duplicateOf === undefined ? lease : undefined;
  }
}
