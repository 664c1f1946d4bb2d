import { isWithin } from '../../core/files/paths';
import type { Actor, Board, BoardLocation, Capabilities, Planner } from '../../core/model/board';
import type { Attachment, Comment, Defect, Look, ShelvedLane } from '../../core/model/cards';
import { usage, type BoardError } from '../../core/model/errors';
import type { Annotation } from '../../core/model/extras';
import type { Finding } from '../../core/model/finding';
import type { Host } from '../../core/model/host';
import { lazy } from '../../core/model/lazy';
import type { FieldSpec, TaskSyntax } from '../../core/model/syntax';
import type { Dependency, HistoryEntry, Task, TaskFacts } from '../../core/model/task';
import { attachmentsOf } from './attachments';
import { cardOf, lanesOf, type Card, type Lane } from './cards';
import { annotationsOf, factsOf, historyOf, ownFieldsOf, syntaxOf } from './details';
import { cardFields } from './fields';
import { INDEX, isIdentity } from './layout';
import { KanbanPlanner } from './planner';
import { folderTitle, isDependency, namesBoard, parseLink, relationsOf, targetOf } from './relations';
import { findingsOf, findingsWithin, hiddenCards } from './rules';
import { defectsOf, loadErrorOf } from './rules/refusals';
import { commentsOf } from './thread';
import { readTree, titleOf, type Item, type Node, type Tree } from './tree';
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
};

/** The other boards that links may name. */
export type Neighbours = () => readonly KanbanBoard[];

export class KanbanBoard implements Board {
  readonly name: string;
  readonly tree: Tree;
  readonly statuses: readonly Lane[];
  readonly tasks: readonly Card[];
  readonly capabilities = CAPABILITIES;
  readonly fields: readonly FieldSpec[];
  readonly look: Look | undefined;
  readonly loadError: BoardError | undefined;
  readonly findings = lazy((): readonly Finding[] => findingsOf(this));
  readonly shelved = lazy((): readonly Card[] => {
    const items = this.tree.trash.flatMap((item) => (item.kind === 'lane' ? item.cards : item));
    return this.loadError ? [] : items.map((item) => cardOf(item, undefined, 0));
  });
  private readonly live = lazy(() => new Map(this.tasks.map((card) => [card.id, card])));
  private readonly trashed = lazy(() => new Map(this.shelved().map((card) => [card.id, card])));

  /** Without `neighbours`, the board is itself only a neighbour, and its dependencies are left unread. */
  constructor(
    readonly location: BoardLocation,
    readonly host: Host,
    private readonly neighbours?: Neighbours,
  ) {
    this.tree = readTree(location, host);
    const { root } = this.tree;
    this.name = root?.title ?? folderTitle(location.path);
    this.fields = cardFields(root);
    this.look = root?.look();
    this.loadError = loadErrorOf(this);
    const lanes = this.loadError ? [] : this.tree.lanes;
    const now = host.now();
    this.statuses = lanesOf(lanes, host);
    this.tasks = ([] as Card[]).concat(
      ...lanes.map(({ cards }, at) => cards.map((item) => cardOf(item, this.statuses[at], now))),
    );
    for (const card of neighbours ? this.tasks : []) {
      if (card.item.entries.length > 1) this.readDependencies(card);
    }
  }

  find(id: string): Card | undefined {
    return this.live().get(id.toLowerCase());
  }

  resolve(ref: string): Task | undefined {
    return this.dependency(ref).target;
  }

  /** What a link, or the id of a card here, stands for. A link into this board is known by the card's id. */
  dependency(ref: string): Dependency {
    const link = parseLink(ref);
    const home = !link
      ? this
      : namesBoard(link, this.location.path, this.tree.root)
        ? this
        : this.otherBoards().find(({ location, tree }) => namesBoard(link, location.path, tree.root));
    if (!home || home.loadError)
      return { ref, reason: 'unresolved-project', target: undefined, local: false };
    const target = link ? home.cardStarting(link.item) : this.cardWithId(ref);
    const reason = !target
      ? 'missing'
      : target.shelf
        ? 'archived'
        : target.state === 'done'
          ? null
          : 'not-done';
    const isHere = home === this;
    return {
      ref: isHere ? (target?.id ?? link?.item ?? ref) : ref,
      reason,
      target,
      local: isHere && !!target?.lane,
    };
  }

  /** A card's `depends-on` relations, each with what it names. */
  dependencyRelations({ item }: Card): { relation: Node; dependency: Dependency }[] {
    return relationsOf(this.host.files, item)
      .filter(isDependency)
      .map((relation) => ({ relation, dependency: this.dependency(targetOf(relation)) }));
  }

  /** The lane with this name or id. Case counts only where two lanes differ in nothing else. */
  lane(name: string): Item {
    const typed = name.trim().toLowerCase();
    const starting = this.statuses.filter(({ id }) => typed.length >= 8 && id.startsWith(typed));
    const lane =
      this.statuses.find((known) => known.name === name) ??
      this.statuses.find((known) => known.name.toLowerCase() === typed) ??
      (starting.length === 1 ? starting[0] : undefined);
    const item = lane && this.tree.byId.get(lane.id);
    if (item) return item;
    const lanes = this.statuses.map((known) => known.name);
    throw usage(`There is no lane "${name}" on this board. Its lanes are: ${lanes.join(', ') || 'none'}.`, {
      lanes,
    });
  }

  otherBoards(): readonly KanbanBoard[] {
    return this.neighbours?.() ?? [];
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
        removed: lane.index.stamp('modified').at,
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
    return [this.body(card), ...this.comments(card).map(({ text }) => text)].join('\n');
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

  annotations(file: string): readonly Annotation[] {
    return annotationsOf(this, file);
  }

  transitionError(): undefined {
    return undefined;
  }

  planner(actor: Actor): Planner {
    return new KanbanPlanner(this, this.writer(actor));
  }

  private cardWithId(id: string): Card | undefined {
    return this.find(id) ?? this.trashed().get(id.toLowerCase());
  }

  private cardStarting(prefix: string): Card | undefined {
    if (isIdentity(prefix)) return this.cardWithId(prefix);
    const ids = this.sortedIds();
    let low = 0;
    for (let high = ids.length; low < high;) {
      const middle = (low + high) >> 1;
      if ((ids[middle] ?? '') < prefix) low = middle + 1;
      else high = middle;
    }
    const [id, other] = ids.slice(low, low + 2).filter((known) => known.startsWith(prefix));
    return id === undefined || other !== undefined ? undefined : this.cardWithId(id);
  }

  private readonly sortedIds = lazy(() => [...this.tree.byId.keys()].sort());

  private readDependencies(card: Card): void {
    const found = this.dependencyRelations(card);
    if (found.length === 0) return;
    card.dependencies = [...new Map(found.map(({ dependency }) => [dependency.ref, dependency])).values()];
    const isOpen = card.state === 'ready' || card.state === null;
    if (isOpen && card.dependencies.some(({ reason }) => reason !== null)) card.state = 'blocked';
  }
}
