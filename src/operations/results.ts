import type { Board, BoardLocation } from '../core/model/board';
import { pathsWritten, type Change } from '../core/model/change';
import { BoardError, orRefusal } from '../core/model/errors';
import { parsedOrSalvaged, type Files } from '../core/model/files';
import type { Finding, Severity } from '../core/model/finding';
import { lazy } from '../core/model/lazy';
import {
  unmetDependencies,
  type Dependency,
  type State,
  type Task,
  type UnmetReason,
} from '../core/model/task';
import { indexLines } from '../core/text/lines';
import { utcSeconds } from '../core/text/time';
import type { Session } from './session';

// The JSON that scripts rely on. docs/cli.md describes it.

export interface BoardJson {
  readonly format: string;
  readonly path: string;
}

export interface TaskJson {
  readonly id: string;
  readonly title: string;
  readonly status: string;
  readonly state: State | null;
  readonly depends_on: readonly string[];
  readonly labels: readonly string[];
  readonly claimed_by: string | null;
  readonly path: string;
  readonly line: number;
  readonly blocked_by?: readonly string[];
  readonly waiting_on?: string;
  readonly lease_until?: string;
  readonly shelf?: string;
  readonly [ownField: string]: unknown;
}

export interface DependencyJson {
  readonly ref: string;
  readonly satisfied: boolean;
  readonly status: string | null;
  readonly reason: UnmetReason | null;
  readonly title: string | null;
}

export interface FindingJson {
  readonly severity: Severity;
  readonly kind: string;
  readonly message: string;
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly task: string | null;
  readonly subject?: string;
}

/** Not in the JSON: the tasks themselves. Printing those spares making it, which can mean reading more files. */
export const LISTED = Symbol('listed');

export interface Collection {
  readonly [LISTED]: readonly Task[];
  readonly board: BoardJson;
  readonly phase: string | null;
  readonly count: number;
  /** On all pages, when one page was asked for. */
  readonly total?: number;
  readonly tasks: readonly TaskJson[];
  /** Why some tasks could not be listed. */
  readonly problems?: readonly FindingJson[];
}

/** What every write adds to its result. */
export interface Receipt {
  readonly board: BoardJson;
  readonly notes?: readonly string[];
  readonly dry_run?: true;
  readonly changes?: readonly { readonly kind: Change['kind']; readonly file: string }[];
}

export const boardJson = ({ format, path }: BoardLocation): BoardJson => ({ format, path });

/** Why a task is where it is. */
export type Standing = Pick<TaskJson, 'state' | 'claimed_by' | 'blocked_by' | 'waiting_on' | 'lease_until'>;

export function standingOf(task: Task): Standing {
  const { state, claim } = task;
  return {
    state,
    claimed_by: claim?.by ?? null,
    blocked_by: state === 'blocked' ? unmetDependencies(task).map(({ ref }) => ref) : undefined,
    waiting_on: task.waitingOn,
    lease_until: claim?.until === undefined ? undefined : utcSeconds(claim.until),
  };
}

export function taskJson(board: Board, task: Task): TaskJson {
  const { state, claimed_by, blocked_by, waiting_on, lease_until } = standingOf(task);
  const json: Record<string, unknown> = {
    id: task.id,
    title: task.title,
    status: task.status,
    state,
    depends_on: task.dependencies.map(({ ref }) => ref),
    labels: task.labels,
    claimed_by,
    path: task.file,
    line: task.line,
    blocked_by,
    waiting_on,
    lease_until,
    shelf: task.shelf,
  };
  return Object.assign(json, board.ownFields(task)) as TaskJson;
}

export function dependencyJson({ ref, reason, target }: Dependency): DependencyJson {
  return {
    ref,
    satisfied: reason === null,
    status: target?.status ?? null,
    reason,
    title: target?.title ?? null,
  };
}

export function findingJson(
  files: Files,
  { severity, kind, message, file, span, task, subject }: Finding,
): FindingJson {
  const lines = span.start === 0 ? undefined : orRefusal(() => parsedOrSalvaged(files, file, indexLines));
  const { line = 0, character = 0 } = lines instanceof BoardError ? {} : (lines?.position(span.start) ?? {});
  return {
    severity,
    kind,
    message,
    file,
    line: line + 1,
    column: character + 1,
    task: task ?? null,
    subject,
  };
}

export function collection(
  session: Session,
  board: Board,
  tasks: readonly Task[],
  phase?: string,
): Collection {
  const problems = board.hiddenTasks().map((finding) => findingJson(session.host.files, finding));
  const json = lazy(() => tasks.map((task) => taskJson(board, task)));
  return {
    board: boardJson(board.location),
    phase: phase ?? null,
    count: tasks.length,
    get tasks() {
      return json();
    },
    [LISTED]: tasks,
    problems: problems.length > 0 ? problems : undefined,
  };
}

export function dryRunReport(session: Session): Pick<Receipt, 'dry_run' | 'changes'> {
  if (!session.dryRun) return {};
  const changes = session.changes.flatMap((change) =>
    pathsWritten(change).map((file) => ({ kind: change.kind, file })),
  );
  return { dry_run: true, changes };
}

export function receipt(session: Session, location: BoardLocation, notes: readonly string[] = []): Receipt {
  return {
    board: boardJson(location),
    notes: notes.length > 0 ? notes : undefined,
    ...dryRunReport(session),
  };
}
