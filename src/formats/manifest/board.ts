import { basename, dirname } from 'node:path';
import { hostAfter } from '../../core/files/overlay';
import { dependsOn } from '../../core/graph/readiness';
import type { Actor, Board, BoardLocation, Capabilities, Planner, Scope } from '../../core/model/board';
import type { Change } from '../../core/model/change';
import { BoardError, conflict, orRefusal, usage } from '../../core/model/errors';
import type { Annotation, Section as ListSection } from '../../core/model/extras';
import type { Finding } from '../../core/model/finding';
import { groupBy } from '../../core/model/grouping';
import type { Host } from '../../core/model/host';
import { lazy } from '../../core/model/lazy';
import type { Roster } from '../../core/model/roster';
import type { TaskSyntax } from '../../core/model/syntax';
import type { HistoryEntry, Task, TaskFacts } from '../../core/model/task';
import { proseOf } from './block-edits';
import { listBriefs, type Brief } from './brief';
import { factsOf, historyOf, ownFieldsOf, syntaxOf } from './details';
import { FORMAT_VERSION, readDocument, type ManifestDocument, type Section } from './document';
import { annotationsOf, sectionsOf, taskSnippet } from './extras';
import { FIELDS } from './fields';
import { mintId } from './ids';
import { journalLines } from './journal';
import { layoutOf, type Layout } from './layout';
import { readOverlay, type Overlay } from './overlay';
import { ManifestPlanner } from './planner';
import { findingsOf, hiddenTaskFindings } from './rules';
import { unreadableBrief } from './rules/side-files';
import { submoduleScope } from './scope';
import { readSetAside } from './set-aside';
import { STATUSES } from './statuses';
import type { ManifestTask } from './task';
import { TaskList } from './task-list';

const CAPABILITIES: Capabilities = {
  leases: true,
  labels: true,
  phases: false,
  priorities: true,
  evidence: true,
  idPrefixes: true,
  copyPerWorktree: false,
  namedLanes: false,
  opaqueIds: false,
  opaqueFiles: false,
};

export class ManifestBoard implements Board {
  readonly name: string;
  readonly layout: Layout;
  readonly overlay: Overlay;
  readonly document: ManifestDocument;
  /** The file's sections with any legacy tasks among them, in order. */
  readonly blocks: readonly Section[];
  readonly tasks: readonly ManifestTask[];
  readonly byId: Roster<ManifestTask>;
  readonly repeatedIds: ReadonlySet<string>;
  readonly statuses = STATUSES;
  readonly capabilities = CAPABILITIES;
  readonly fields = FIELDS;
  readonly scope: Scope | undefined;
  readonly loadError: BoardError | undefined;
  readonly writeError: BoardError | undefined;
  /** Files beside the manifest that could not be read, or the manifest itself. */
  readonly unreadable: Finding[] = [];
  readonly findings = lazy((): readonly Finding[] => (this.loadError ? this.unreadable : findingsOf(this)));
  readonly archive = lazy(() => readDocument(this.host.files, this.layout.archive, this.unreadable));
  /** The path of each brief, by its task's id. */
  readonly briefs = lazy(() => listBriefs(this.host.files, this.layout));
  readonly journalById = lazy(() => groupBy(journalLines(this.host.files, this.layout), ({ id }) => id));
  readonly setAside = lazy(() => readSetAside(this.host.files, this.layout));

  private readonly list: TaskList;
  private readonly minted = new Set<string>();

  constructor(
    readonly location: BoardLocation,
    readonly host: Host,
    earlier?: ManifestBoard,
  ) {
    this.name = basename(location.root);
    this.layout = layoutOf(location);
    // Writers change the manifest before the flips, so reading in the opposite order never misses a change.
    this.overlay = readOverlay(host.files, this.layout);
    this.document = readDocument(host.files, location.path, this.unreadable);
    const [fatal] = this.unreadable;
    this.loadError = fatal && conflict(`${fatal.file}: ${fatal.message}.`, { file: fatal.file });
    const version = this.document.version?.number ?? 1;
    if (version > FORMAT_VERSION) {
      this.writeError = usage(
        `${location.path} is in board format ${version}, and Plainboard writes format ${FORMAT_VERSION}. Update Plainboard.`,
      );
    }
    this.list = new TaskList(this.document, this.overlay, this.archive, host, earlier?.list);
    ({ blocks: this.blocks, live: this.tasks, byId: this.byId } = this.list);
    this.repeatedIds = this.byId.repeatedIds();
    this.scope = submoduleScope(location.root, host);
  }

  afterChanges(_paths: readonly string[], host: Host): ManifestBoard {
    return new ManifestBoard(this.location, host, this);
  }

  find(id: string): ManifestTask | undefined {
    return this.byId.get(id);
  }

  findArchived(id: string): ManifestTask | undefined {
    return this.list.findArchived(id);
  }

  resolve(ref: string): Task | undefined {
    return this.find(ref) ?? this.findArchived(ref);
  }

  dependants(task: Task): readonly Task[] {
    return this.byId.thatMayName(task.id).filter(dependsOn(task));
  }

  readonly shelved = (): readonly ManifestTask[] => this.list.archived();

  hiddenTasks(): readonly Finding[] {
    return hiddenTaskFindings(this);
  }

  findingsWithin({ id }: Task): readonly Finding[] {
    return unreadableBrief(this, id);
  }

  owns(file: string): boolean {
    const { manifest, archive, briefs, archivedBriefs, flips, statusLog } = this.layout;
    const folder = dirname(file);
    const isBrief = (folder === briefs || folder === archivedBriefs) && file.endsWith('.md');
    return file === manifest || file === archive || isBrief || folder === flips || file.startsWith(statusLog);
  }

  body({ block }: ManifestTask): string {
    return proseOf(block);
  }

  searchText(task: ManifestTask): string {
    const words = ['do', 'done-when', 'why', 'blocker', 'reason', 'evidence'].map((name) =>
      task.block.value(name),
    );
    return [...words, proseOf(task.block), this.brief(task)?.text].join('\n');
  }

  brief({ id }: Pick<Task, 'id'>): Brief | undefined {
    const path = this.briefs().get(id);
    const brief = path === undefined ? undefined : orRefusal(() => this.host.files.read(path));
    return !brief || brief instanceof BoardError ? undefined : { file: brief.path, text: brief.text };
  }

  annotations(file: string): readonly Annotation[] {
    return file === this.location.path ? annotationsOf(this) : [];
  }

  sections(): readonly ListSection[] {
    return sectionsOf(this);
  }

  editWarning(file: string): string | undefined {
    return file === this.layout.archive
      ? 'The archive is append-only. A block taken out of it no longer satisfies the tasks that depend on it.'
      : undefined;
  }

  ownFields(task: ManifestTask): Record<string, unknown> {
    return ownFieldsOf(this, task);
  }

  facts(task: ManifestTask): TaskFacts {
    return factsOf(this.host, task);
  }

  history(task: ManifestTask): readonly HistoryEntry[] {
    return historyOf(this, task);
  }

  syntax(task: ManifestTask): readonly TaskSyntax[] {
    return syntaxOf(this, task);
  }

  transitionError({ id, status: from }: Task, to: string): BoardError | undefined {
    if (from !== 'forbidden' || to === 'todo' || to === 'forbidden') return undefined;
    return conflict(`${id} is forbidden. If that was a mistake, return it to todo first.`, {
      from,
      to,
      allowed: ['todo'],
    });
  }

  snippet(file: string): string | undefined {
    return file === this.location.path ? taskSnippet(this) : undefined;
  }

  planner(actor: Actor): Planner {
    return new ManifestPlanner(this, actor);
  }

  /** The board as these changes would leave it, so that one plan can build on another. */
  after(changes: readonly Change[]): ManifestBoard {
    return changes.length === 0
      ? this
      : new ManifestBoard(this.location, hostAfter(this.host, changes), this);
  }

  /** Refuses a write that needs the whole archive when it cannot be read. */
  requireArchive(): ManifestDocument {
    const archive = this.archive();
    const [unreadable] = this.unreadable;
    if (unreadable) throw conflict(`${unreadable.file}: ${unreadable.message}.`, { file: unreadable.file });
    return archive;
  }

  /** Whether an id has ever been used: in the manifest, in the archive, or by a brief that outlived its block. */
  isTaken(id: string): boolean {
    return this.isRecorded(id) || this.briefs().has(id);
  }

  /** Whether a block or a flip has this id. */
  isRecorded(id: string): boolean {
    const isLive = this.byId.has(id) || this.document.byId().has(id) || this.overlay.byId.has(id);
    return isLive || this.archive().byId().has(id) || this.setAside().byId.has(id);
  }

  /** Never the same twice, so that several can go into one write. */
  freshId(): string {
    const id = mintId(
      () => this.host.random(),
      (candidate) => this.minted.has(candidate) || this.isTaken(candidate),
    );
    this.minted.add(id);
    return id;
  }
}
