import { readdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { commands, Uri, window, workspace, type TextDocument } from 'vscode';
import type { Collection } from '../../operations/results';
import type { TaskView } from '../../protocol';
import type { Client } from '../client';
import { inform, warn } from '../messages';
import { shortPath, uriOf } from '../paths';
import { bufferText, changeBuffer, diskText } from './buffers';
import { loadMerge } from './merge';

const LONGEST_SAVE_MS = 30_000;
const POLL_MS = 50;

export interface Owner {
  readonly board: string;
  /** The task that has the file to itself. */
  readonly task?: TaskView;
}

/** Takes a document's edits to the file that its task has moved to. */
export class MovedFile {
  /** The texts whose edits have reached the new file, oldest first. */
  private readonly carried: string[];
  private destination: string | undefined;

  constructor(
    private readonly client: Client,
    private readonly document: TextDocument,
    private readonly path: string,
    private readonly owner: Owner,
    base: string,
  ) {
    this.carried = [base];
  }

  /** Resolves once a Save that is under way has made the file again. Its document may be closed by then. */
  async remade(): Promise<void> {
    const deadline = Date.now() + LONGEST_SAVE_MS;
    while (!diskText(this.path) && Date.now() < deadline) await sleep(POLL_MS);
  }

  async follow(): Promise<void> {
    const isKnown = this.destination !== undefined;
    this.destination ??= await this.findDestination();
    const name = basename(this.path);
    if (this.destination === undefined)
      return void warn(
        `${name} was removed from the board while you were editing it. Saving brings it back.`,
      );
    if (!this.document.isClosed) await this.carry(this.destination);
    if (!isKnown)
      void inform(
        `${name} has moved to ${shortPath(this.destination)}. Your edits went with it, and are not saved yet.`,
      );
  }

  /** A Save cannot be stopped, so the file that it made again is taken back if it holds nothing else. */
  async takeBack(savedAs: readonly string[]): Promise<void> {
    await this.follow();
    if (this.destination === undefined || ![...savedAs, ...this.carried].includes(diskText(this.path) ?? ''))
      return;
    await workspace.fs.delete(Uri.file(this.path));
    const folder = dirname(this.path);
    if (readdirSync(folder).length === 0) await workspace.fs.delete(Uri.file(folder));
  }

  /** The task is found by its id or, if that changed too, by a title that no other has. */
  private async findDestination(): Promise<string | undefined> {
    const { board, task } = this.owner;
    if (!task) return undefined;
    const answer = await this.client.send<Collection>({
      verb: 'search',
      input: { text: '', all: true },
      board,
    });
    const others = 'result' in answer ? answer.result.tasks.filter(({ path }) => path !== this.path) : [];
    const [namesake, another] = others.filter(({ title }) => title === task.title);
    return (others.find(({ id }) => id === task.id) ?? (another ? undefined : namesake))?.path;
  }

  private async carry(destination: string): Promise<void> {
    const { document, carried } = this;
    const [merge, target] = await Promise.all([loadMerge(), workspace.openTextDocument(uriOf(destination))]);
    const isCarried = (): boolean => carried.at(-1) === bufferText(document);
    const { selection } = await window.showTextDocument(document);
    while (!isCarried()) {
      const versions = { base: carried.at(-1) ?? '', buffer: bufferText(document), disk: bufferText(target) };
      if (await changeBuffer(target, merge(destination, versions).text)) carried.push(versions.buffer);
    }
    // The editor can close a document without asking only while it is the active one.
    if (window.activeTextEditor?.document === document)
      await commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
    await window.showTextDocument(target, { selection, preview: false });
  }
}
