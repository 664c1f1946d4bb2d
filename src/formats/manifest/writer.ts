import type { Actor } from '../../core/model/board';
import { joinPlans, type Change, type Plan } from '../../core/model/change';
import { lazy } from '../../core/model/lazy';
import type { ManifestBoard } from './board';
import { Editor } from './editor';
import { agentTag } from './holders';
import { eventStamper, journalChanges, type JournalEvent, type NewEvent } from './journal';
import { flipWriter, type FlipWriter } from './overlay';

interface Note {
  readonly id: string;
  readonly title: string;
  readonly body?: string;
}

/** An editor with a name, which can therefore also flip and journal. */
export class Writer extends Editor {
  readonly flip: FlipWriter;
  readonly agent: string;
  private readonly stamper = lazy(() => eventStamper(this.board.host, this.board.layout));

  constructor(
    board: ManifestBoard,
    readonly actor: Actor,
  ) {
    super(board);
    this.agent = agentTag(actor, board.host);
    this.flip = flipWriter(board.host, board.layout, board.overlay, this.agent);
  }

  /** Stamps an event that is about to be journalled, so that readers cannot take it for a repeat of another. */
  event(fields: NewEvent): JournalEvent {
    const lastFlip = this.board.overlay.byId.get(fields.id ?? '')?.at(-1);
    return { ...this.stamper()(fields, lastFlip), by: this.agent };
  }

  journal(events: readonly NewEvent[]): Change[] {
    return journalChanges(
      this.board.layout,
      events.map((event) => this.event(event)),
    );
  }

  journalNotes(notes: readonly Note[]): Change[] {
    return this.journal(notes.map((note) => ({ kind: 'note', ...note })));
  }

  /** The plan, with notes that only the journal keeps. They go first: a second run may find nothing left to tell of. */
  announcing(notes: readonly Note[], plan: Plan): Plan {
    const first = this.journalNotes(notes).map((change) => ({ ...change, announces: true }));
    return plan.changes.length === 0 ? plan : joinPlans([{ changes: first }, plan]);
  }
}
