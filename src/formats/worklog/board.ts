import { dependsOn } from '../../core/graph/readiness';
import type { Actor, Board, BoardLocation, Capabilities } from '../../core/model/board';
import { tooManyTasks } from '../../core/model/common-rules';
import { conflict, type BoardError } from '../../core/model/errors';
import type { Section } from '../../core/model/extras';
import { orReported, type Finding } from '../../core/model/finding';
import type { Host } from '../../core/model/host';
import { lazy } from '../../core/model/lazy';
import { MAX_TASKS } from '../../core/model/limits';
import type { FieldSpec, TaskSyntax } from '../../core/model/syntax';
import type { HistoryEntry, TaskFacts } from '../../core/model/task';
import { dueOnDay, parseTime } from '../../core/text/time';
import { newerVersion, readConfig } from './config';
import { editWarning } from './documents/frozen';
import { explain } from './explain';
import { STATUSES } from './fields';
import { configPath, ledgerPath, todoPath } from './layout';
import { textIn } from './log/event';
import { emptyLog, lastChangeOf, readLog, type Item, type Log } from './log/log';
import { timeOf } from './log/ulid';
import { EventWriter } from './log/writer';
import { WorkPlanner } from './planner';
import { findingsOf } from './rules';
import { unreadableLines } from './rules/unreadable-lines';
import { staleRoadmap } from './rules/upkeep';
import { sectionsOf } from './sections';
import { finishedAt, historyOf } from './story';
import { trackerFacts } from './sync/facts';
import { syntaxOf } from './syntax';
import type { WorkTask } from './task';
import { TaskList } from './task-list';

const CAPABILITIES: Capabilities = {
  leases: false,
  labels: true,
  phases: false,
  priorities: true,
  evidence: true,
  idPrefixes: true,
  copyPerWorktree: true,
  namedLanes: false,
  opaqueIds: true,
  opaqueFiles: true,
  appendOnly: true,
  shelf: 'none',
};

/** An item may have a field of any name, but these mean the same in the JSON of every format. */
const COMMON_KEYS = new Set(
  `title status state depends_on labels claimed_by path line body blocked_by waiting_on lease_until shelf
   board notes dry_run changes`.split(/\s+/),
);

const refusal = ({ file, message }: Finding): BoardError => conflict(`${file}: ${message}.`, { file });

function load({ files }: Host, work: string): { log: Log; fatal?: Finding } {
  const problems: Finding[] = [];
  const log = orReported(problems, () => readLog(files, work));
  if (log && log.items.size <= MAX_TASKS) return { log };
  return { log: emptyLog(files, work), fatal: problems[0] ?? tooManyTasks(todoPath(work)) };
}

export class WorkBoard implements Board {
  readonly log: Log;
  readonly statuses = STATUSES;
  readonly capabilities = CAPABILITIES;
  readonly loadError: BoardError | undefined;
  readonly writeError: BoardError | undefined;
  readonly config = lazy(() => readConfig(this.host.files, this.location.path));
  readonly findings = lazy((): readonly Finding[] =>
    this.otherFindings().concat(this.loadError ? [] : [...staleRoadmap(this)]),
  );
  private readonly otherFindings: () => readonly Finding[];
  private readonly list: TaskList;

  constructor(
    readonly location: BoardLocation,
    readonly host: Host,
  ) {
    const { log, fatal } = load(host, location.path);
    const newer = newerVersion(host.files, location.path);
    this.log = log;
    this.list = new TaskList(log);
    this.loadError = fatal && refusal(fatal);
    this.writeError = newer && refusal(newer);
    this.otherFindings = lazy(() => (fatal ? [fatal] : [...(newer ? [newer] : []), ...findingsOf(this)]));
  }

  get tasks(): readonly WorkTask[] {
    return this.list.all();
  }

  get fields(): readonly FieldSpec[] {
    return this.config().fields;
  }

  get generated(): Board['generated'] {
    return { file: this.config().roadmap, otherFindings: this.otherFindings };
  }

  get name(): string {
    return this.config().name;
  }

  find(id: string): WorkTask | undefined {
    return this.list.find(id);
  }

  /** Quicker than a filter of `tasks`, which a keystroke or a hook then need not make. See `Roster.where`. */
  tasksWhere(name: string, test: (item: Item) => unknown): WorkTask[] {
    return this.list.of(this.log.items.where(name, test));
  }

  started(): WorkTask[] {
    return this.tasksWhere('started', ({ fields }) => fields.status === 'in_progress');
  }

  resolve(ref: string): WorkTask | undefined {
    return this.list.find(ref);
  }

  dependants(task: WorkTask): readonly WorkTask[] {
    return this.list.of(this.log.items.thatMayName(task.id)).filter(dependsOn(task));
  }

  shelved(): readonly WorkTask[] {
    return [];
  }

  hiddenTasks(): readonly Finding[] {
    return unreadableLines(this);
  }

  owns(file: string): boolean {
    const { path } = this.location;
    const isRead =
      file === configPath(path) || file === ledgerPath(path) || this.log.fileOf(file) !== undefined;
    return isRead || this.editWarning(file) !== undefined;
  }

  editWarning(file: string): string | undefined {
    return editWarning(this, file);
  }

  body({ item }: WorkTask): string {
    return textIn(item.fields.body) ?? '';
  }

  ownFields({ item }: WorkTask): Record<string, unknown> {
    const own: Record<string, unknown> = {};
    for (const name in item.fields) if (!COMMON_KEYS.has(name)) own[name] = item.fields[name];
    if (item.orphan) own._orphan = true;
    if (item.conflicts.length > 0) own._conflicts = item.conflicts.map(({ event }) => event.set ?? {});
    return own;
  }

  facts(task: WorkTask): TaskFacts {
    const { id, fields } = task.item;
    const due = textIn(fields.due_date);
    return {
      created: timeOf(id),
      updated: timeOf(lastChangeOf(task.item)),
      finished: finishedAt(task),
      ...(dueOnDay(due, this.host) ?? { due: parseTime(due) }),
      unplanned: fields.unplanned === true || undefined,
      ...trackerFacts(task),
    };
  }

  history(task: WorkTask): readonly HistoryEntry[] {
    return historyOf(this, task);
  }

  syntax(task: WorkTask): readonly TaskSyntax[] {
    return syntaxOf(this.log, task);
  }

  filesOf({ item }: WorkTask): readonly string[] {
    return item.entries.map(({ file }) => file);
  }

  explain(file: string, offset: number): ReturnType<typeof explain> {
    return explain(this, file, offset);
  }

  sections(): readonly Section[] {
    return sectionsOf(this);
  }

  transitionError(): undefined {
    return undefined;
  }

  planner(actor: Actor): WorkPlanner {
    return new WorkPlanner(this, actor);
  }

  /** A fix is worked out before anyone is known to want it, so its events go by the login name. */
  writer(actor = this.host.env.SECOND_BRAIN_IDENTITY || this.host.login()): EventWriter {
    return new EventWriter(this.log, this.host, actor);
  }
}
