import { unwatchFile, watchFile } from 'node:fs';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { TextDocumentChangeReason, window } from 'vscode';
import type { TextDocument, TextDocumentChangeEvent, TextEdit } from 'vscode';
import type { Merged } from '../../agents/merge/merge';
import type { Client } from '../client';
import { inform, warn } from '../messages';
import { pathOf } from '../paths';
import { bufferText, changeBuffer, diskText, editsTo } from './buffers';
import { loadMerge } from './merge';
import { MovedFile, type Owner } from './moved-file';

/** The editor gives up on a Save's helper after a second and a half, and after a few times stops asking it. */
const LONGEST_WAIT_MS = 700;
const POLL_MS = 250;
/** A Save that the editor refuses never reports back. */
const MOST_VERSIONS = 8;
const CHANGES_SIZE = ' If Save then says that the file is newer, Overwrite keeps both.';

/** Keeps one document's unsaved edits on top of whatever its file now holds. */
export class GuardedDocument {
  /** The text on disk that the buffer's edits are relative to. */
  private base: string;
  /** The base to go back to when an undo brings back the text from before a merge. */
  private readonly beforeMerges: { readonly buffer: string; readonly base: string }[] = [];
  private owner: Owner | undefined;
  private isWatching = false;
  private hasReported = false;
  private work: Promise<unknown> = Promise.resolve();
  private moved: MovedFile | undefined;
  /** A merge handed to a Save, which counts once it is in the buffer, even if the Save is then refused. */
  private offered: { readonly text: string; readonly disk: string } | undefined;
  private sinceSaveBegan: string[] | undefined;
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

  changed({ reason }: TextDocumentChangeEvent): void {
    const { document } = this;
    if (reason === TextDocumentChangeReason.Undo && this.beforeMerges.at(-1)?.buffer === bufferText(document))
      this.rebase(this.beforeMerges.pop()?.base ?? this.base);
    if (this.offered && this.offered.text === bufferText(document)) {
      this.rebase(this.offered.disk);
      this.offered = undefined;
    }
    if (this.sinceSaveBegan && this.sinceSaveBegan.length < MOST_VERSIONS)
      this.sinceSaveBegan.push(bufferText(document));
    if (document.isDirty) this.watch();
    // The flag is also off at the first keystroke, and after a Save during which typing went on.
    else if (bufferText(document) === diskText(this.path)) this.settle();
  }

  /** The last chance, for a write that has not been noticed yet. */
  async editsBeforeSave(): Promise<TextEdit[]> {
    this.sinceSaveBegan = [bufferText(this.document)];
    if (diskText(this.path) === this.base) return [];
    const merge = await loadMerge();
    const isOurs =
      this.owner !== undefined || (await Promise.race([this.findOwner(), sleep(LONGEST_WAIT_MS, true)]));
    const disk = diskText(this.path);
    if (!isOurs || disk === null) return [];
    if (disk === undefined) {
      const [moved, savedAs] = [this.movedFile(), this.sinceSaveBegan];
      void moved?.remade().then(() => this.enqueue(() => moved.takeBack(savedAs)));
      return [];
    }
    const merged = merge(this.path, { base: this.base, buffer: bufferText(this.document), disk });
    this.report(merged, disk);
    this.offered = { text: merged.text, disk };
    this.sinceSaveBegan = [merged.text];
    return editsTo(this.document, merged.text);
  }

  saved(): void {
    // The text that was saved is one that the buffer held during the Save, though not always the last.
    const [buffer, disk] = [bufferText(this.document), diskText(this.path)];
    const versions = this.sinceSaveBegan ?? [];
    const written = [buffer, ...versions].find((text) => text === disk) ?? versions[0] ?? buffer;
    this.sinceSaveBegan = undefined;
    this.settle();
    this.base = written;
    if (written !== buffer) this.watch();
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
    this.hasReported = false;
    this.offered = undefined;
    this.moved = undefined;
  }

  private rebase(base: string): void {
    this.base = base;
    if (this.isWatching && this.owner) void this.client.context.workspaceState.update(this.memory, base);
  }

  private watch(): void {
    if (this.isWatching) return;
    this.isWatching = true;
    this.enqueue(async () => {
      if (!(await this.findOwner()) || !this.isWatching) return;
      this.rebase(this.base);
      watchFile(this.path, { interval: POLL_MS, persistent: false }, this.check);
      await this.catchUp();
    });
  }

  private enqueue(step: () => Promise<void>): void {
    this.work = this.work.then(step).catch((error: unknown) => console.error(error));
  }

  private async findOwner(): Promise<boolean> {
    await this.client.ready();
    if (this.client.boards.size === 0) return false;
    const board = await this.client.request('plainboard/boardOf', { file: this.path });
    const [task, another] =
      this.client.boards.get(board ?? '')?.tasks.filter(({ file }) => file === this.path) ?? [];
    if (board !== null) this.owner = { board, task: another ? undefined : (task ?? this.owner?.task) };
    return this.owner !== undefined;
  }

  private movedFile(): MovedFile | undefined {
    const { client, document, path, owner, base } = this;
    return (this.moved ??= owner && new MovedFile(client, document, path, owner, base));
  }

  private async catchUp(): Promise<void> {
    const merge = await loadMerge();
    while (this.isWatching && bufferText(this.document) !== this.base) {
      const disk = diskText(this.path);
      if (disk === undefined) return this.movedFile()?.follow();
      if (disk === null || disk === this.base) return;
      const before = { buffer: bufferText(this.document), base: this.base };
      if (disk === before.buffer) return this.rebase(disk);
      const merged = merge(this.path, { ...before, disk });
      if (merged.text !== before.buffer && !(await changeBuffer(this.document, merged.text))) continue;
      this.report(merged, disk);
      this.beforeMerges.push(before);
      this.rebase(disk);
    }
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
