import type { Claim, Dependency, State, Task } from '../../core/model/task';
import type { Span } from '../../core/text/edits';
import type { Block, Header } from './block';
import type { Section } from './document';
import type { Flip } from './overlay';

const RANKS: Readonly<Record<string, number>> = { p0: 0, p1: 1, p2: 2 };

export class ManifestTask implements Task {
  readonly id: string;
  readonly title: string;
  readonly span: Span;
  readonly line: number;
  readonly block: Block;
  // The board fills these in, since they depend on other tasks and on the clock.
  state: State | null = null;
  dependencies: readonly Dependency[] = [];
  claim: Claim | undefined = undefined;
  waitingOn: string | undefined = undefined;
  /** Doing, under a lease that has run out. The next claim returns it to todo. */
  isLapsed = false;

  constructor(
    readonly file: string,
    readonly section: Section,
    readonly header: Header,
    readonly status: string,
    /** The flip that gives it its status, if the header does not. */
    readonly flip: Flip | undefined,
    readonly shelf?: 'archived',
  ) {
    this.id = header.id;
    this.title = header.title || header.id;
    this.span = section;
    this.line = section.line;
    this.block = section.block;
  }

  // Getters, so that the fields of an archive's many blocks are parsed only when asked for.

  get labels(): readonly string[] {
    return this.block.summary.labels;
  }

  get priority(): string {
    return this.block.summary.priority;
  }

  get rank(): number {
    return RANKS[this.priority] ?? 1;
  }
}
