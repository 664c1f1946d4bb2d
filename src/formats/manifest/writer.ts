import type { Actor } from '../../core/model/board';
import { joinPlans, type Change, type Plan } from '../../core/model/change';
import { conflict, notFound } from '../../core/model/errors';
import { lazy } from '../../core/model/lazy';
import { insert, type TextEdit } from '../../core/text/edits';
import { blankLineAfter, LineIndex } from '../../core/text/lines';
import { zonedSeconds } from '../../core/text/time';
import { fieldEdits, inFile } from './block-edits';
import type { ManifestBoard } from './board';
import { conversionOf } from './conversion';
import type { FieldUpdates } from './fields';
import { agentTag } from './holders';
import { journalChanges } from './journal';
import { flipWriter, type FlipWriter } from './overlay';
import type { ManifestTask } from './task';

/** The steps that every write to a manifest is made of. */
export class Writer {
  readonly flip: FlipWriter;
  readonly agent: string;
  /** The board that edits refer to: this one or, if it has legacy tasks, what it is converted to first. */
  readonly editable = lazy((): ManifestBoard => this.board.after(this.conversion().changes));
  private readonly conversion = lazy(() => conversionOf(this.board));

  constructor(
    readonly board: ManifestBoard,
    actor: Actor,
  ) {
    this.agent = agentTag(actor, board.host);
    this.flip = flipWriter(board.host, board.layout, board.overlay, this.agent);
  }

  /** Refuses an id that several blocks have, since a write could not say which of them it means. */
  requireUnique(id: string): void {
    if (!this.board.repeatedIds.has(id)) return;
    const lines = this.board.tasks.filter((task) => task.id === id).map(({ line }) => line);
    throw conflict(
      `Several blocks of ${this.board.location.path} have the id ${id} (lines ${lines.join(', ')}). Change one first.`,
    );
  }

  /** A task's block, as edits must refer to it. */
  blockOf(id: string): ManifestTask {
    this.requireUnique(id);
    const task = this.editable().find(id);
    if (!task) throw notFound(`There is no task "${id}".`, { id });
    return task;
  }

  setFields(id: string, updates: FieldUpdates): TextEdit[] {
    const { section, block } = this.blockOf(id);
    return inFile(section, fieldEdits(block, updates, this.board.document.eol));
  }

  /** Adds blocks before the first chore, or else last, a blank line apart from their neighbours. */
  insertBlocks(blocks: readonly string[]): TextEdit {
    const { text, eol, sections, unclosedFence, path } = this.editable().document;
    const chore = sections.find(({ block }) => block.header?.kind === 'chore');
    if (!chore && unclosedFence) {
      const line = new LineIndex(text).position(unclosedFence.start).line + 1;
      throw conflict(
        `${path}:${line}: this code fence is never closed, so a new task would land inside it. Close it first.`,
      );
    }
    const at = chore?.start ?? text.length;
    return insert(
      at,
      blankLineAfter(text.slice(Math.max(0, at - 3), at), eol) + blocks.join(eol) + (chore ? eol : ''),
    );
  }

  /** One rewrite of the manifest under its lock, with the steps that must come before and after it. */
  rewrite(
    edits: readonly TextEdit[],
    { before = [], after = [] }: { before?: readonly Change[]; after?: readonly Change[] } = {},
  ): Plan {
    const { layout } = this.board;
    const edit: Change[] = edits.length === 0 ? [] : [{ kind: 'edit', file: layout.manifest, edits }];
    const conversion = edits.length === 0 ? [] : [this.conversion()];
    return joinPlans([
      { changes: before },
      ...conversion,
      { changes: [...edit, ...after], locks: [layout.lock] },
    ]);
  }

  journalNotes(notes: readonly { readonly id: string; readonly title: string }[]): Change[] {
    const { host, layout } = this.board;
    const now = host.now();
    const ts = zonedSeconds(now, host.utcOffset(now));
    return journalChanges(
      layout,
      notes.map((note) => ({ ts, kind: 'note', ...note, by: this.agent })),
    );
  }
}
