import { readdirSync, unwatchFile, watchFile } from 'node:fs';
import { basename, dirname } from 'node:path';
import { commands, TextDocumentChangeReason, Uri, window, workspace } from 'vscode';
import type { TextDocument, TextDocumentChangeEvent, TextEdit } from 'vscode';
import type { TaskView } from '../../protocol';
import type { Client } from '../client';
import { inform, warn } from '../messages';
import { pathOf, shortPath, uriOf } from '../paths';
import { bufferText, changeBuffer, diskText, editsTo } from './buffers';
import { mergeUnsaved, type Merged } from './merge';

const POLL_MS = 250;
const CHANGES_SIZE = ' If Save then says that the file is newer, Overwrite keeps both.';

/** Keeps one document's unsaved edits on top of whatever its file now holds. */
export class GuardedDocument {
  /** The text on disk that the buffer's edits are relative to. */
  private base: string;
  /** The base to go back to when an undo brings back the text from before a merge. */
  private readonly beforeMerges: { readonly buffer: string; readonly base: string }[] = [];
  private owner: { readonly board: string; readonly task?: TaskView } | undefined;
  private isWatching = false;
  private hasReported = false;
  private work: Promise<unknown> = Promise.resolve();
  /** A Save is making the file again after it had gone, so the edits have yet to follow it. */
  private baseOfMovedFile: string | undefined;
  /** A merge handed to a Save, which counts once it is in the buffer, even if the Save is then refused. */
  private offered: { readonly text: string; readonly disk: string } | undefined;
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

  changed({ contentChanges, reason }: TextDocumentChangeEvent): void {
    const { document } = this;
    if (reason === TextDocumentChangeReason.Undo && this.beforeMerges.at(-1)?.buffer === bufferText(document))
      this.rebase(this.beforeMerges.pop()?.base ?? this.base);
    if (this.offered && this.offered.text === bufferText(document)) {
      this.rebase(this.offered.disk);
      this.offered = undefined;
    }
    if (document.isDirty) this.watch();
    // The first keystroke is reported before the document counts as dirty, and must not pass for a reload.
    else if (contentChanges.length === 0 || bufferText(document) === diskText(this.path)) this.settle();
  }

  /** The last chance, for a write that has not been noticed yet. */
  async editsBeforeSave(): Promise<TextEdit[]> {
    await this.work;
    const disk = diskText(this.path);
    if (disk === this.base || disk === null || !(await this.findOwner())) return [];
    if (disk === undefined) {
      this.baseOfMovedFile = this.base;
      return [];
    }
    const merged = mergeUnsaved({ base: this.base, buffer: bufferText(this.document), disk });
    this.report(merged, disk);
    this.offered = { text: merged.text, disk };
    return editsTo(this.document, merged.text);
  }

  saved(): void {
    const base = this.baseOfMovedFile;
    this.baseOfMovedFile = undefined;
    this.settle();
    if (base !== undefined) this.enqueue(() => this.followAfterSave(base));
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

  private async catchUp(): Promise<void> {
    while (this.isWatching && this.document.isDirty) {
      const disk = diskText(this.path);
      if (disk === undefined) return this.followMove();
      if (disk === null || disk === this.base) return;
      const before = { buffer: bufferText(this.document), base: this.base };
      if (disk === before.buffer) return this.rebase(disk);
      const merged = mergeUnsaved({ ...before, disk });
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

  /** Where the task that this file held is now: under its id, or under a new id but otherwise the same. */
  private async newPath(): Promise<string | undefined> {
    const { board, task } = this.owner ?? {};
    if (!task) return undefined;
    const answer = await this.client.attempt('search', { text: '', all: true }, { board });
    const others = 'result' in answer ? answer.result.tasks.filter(({ path }) => path !== this.path) : [];
    const [namesake, another] = others.filter(({ title }) => title === task.title);
    return (others.find(({ id }) => id === task.id) ?? (another ? undefined : namesake))?.path;
  }

  private async carryEdits(base: string): Promise<boolean> {
    const path = await this.newPath();
    if (path === undefined) return false;
    const target = await workspace.openTextDocument(uriOf(path));
    let carried = base;
    while (carried !== bufferText(this.document)) {
      const buffer = bufferText(this.document);
      if (await changeBuffer(target, mergeUnsaved({ base: carried, buffer, disk: bufferText(target) }).text))
        carried = buffer;
    }
    const wasActive = window.activeTextEditor?.document === this.document;
    const selection = wasActive ? window.activeTextEditor?.selection : undefined;
    await window.showTextDocument(this.document);
    // The editor has no way to close a given document without asking, only the active one.
    if (window.activeTextEditor?.document === this.document && carried === bufferText(this.document))
      await commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
    await window.showTextDocument(target, { selection, preview: false });
    void inform(
      `${basename(this.path)} has moved to ${shortPath(path)}. Your edits went with it, and are not saved yet.`,
    );
    return true;
  }

  private async followMove(): Promise<void> {
    if (await this.carryEdits(this.base)) return;
    void warn(
      `${basename(this.path)} was removed from the board while you were editing it. Saving brings it back.`,
    );
  }

  /** A Save cannot be stopped, so the file that it made again is taken back once the edits are safe. */
  private async followAfterSave(base: string): Promise<void> {
    const saved = diskText(this.path);
    if (!(await this.carryEdits(base)) || diskText(this.path) !== saved) return;
    await workspace.fs.delete(Uri.file(this.path));
    if (readdirSync(dirname(this.path)).length === 0) await workspace.fs.delete(Uri.file(dirname(this.path)));
  }
}
