import { stateOfOpenTask } from '../../core/graph/readiness';
import type { Claim, Dependency, State, Task } from '../../core/model/task';
import type { Span } from '../../core/text/edits';
import { trimBlankLines } from '../../core/text/lines';
import { parseTime } from '../../core/text/time';
import { asListed, type Config } from './config';
import type { Fields } from './fields';
import { bodyOf, type TaskFile } from './task-file';

const NONE: readonly never[] = [];

export type Follow = (ref: string) => Dependency;

export function stateOfStatus({ roles }: Config, status: string): State | null {
  if (status === roles.done) return 'done';
  if (status === roles.claimed) return 'active';
  return status === roles.ready ? 'ready' : null;
}

/** Its references are followed on first use, since most commands are about one task. */
export class DotTask implements Task {
  readonly id: string;
  readonly status: string;
  readonly file: string;
  readonly line = 1;
  readonly labels = NONE;
  readonly ownState: State | null;
  private followed: readonly Dependency[] | undefined = undefined;

  constructor(
    readonly source: TaskFile,
    readonly fields: Fields,
    readonly phase: string,
    config: Config,
    /** Absent in the archive and in other projects. There a task has no dependencies, and is never ready. */
    private readonly follow: Follow | undefined,
    readonly shelf?: 'archived',
  ) {
    this.id = fields.id;
    this.status = asListed(config.statuses, fields.status);
    this.file = source.path;
    this.ownState = stateOfStatus(config, this.status);
  }

  get title(): string {
    return this.source.title ?? this.id;
  }

  get span(): Span {
    return { start: 0, end: this.source.text.length };
  }

  get claim(): Claim | undefined {
    const { claimed_by: by, claimed_at: since } = this.fields;
    return this.ownState === 'active' && by !== null && !this.shelf
      ? { by, since: parseTime(since) }
      : undefined;
  }

  get dependencies(): readonly Dependency[] {
    const refs = this.fields.depends_on;
    return (this.followed ??= this.follow && refs.length > 0 ? refs.map(this.follow) : NONE);
  }

  get state(): State | null {
    if (this.ownState !== 'ready') return this.ownState;
    return this.follow ? stateOfOpenTask(this.dependencies) : null;
  }
}

/** Whether two files hold one task, as a move that was interrupted leaves them. */
export const isCopyOf = (a: DotTask, b: DotTask): boolean =>
  a.fields.created === b.fields.created &&
  a.status === b.status &&
  a.fields.claimed_by === b.fields.claimed_by &&
  a.fields.depends_on.join() === b.fields.depends_on.join() &&
  trimBlankLines(bodyOf(a.source)) === trimBlankLines(bodyOf(b.source));
