import { unwatchFile, watchFile } from 'node:fs';
import { basename } from 'node:path';
import { TextDocumentChangeReason, window } from 'vscode';
import type { TextDocument, TextDocumentChangeEvent } from 'vscode';
import type { Merged } from '../../agents/merge/merge';
import type { Client } from '../client';
import { inform, warn } from '../messages';
import { pathOf } from '../paths';
import { bufferText, changeBuffer, diskText } from './buffers';
import { loadMerge } from './merge';
import { MovedFile, type Owner } from './moved-file';

const POLL_MS = 200;
const SETTLE_MS = 100;
/** A Save that the editor refuses never reports back. */
const MOST_VERSIONS = 8;
const CHANGES_SIZE = ' If Save then says that the file is newer, Overwrite keeps both.';

/** Someone else's write: the file before it and after it. */
interface Write {
  readonly base: string;
  readonly disk: string;
  /** How many Saves had ended when it was seen. */
  readonly saves: number;
}

/** Keeps one document's unsaved edits on top of whatever its file now holds. */
export class GuardedDocument {
  /** The text on disk that the buffer's edits are relative to. */
  private base: string;
  /** The base to go back to when an undo brings back the text from before a merge. */
  private readonly beforeMerges: { readonly buffer: string; readonly base: string }[] = [];
  /** Null once the file is known to be part of no board. */
  private owner: Owner | null | undefined;
  private moved: MovedFile | undefined;
  /** What the buffer has held since a Save began. One of these is what it writes. */
  private saving: string[] = [];
  private saves = 0;
  private isWatching = false;
  private hasReported = false;
  private work: Promise<unknown> = Promise.resolve();
  private readonly path: string;
  private readonly memory: string;
  /** A writer that does not replace the file whole is given a moment to finish. */
  private readonly check = (): void => {
    const seen = diskText(this.path);
    setTimeout(() => void this.enqueue(() => diskText(this.path) === seen && this.catchUp()), SETTLE_MS);
  };

  constructor(
    private readonly client: Client,
    private readonly document: TextDocument,
  ) {
    this.path = pathOf(document.uri);
    this.memory = `base ${this.path}`;
    const restored = client.context.workspaceState.get<string>(this.memory);
    // Edits restored from a backup may arrive before the document counts as dirty.
    const hasEdits =
      document.isDirty || (restored !== undefined && bufferText(document) !== diskText(this.path));
    this.base = (hasEdits ? (restored ?? diskText(this.path)) : undefined) ?? bufferText(document);
    if (hasEdits) this.watch();
    else if (restored !== undefined) void client.context.workspaceState.update(this.memory, undefined);
  }

  changed({ reason, contentChanges }: TextDocumentChangeEvent): void {
    const { document, saving } = this;
    if (reason === TextDocumentChangeReason.Undo && this.beforeMerges.at(-1)?.buffer === bufferText(document))
      this.rebase(this.beforeMerges.pop()?.base ?? this.base);
    if (saving.length > 0 && contentChanges.length > 0 && saving.push(bufferText(document)) > MOST_VERSIONS)
      saving.shift();
    if (document.isDirty) return this.watch();
    // The flag is also off at the first keystroke, and at the end of a Save, which `saved` deals with.
    const endsSave = saving.length > 0 && contentChanges.length === 0;
    if (!endsSave && bufferText(document) === diskText(this.path)) this.settle();
  }

  /**
   * The last chance, for a write that has not been noticed yet. It edits the buffer itself, because the
   * editor applies edits that are returned to it even if the text has changed since.
   */
  async beforeSave(): Promise<void> {
    const [disk, { base, saves }] = [diskText(this.path), this];
    const saving = (this.saving = [bufferText(this.document)]);
    if (disk === base || disk === null || disk === '' || this.owner === null || this.client.boards.size === 0)
      return;
    if (disk !== undefined) {
      await this.enqueue(() => this.takeIn({ base, disk, saves }));
      if (this.saving === saving) this.saving = [bufferText(this.document)];
      return;
    }
    void this.enqueue(async () => {
      const moved = this.movedFile(base);
      await moved?.remade();
      await moved?.takeBack(saving);
    });
  }

  saved(): void {
    const [buffer, disk] = [bufferText(this.document), diskText(this.path)];
    const before = this.beforeMerges.map((merge) => merge.buffer);
    // If the file has changed again already, the oldest candidate is the safe one to merge from.
    const written =
      [buffer, ...this.saving, ...before].find((text) => text === disk) ?? this.saving[0] ?? buffer;
    this.saves++;
    this.settle();
    this.base = written;
    if (written === buffer) return;
    this.watch();
    if (before.includes(written)) void this.document.save();
  }

  /** The base is remembered while there are unsaved edits, because those outlive a reload of the window. */
  dispose(forget: boolean): void {
    unwatchFile(this.path, this.check);
    if (forget && this.isWatching) void this.client.context.workspaceState.update(this.memory, undefined);
    this.isWatching = false;
  }

  private settle(): void {
    this.dispose(true);
    this.base = bufferText(this.document);
    this.beforeMerges.length = 0;
    this.saving = [];
    this.hasReported = false;
  }

  private rebase(base: string): void {
    this.base = base;
    if (this.isWatching && this.owner) void this.client.context.workspaceState.update(this.memory, base);
  }

  private watch(): void {
    if (this.isWatching) return;
    this.isWatching = true;
    this.moved = undefined;
    void this.findOwner().then((owner) => {
      this.owner = owner;
      if (!owner || !this.isWatching) return;
      this.rebase(this.base);
      unwatchFile(this.path, this.check);
      watchFile(this.path, { interval: POLL_MS, persistent: false }, this.check);
      this.check();
    });
  }

  /** One step at a time, and none that waits for the server while the file is there: a Save waits for them. */
  private enqueue(step: () => unknown): Promise<unknown> {
    return (this.work = this.work.then(step).catch((error: unknown) => console.error(error)));
  }

  private async findOwner(): Promise<Owner | null> {
    const { client, path } = this;
    await client.ready();
    const board = client.boards.size > 0 ? await client.request('plainboard/boardOf', { file: path }) : null;
    if (board === null) return this.owner ?? null;
    const [task, another] = client.boards.get(board)?.tasks.filter(({ file }) => file === path) ?? [];
    return { board, task: another ? undefined : (task ?? this.owner?.task) };
  }

  private movedFile(base: string): MovedFile | undefined {
    const { client, document, path, owner } = this;
    return (this.moved ??= owner ? new MovedFile(client, document, path, owner, base) : undefined);
  }

  private async takeIn({ base: seenBase, disk, saves }: Write): Promise<void> {
    const { document } = this;
    const merge = await loadMerge();
    const base = this.saves === saves ? this.base : seenBase;
    for (let isApplied = false; !isApplied && !document.isClosed;) {
      const buffer = bufferText(document);
      const merged = merge(this.path, { base, buffer, disk });
      if (merged.text === buffer) break;
      this.beforeMerges.push({ buffer, base });
      isApplied = await changeBuffer(document, merged.text);
      if (isApplied) this.report(merged, base, disk);
      else this.beforeMerges.pop();
    }
    if (this.saves === saves) this.rebase(disk);
    // A Save that would wait no longer has overwritten the write, which the buffer now holds.
    else if (bufferText(document) !== this.base) void document.save();
  }

  private async catchUp(): Promise<void> {
    if (!this.isWatching || bufferText(this.document) === this.base) return;
    const [disk, { base, saves }] = [diskText(this.path), this];
    if (disk === undefined) return this.movedFile(base)?.follow();
    // The editor's own Save shows on disk, at first in part, before it is reported.
    if (disk && disk !== base && !this.saving.some((text) => text.startsWith(disk)))
      await this.takeIn({ base, disk, saves });
  }

  private report({ conflicts }: Merged, base: string, disk: string): void {
    const name = basename(this.path);
    const advice = Buffer.byteLength(disk) === Buffer.byteLength(base) ? '' : CHANGES_SIZE;
    if (conflicts > 0)
      void warn(
        `${name} changed on disk in lines that you are editing. Both versions are in the editor, between conflict markers.${advice}`,
      );
    else if (advice && !this.hasReported)
      void inform(`${name} changed on disk. The change is merged with your unsaved edits.${advice}`);
    else window.setStatusBarMessage('$(git-merge) Merged a change on disk with your unsaved edits', 5000);
    this.hasReported ||= advice !== '';
  }
}
