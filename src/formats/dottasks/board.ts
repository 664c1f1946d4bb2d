import { basename, dirname } from 'node:path';
import { dependsOn } from '../../core/graph/readiness';
import type {
  Actor,
  Board,
  BoardLocation,
  Capabilities,
  Planner,
  Scope,
  Status,
} from '../../core/model/board';
import { usage, type BoardError } from '../../core/model/errors';
import type { Finding } from '../../core/model/finding';
import type { Host } from '../../core/model/host';
import { lazy } from '../../core/model/lazy';
import type { FieldSpec, TaskSyntax } from '../../core/model/syntax';
import type { HistoryEntry, Task, TaskFacts } from '../../core/model/task';
import { spanAt } from '../../core/text/edits';
import { trimBlankLines, wholeLines } from '../../core/text/lines';
import { parseTime, utcSeconds } from '../../core/text/time';
import { slugOf } from '../../core/text/words';
import { keySpan, valueSpan } from '../../core/text/yaml/mapping';
import { canonicalFile } from './canonical';
import { transitionError } from './config';
import { FIELD_SPECS } from './fields';
import { configPath, indexPath } from './layout';
import { DotPlanner } from './planner';
import { newFields, scaffold } from './plans/new-task';
import { Resolver } from './references';
import { findingsOf, hiddenTaskFindings } from './rules';
import { staleIndex } from './rules/stale-index';
import { dependencySpan, fieldSpan, unquoted } from './task-file';
import { stateOfStatus, type DotTask, type Follow } from './task';
import { readTree, stemOf, treeAfterChanges, treeAfterEdits, type Tree } from './tree';

const CAPABILITIES: Capabilities = {
  leases: false,
  labels: false,
  phases: true,
  priorities: false,
  evidence: false,
  idPrefixes: false,
  copyPerWorktree: true,
  namedLanes: false,
  opaqueIds: false,
  opaqueFiles: false,
};

export class DotBoard implements Board {
  readonly name: string;
  readonly tree: Tree;
  readonly tasks: readonly DotTask[];
  readonly repeatedIds: ReadonlySet<string>;
  readonly statuses: readonly Status[];
  readonly capabilities = CAPABILITIES;
  readonly fields: readonly FieldSpec[];
  readonly scope: Scope | undefined;
  readonly loadError: BoardError | undefined;
  readonly resolver: Resolver;
  readonly generated: Required<Board>['generated'];
  readonly findings = lazy((): readonly Finding[] =>
    this.generated.otherFindings().concat(this.loadError ? [] : staleIndex(this)),
  );

  constructor(
    readonly location: BoardLocation,
    readonly host: Host,
    /** An earlier reading, and the only files that have changed since. */
    earlier?: { readonly tree: Tree; readonly files: readonly string[] },
  ) {
    this.name = basename(location.root);
    const follow: Follow = (ref) => this.resolver.dependency(ref);
    this.tree = earlier
      ? (treeAfterEdits(earlier.tree, host.files, earlier.files, follow) ??
        treeAfterChanges(earlier.tree, host.files, earlier.files, follow))
      : readTree(location.path, host.files, follow);
    const { config, live, fatal, folders } = this.tree;
    const { activePhase } = config;
    this.tasks = live.tasks;
    this.repeatedIds = live.repeatedIds;
    this.statuses = config.statuses.map((name) => ({ name, state: stateOfStatus(config, name) }));
    const phases = folders.map(({ name }) => name);
    this.fields = FIELD_SPECS.map((field) => (field.name === 'phase' ? { ...field, values: phases } : field));
    this.scope = activePhase
      ? { name: activePhase, includes: ({ phase }) => phase === activePhase }
      : undefined;
    this.loadError = fatal[0] && usage(`${fatal[0].file}: ${fatal[0].message}.`, { file: fatal[0].file });
    this.resolver = new Resolver(this.tree, host.files);
    const otherFindings = lazy(() => (this.loadError ? fatal : findingsOf(this)));
    this.generated = { file: indexPath(location.path), otherFindings };
  }

  afterChanges(files: readonly string[], host: Host): DotBoard | undefined {
    return this.loadError ? undefined : new DotBoard(this.location, host, { tree: this.tree, files });
  }

  find(id: string): DotTask | undefined {
    return this.tree.live.find(id);
  }

  resolve(ref: string): Task | undefined {
    return this.resolver.dependency(ref).target;
  }

  dependants(task: Task): DotTask[] {
    return this.tree.live.byId.thatMayName(task.id).filter(dependsOn(task));
  }

  shelved(): readonly DotTask[] {
    return this.tree.archive().tasks;
  }

  hiddenTasks(): readonly Finding[] {
    return hiddenTaskFindings(this, this.tree.live);
  }

  owns(file: string): boolean {
    const { path } = this.location;
    if (file === configPath(path) || file === indexPath(path)) return true;
    const folder = basename(dirname(file));
    return (
      file.endsWith('.md') &&
      dirname(dirname(file)) === path &&
      (folder === '.archive' || !folder.startsWith('.'))
    );
  }

  /** Without the title's own line, when the body opens with it. */
  body({ source }: DotTask): string {
    const { text, title, titleStart, frontmatter } = source;
    const bodyStart = frontmatter?.bodyStart ?? 0;
    const heading = wholeLines(text, spanAt(titleStart, title ?? ''));
    const opensWithTitle = title !== undefined && text.slice(bodyStart, heading.start).trim() === '';
    return trimBlankLines(text.slice(opensWithTitle ? heading.end : bodyStart));
  }

  ownFields({ fields, phase }: DotTask): Record<string, unknown> {
    const { depends_on, created, updated, claimed_by, claimed_at } = fields;
    return { phase, depends_on, created, updated, claimed_by, claimed_at };
  }

  facts({ fields, state }: DotTask): TaskFacts {
    const updated = parseTime(fields.updated);
    // The format keeps no time of finishing. A done task's last change is the nearest thing.
    return { created: parseTime(fields.created), updated, finished: state === 'done' ? updated : undefined };
  }

  history(task: DotTask): readonly HistoryEntry[] {
    const { created, updated } = this.facts(task);
    const claimed = task.claim?.since;
    const entries = [
      { at: created, text: 'created' },
      { at: claimed, by: task.claim?.by, text: 'claimed' },
      { at: updated === created || updated === claimed ? undefined : updated, text: 'last updated' },
    ];
    return entries.flatMap(({ at, ...entry }) => (at === undefined ? [] : { at, ...entry }));
  }

  syntax({ source, fields, file, span }: DotTask): readonly TaskSyntax[] {
    const { text, mapping, frontmatter, title, titleStart } = source;
    return [
      {
        file,
        span,
        id: unquoted(text, fieldSpan(source, 'id')),
        status: unquoted(text, fieldSpan(source, 'status')),
        title: title === undefined ? undefined : spanAt(titleStart, title),
        fields: mapping.entries.map((entry) => ({
          name: entry.key,
          nameSpan: keySpan(entry),
          valueSpan: valueSpan(entry),
        })),
        fieldRegion: frontmatter?.yaml,
        references: fields.depends_on.map((ref, index) => ({
          ref,
          span: unquoted(text, dependencySpan(source, index)),
          role: 'dependency',
        })),
        prose: [{ start: frontmatter?.bodyStart ?? 0, end: text.length }],
      },
    ];
  }

  filesOf({ file }: Task): readonly string[] {
    return [file];
  }

  transitionError(task: Task, status: string): BoardError | undefined {
    return transitionError(this.tree.config, task.id, task.status, status);
  }

  snippet(file: string): string | undefined {
    if (this.tasks.some((task) => task.file === file) || dirname(file) === this.location.path)
      return undefined;
    const { ready } = this.tree.config.roles;
    const fields = newFields(
      slugOf(stemOf(file)) || 'task',
      basename(dirname(file)),
      ready,
      utcSeconds(this.host.now()),
    );
    return canonicalFile(fields, scaffold('\0'), '\n').replace(/[$\\]/g, '\\$&').replace('\0', '${1:Title}');
  }

  planner(actor: Actor): Planner {
    return new DotPlanner(this, actor);
  }
}
