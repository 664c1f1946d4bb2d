import { dependantsOfOne } from '../../core/graph/readiness';
import { trimmed } from '../../core/model/lists';
import type { KanbanBoard } from './board';
import type { Card } from './cards';

interface Edges {
  /** By a card's place, the ids that it depends on. */
  readonly from: readonly (readonly string[])[];
  /** By an id, the places of the cards that depend on it. */
  readonly to: ReadonlyMap<string, readonly number[]>;
}

/** Who depends on whom. It holds ids and places, not cards, so it outlasts an edit that changes no relation. */
export class Dependants {
  private edges: Edges | undefined;
  private readonly unchecked: Set<string>;

  constructor(
    private readonly board: KanbanBoard,
    earlier?: Dependants,
    edited: readonly string[] = [],
  ) {
    this.edges = earlier?.edges;
    this.unchecked = new Set([...(earlier?.unchecked ?? []), ...edited]);
  }

  of(card: Card): readonly Card[] {
    const { board } = this;
    if (board.findAnywhere(card.id) !== card) return dependantsOfOne(board, card) as Card[];
    return (this.current().to.get(card.id) ?? []).map((place) => board.tasks[place] as Card);
  }

  private current(): Edges {
    for (const id of this.unchecked) {
      const card = this.board.find(id);
      if (!card || this.edges?.from[card.item.position]?.join() !== this.targetsOf(card).join())
        this.edges = undefined;
    }
    this.unchecked.clear();
    return (this.edges ??= this.collect());
  }

  private collect(): Edges {
    const from = this.board.tasks.map((card) => this.targetsOf(card));
    const to = new Map<string, number[]>();
    from.forEach((ids, place) => {
      for (const id of ids) if (!to.get(id)?.push(place)) to.set(id, [place]);
    });
    return { from, to };
  }

  /** Those on this board or in its trash. */
  private targetsOf({ dependencies }: Card): readonly string[] {
    return trimmed(dependencies.filter(({ ref, target }) => target?.id === ref).map(({ ref }) => ref));
  }
}
