import { isWithin } from '../../core/files/paths';
import type { Actor, Board, BoardLocation, Capabilities, Planner } from '../../core/model/board';
import type { Attachment, Comment, Defect, Look, ShelvedLane } from '../../core/model/cards';
import { usage, type BoardError } from '../../core/model/errors';
import type { Annotation } from '../../core/model/extras';
import type { Finding } from '../../core/model/finding';
import type { Host } from '../../core/model/host';
import { lazy } from '../../core/model/lazy';
import type { FieldSpec, TaskSyntax } from '../../core/model/syntax';
import type { HistoryEntry, Task, TaskFacts } from '../../core/model/task';
import { matchLane } from '../../operations/lookup';
import { attachmentsOf } from './attachments';
import { Card, lanesOf, type Lane } from './cards';
import { Dependants } from './dependants';
import { annotationsOf, factsOf, historyOf, ownFieldsOf, snippetFor, syntaxOf } from './details';
import { cardFields } from './fields';
import { INDEX, isIdentity } from './layout';
import { folderTitle } from './links';
import { KanbanPlanner } from './planner';
import { isDependency, mayRelate, mentionOf, relationsOf } from './relations';
import { Resolver } from './resolver';
import { Checks, findingsWithin, hiddenCards } from './rules';
import { defectsOf, loadErrorOf } from './rules/refusals';
import { commentBodies, commentsOf } from './thread';
import { titleOf } from './node';
import type { Item, Tree } from './tree';
import { updateTree, type Edits } from './tree-update';
import { owner, Writer } from './writer';

const CAPABILITIES: Capabilities = {
  leases: true,
  labels: true,
  phases: false,
  priorities: true,
  evidence: false,
  idPrefixes: true,
  copyPerWorktree: true,
  namedLanes: true,
  opaqueIds: true,
  opaqueFiles: false,
  shelf: 'trash',
};

/** The tree, and what a reading takes over from an earlier one. */
interface Parts {
  readonly tree: Tree;
  readonly checks?: Checks;
  readonly dependants?: Dependants;
  readonly edits?: Edits;
  readonly otherBoards?: KanbanBoard['otherBoards'];
}

export class KanbanBoard implements Board {
  readonly name: string;
  readonly tree: Tree;
  readonly statuses: readonly Lane[];
  readonly tasks: readonly Card[];
  readonly capabilities = CAPABILITIES;
  readonly fields: readonly FieldSpec[];
  readonly look: Look | undefined;
  readonly loadError: BoardError | undefined;
  readonly findings = lazy((): readonly Finding[] => this.checks.findings());
  private readonly checks: Checks;
  private readonly edges: Dependants;
  readonly shelved = lazy((): readonly Card[] => {
    const items = this.tree.trash.flatMap((item) => (item.kind === 'lane' ? item.cards : item));
    return this.loadError ? [] : items.map((item) => this.inTrash(item));
  });
  private readonly trashed = new Map<Item, Card>();
  readonly resolver = new Resolver(this);
  /** The other boards that links may name. */
  readonly otherBoards: () => readonly KanbanBoard[];

  constructor(
    readonly location: BoardLocation,
    readonly host: Host,
    private readonly neighbours: (location: BoardLocation, host: Host) => readonly KanbanBoard[],
    { tree, checks, dependants, edits, otherBoards }: Parts,
  ) {
    this.otherBoards = otherBoards ?? lazy(neighbours.bind(undefined, location, host));
    this.tree = tree;
    this.checks = new Checks(this, checks, edits);
    this.edges = new Dependants(this, dependants, edits?.ids);
    const { root } = this.tree;
    this.name = root?.title ?? folderTitle(location.path);
    this.fields = cardFields(root);
    this.look = root?.look();
    this.loadError = loadErrorOf(this);
    const lanes = this.loadError ? [] : this.tree.lanes;
    const now = host.now();
    this.statuses = lanesOf(lanes, host);
    const tasks: Card[] = [];
    for (const [at, { cards }] of lanes.entries()) {
      for (const item of cards) {
        item.position = tasks.length;
        tasks.push(new Card(item, this.statuses[at], now, this.resolver.dependenciesOf));
      }
    }
    this.tasks = tasks;
  }

  /** While no card goes, the other cards' findings hold. */
  afterChanges(paths: readonly string[], host: Host): KanbanBoard | undefined {
    const { location, neighbours, checks } = this;
    const update = updateTree(this.tree, location.path, paths, host.files);
    if (!update) return undefined;
    const { tree, edits } = update;
    const otherBoards = host.files === this.host.files ? this.otherBoards : undefined;
    const dependants = edits?.hasMoves ? undefined : this.edges;
    const carried = edits && { checks, dependants, edits, otherBoards };
    return new KanbanBoard(location, host, neighbours, { tree, ...carried });
  }

  find(id: string): Card | undefined {
    const { byId } = this.tree;
    const position = (byId.get(id) ?? byId.get(id.toLowerCase()))?.position ?? -1;
    return position < 0 ? undefined : this.tasks[position];
  }

  /** A live or trashed card, by its id in lowercase. */
  findAnywhere(id: string): Card | undefined {
    const item = this.loadError ? undefined : this.tree.byId.get(id);
    if (item?.kind !== 'card') return undefined;
    return item.isTrashed ? this.inTrash(item) : this.tasks[item.position];
  }

  resolve(ref: string): Task | undefined {
    return this.resolver.dependency(ref).target;
  }

  dependants(card: Card): readonly Card[] {
    return this.edges.of(card);
  }

  possibleDependants({ id }: Card): readonly Card[] {
    const mention = mentionOf(id);
    return this.tasks.filter(({ item }) => mayRelate(this.host.files, item, mention));
  }

  lane(name: string): Item {
    const lane = matchLane(this.statuses, name);
    const item = lane && this.tree.byId.get(lane.id);
    if (item) return item;
    const lanes = this.statuses.map((known) => known.name);
    throw usage(`There is no lane "${name}" on this board. Its lanes are: ${lanes.join(', ') || 'none'}.`, {
      lanes,
    });
  }

  writer(actor = owner(this.host)): Writer {
    return new Writer(this.host, actor, this.tree.root);
  }

  shelvedLanes(): readonly ShelvedLane[] {
    return this.tree.trash
      .filter(({ kind }) => kind === 'lane')
      .map((lane) => ({
        id: lane.id,
        title: titleOf(lane),
        tasks: lane.cards.map(({ id }) => id),
        removed: lane.index.time('modified'),
      }));
  }

  defects(): readonly Defect[] {
    return defectsOf(this);
  }

  hiddenTasks(): readonly Finding[] {
    return hiddenCards(this);
  }

  findingsWithin(card: Card): readonly Finding[] {
    return findingsWithin(this, card);
  }

  owns(file: string): boolean {
    const { path } = this.location;
    if (!isWithin(file, path)) return false;
    const steps = file.slice(path.length + 1).split(/[\\/]/);
    const isBoardFolder = (name: string): boolean =>
      isIdentity(name) || /^(?:\.trash|\.draft|comments|attachments|relations)$/.test(name);
    return steps.pop() === INDEX && steps.every(isBoardFolder);
  }

  body({ item }: Card): string {
    return item.index.body();
  }

  searchText(card: Card): string {
    return [this.body(card), ...commentBodies(this.host.files, card.item)].join('\n');
  }

  comments({ item }: Card): readonly Comment[] {
    return commentsOf(this.host.files, item);
  }

  attachments({ item }: Card): readonly Attachment[] {
    return attachmentsOf(this.host.files, item);
  }

  ownFields(card: Card): Record<string, unknown> {
    return ownFieldsOf(card);
  }

  facts(card: Card): TaskFacts {
    return factsOf(card, this.host);
  }

  history(card: Card): readonly HistoryEntry[] {
    return historyOf(card, this.comments(card));
  }

  syntax(card: Card): readonly TaskSyntax[] {
    return syntaxOf(this, card);
  }

  filesOf(card: Card): readonly string[] {
    const relations = relationsOf(this.host.files, card.item).filter(isDependency);
    return [card.file, ...relations.map(({ index }) => index.path)];
  }

  annotations(file: string): readonly Annotation[] {
    return annotationsOf(this, file);
  }

  snippet(file: string): string | undefined {
    return snippetFor(this, file);
  }

  transitionError(): undefined {
    return undefined;
  }

  planner(actor: Actor): Planner {
    return new KanbanPlanner(this, this.writer(actor));
  }

  private inTrash(item: Item): Card {
    const card = this.trashed.get(item) ?? new Card(item, undefined, 0, this.resolver.dependenciesOf);
    this.trashed.set(item, card);
    return card;
  }
}
