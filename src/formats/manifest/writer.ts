import type { Actor } from '../../core/model/board';
import type { Change } from '../../core/model/change';
import { lazy } from '../../core/model/lazy';
import type { ManifestBoard } from './board';
import { Editor } from './editor';
import { agentTag } from './holders';
import { eventStamper, journalChanges, type JournalEvent, type NewEvent } from './journal';
import { flipWriter, type FlipWriter } from './overlay';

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
    return { ...this.stamper()(fields), by: this.agent };
  }

  journal(events: readonly NewEvent[]): Change[] {
    return journalChanges(
      this.board.layout,
      events.map((event) => this.event(event)),
    );
  }

  journalNotes(notes: readonly { readonly id: string; readonly title: string }[]): Change[] {
    return this.journal(notes.map((note) => ({ kind: 'note', ...note })));
  }
}
