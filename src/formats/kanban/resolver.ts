import { lazy } from '../../core/model/lazy';
import { countLeading, trimmed } from '../../core/model/lists';
import type { Dependency } from '../../core/model/task';
import type { KanbanBoard } from './board';
import type { Card } from './cards';
import { isIdentity } from './layout';
import { namesBoard, parseLink, type Link } from './links';
import type { Node } from './node';
import { glanceAtRelations, isDependency, relationsOf, targetOf } from './relations';

const NO_DEPENDENCIES: readonly Dependency[] = [];

function reasonFor(target: Card | undefined): Dependency['reason'] {
  if (!target?.lane) return target ? 'archived' : 'missing';
  return target.lane.state === 'done' ? null : 'not-done';
}

/** Finds what a board's links name. */
export class Resolver {
  /** Such a link may stop naming its card when another is added. */
  hasMetShortLink = false;
  private readonly homes = new Map<string, KanbanBoard | undefined>();
  private readonly sortedIds = lazy(() => [...this.board.tree.byId.keys()].sort());

  constructor(private readonly board: KanbanBoard) {}

  /** Takes a link, or the id of a card here. A link into this board is known by the card's id. */
  dependency(ref: string, link: Link | undefined = parseLink(ref)): Dependency {
    const home = link ? this.homeOf(link.board) : this.board;
    if (!home || home.loadError)
      return { ref, reason: 'unresolved-project', target: undefined, local: false };
    const target = link ? home.resolver.cardStarting(link.item) : this.board.findAnywhere(ref.toLowerCase());
    const isHere = home === this.board;
    return {
      ref: isHere ? (target?.id ?? link?.item ?? ref) : ref,
      reason: reasonFor(target),
      target,
      local: isHere && target?.lane !== undefined,
    };
  }

  /** A card's `depends-on` relations, each with what it names. */
  relations({ item }: Card): { relation: Node; dependency: Dependency }[] {
    return relationsOf(this.board.host.files, item)
      .filter(isDependency)
      .map((relation) => ({
        relation,
        dependency: this.dependency(targetOf(relation), relation.index.target()),
      }));
  }

  readonly dependenciesOf = (card: Card): readonly Dependency[] => {
    const relations = glanceAtRelations(this.board.host.files, card.item);
    if (relations.length === 0) return NO_DEPENDENCIES;
    const dependencies: Dependency[] = [];
    for (const relation of relations) {
      if (isDependency(relation))
        dependencies.push(this.dependency(targetOf(relation), relation.index.target()));
    }
    if (dependencies.length < 2) return trimmed(dependencies);
    const refs = new Set<string>();
    return trimmed(dependencies.filter(({ ref }) => refs.size < refs.add(ref).size));
  };

  private homeOf(name: string): KanbanBoard | undefined {
    const known = this.homes.get(name);
    if (known || this.homes.has(name)) return known;
    const isNamed = ({ location, tree }: KanbanBoard): boolean => namesBoard(name, location.path, tree.root);
    const home = isNamed(this.board) ? this.board : this.board.otherBoards().find(isNamed);
    this.homes.set(name, home);
    return home;
  }

  private cardStarting(prefix: string): Card | undefined {
    const exact = this.board.findAnywhere(prefix);
    if (exact || isIdentity(prefix)) return exact;
    this.hasMetShortLink = true;
    const ids = this.sortedIds();
    const low = countLeading(ids, (id) => id < prefix);
    const [id, other] = ids.slice(low, low + 2).filter((known) => known.startsWith(prefix));
    return id === undefined || other !== undefined ? undefined : this.board.findAnywhere(id);
  }
}
