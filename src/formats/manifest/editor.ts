import { joinPlans, type Change, type Plan } from '../../core/model/change';
import { conflict, notFound } from '../../core/model/errors';
import { lazy } from '../../core/model/lazy';
import { insert, type TextEdit } from '../../core/text/edits';
import { blankLineAfter } from '../../core/text/lines';
import { fieldEdits, inFile } from './block-edits';
import type { ManifestBoard } from './board';
import { conversionOf } from './conversion';
import { refuseOpenFence, type Section } from './document';
import type { FieldUpdates } from './fields';
import type { ManifestTask } from './task';

/** The steps that every rewrite of a manifest is made of. */
export class Editor {
  /** The board that edits refer to: this one or, if it has legacy tasks, what it is converted to first. */
  readonly editable = lazy((): ManifestBoard => this.board.after(this.conversion().changes));
  private readonly conversion = lazy(() => conversionOf(this.board));

  constructor(readonly board: ManifestBoard) {}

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

  /** Adds blocks a blank line apart from their neighbours: by default, tasks before the first chore and chores last. */
  insertBlocks(blocks: readonly string[], kind: 'task' | 'chore' = 'task', before?: Section): TextEdit {
    const { document } = this.editable();
    const { text, eol, sections } = document;
    const next =
      before ?? (kind === 'task' ? sections.find(({ block }) => block.header?.kind === 'chore') : undefined);
    if (!next) refuseOpenFence(document, `a new ${kind} would land inside it`);
    const at = next?.start ?? text.length;
    return insert(
      at,
      blankLineAfter(text.slice(Math.max(0, at - 3), at), eol) + blocks.join(eol) + (next ? eol : ''),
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
}
