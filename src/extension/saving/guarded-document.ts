import { unwatchFile, watchFile } from 'node:fs';
import { basename } from 'node:path';
import { TextDocumentChangeReason, window } from 'vscode';
import type { TextDocument, TextDocumentChangeEvent, TextEdit } from 'vscode';
import type { Merged } from '../../agents/merge/merge';
import type { Client } from '../client';
import { inform, warn } from '../messages';
import { pathOf } from '../paths';
import { bufferText, changeBuffer, diskText, editsTo } from './buffers';
import { loadMerge } from './merge';
import { MovedFile, type Owner } from './moved-file';

const POLL_MS = 250;
/** A Save that the editor refuses never reports back. */
const MOST_VERSIONS = 8;
const CHANGES_SIZE = ' If Save then says that the file is newer, Overwrite keeps both.';

/** Someone else's write: the file before it and after it. */
interface Write {
  readonly base: string;
  readonly disk: string;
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
  /** A write handed to a Save that has not reached the buffer yet. The editor drops edits that come late. */
  private offered: (Write & { readonly merged: string }) | undefined;
  /** What the buffer has held since a Save began. One of these is what it writes. */
  private saving: string[] = [];
  private isWatching = false;
  private hasReported = false;
  private work: Promise<unknown> = Promise.resolve();
  private readonly path: string;
  private readonly memory: string;
  private readonly check = (): void => this.enqueue(() => this.catchUp());

  constructor(
    private readonly client: Client,
    private readonly document: TextDocument,
  ) {
    this.path = pathOf(document.uri);
    this.memory = `base ${this.path}`;
    const restored = client.context.workspaceState.get<string>(this.memory);
    this.base = (document.isDirty ? (restored ?? diskText(this.path)) : undefined) ?? bufferText(document);
    if (document.isDirty) this.watch();
  }

  changed({ reason, contentChanges }: TextDocumentChangeEvent): void {
    const { document, offered, saving } = this;
    if (reason === TextDocumentChangeReason.Undo && this.beforeMerges.at(-1)?.buffer === bufferText(document))
      this.rebase(this.beforeMerges.pop()?.base ?? this.base);
    if (offered && offered.merged === bufferText(document)) this.rebase(offered.disk);
    if (saving.length > 0 && contentChanges.length > 0 && saving.push(bufferText(document)) > MOST_VERSIONS)
      saving.shift();
    if (document.isDirty) return this.watch();
    // The flag is also off at the first keystroke, and at the end of a Save, which `saved` deals with.
    const endsSave = saving.length > 0 && contentChanges.length === 0;
    if (!endsSave && bufferText(document) === diskText(this.path)) this.settle();
  }

  /** The last chance, for a write that has not been noticed yet. It must not wait for the server. */
  async editsBeforeSave(): Promise<TextEdit[]> {
    const [buffer, disk, { base }] = [bufferText(this.document), diskText(this.path), this];
    const saving = (this.saving = [buffer]);
    if (disk === base || disk === null || this.owner === null || this.client.boards.size === 0) return [];
    if (disk === undefined) {
      this.enqueue(async () => {
        const moved = this.movedFile(base);
        await moved?.remade();
        await moved?.takeBack(saving);
      });
      return [];
    }
    const merged = (await loadMerge())(this.path, { base, buffer, disk });
    if (merged.text === buffer) return [];
    this.report(merged, disk);
    this.offered = { base, disk, merged: merged.text };
    return editsTo(this.document, merged.text);
  }

  saved(): void {
    const { document, offered } = this;
    const [buffer, disk] = [bufferText(document), diskText(this.path)];
    const written = [buffer, ...this.saving].find((text) => text === disk) ?? this.saving.at(-1) ?? buffer;
    const cameTooLate = written !== buffer && this.beforeMerges.some((before) => before.buffer === written);
    this.settle();
    this.base = written;
    if (written !== buffer) this.watch();
    if (offered || cameTooLate) this.enqueue(() => this.putBack(offered));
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
    this.offered = undefined;
  }

  private rebase(base: string): void {
    this.base = base;
    if (this.offered?.disk === base) this.offered = undefined;
    if (this.isWatching && this.owner) void this.client.context.workspaceState.update(this.memory, base);
  }

  private watch(): void {
    if (this.isWatching) return;
    this.isWatching = true;
    this.enqueue(async () => {
      this.moved = undefined;
      this.owner = await this.findOwner();
      if (!this.owner || !this.isWatching) return;
      this.rebase(this.base);
      watchFile(this.path, { interval: POLL_MS, persistent: false }, this.check);
      await this.catchUp();
    });
  }

  private enqueue(step: () => Promise<void>): void {
    this.work = this.work.then(step).catch((error: unknown) => console.error(error));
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

  /** False if the person typed in the meantime. */
  private async mergeIntoBuffer(write: Write): Promise<boolean> {
    const merge = await loadMerge();
    const buffer = bufferText(this.document);
    const merged = merge(this.path, { ...write, buffer });
    if (merged.text === buffer) return true;
    this.beforeMerges.push({ buffer, base: write.base });
    const isApplied = await changeBuffer(this.document, merged.text);
    if (isApplied) this.report(merged, write.disk);
    else this.beforeMerges.pop();
    return isApplied;
  }

  private async catchUp(): Promise<void> {
    while (this.isWatching && bufferText(this.document) !== this.base) {
      const [disk, { base }] = [diskText(this.path), this];
      if (disk === undefined) return this.movedFile(base)?.follow();
      // The editor's own Save may show on disk before it is reported.
      if (disk === null || disk === base || this.saving.includes(disk)) return;
      if (!(await this.mergeIntoBuffer({ base, disk }))) continue;
      if (this.base === base) this.rebase(disk);
      // A Save that ended in the meantime wrote the text from before this merge.
      else if (this.base !== disk && this.base !== bufferText(this.document)) await this.document.save();
    }
  }

  /** Writes again what a Save has just overwritten. Without `write`, the buffer already holds it. */
  private async putBack(write: Write | undefined): Promise<void> {
    while (write && !(await this.mergeIntoBuffer(write))) if (this.document.isClosed) return;
    await this.document.save();
  }

  private report({ conflicts }: Merged, disk: string): void {
    const name = basename(this.path);
    const advice = Buffer.byteLength(disk) === Buffer.byteLength(this.base) ? '' : CHANGES_SIZE;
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
