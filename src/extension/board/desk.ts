import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { RunParams } from '../../protocol';
import type { Backend } from './backend';
import { History } from './history';
import type { PageSession } from './page-session';
import type { Reversible } from './verb-steps';

export interface Clipboard {
  readonly board: string;
  readonly of: 'card' | 'lane';
  readonly ids: readonly string[];
  readonly cut: boolean;
}

/** What all the open pages of one window share. */
export class Desk {
  readonly pages = new Set<PageSession>();
  clipboard: Clipboard | undefined;
  private readonly histories = new Map<string, History>();
  private scratch: string | undefined;
  private staged = 0;

  constructor(readonly backend: Backend) {}

  historyOf(board: string): History {
    const history = this.histories.get(board) ?? new History(this.backend, board, () => this.sendStates());
    this.histories.set(board, history);
    return history;
  }

  sendStates(): void {
    for (const page of this.pages) page.sendState();
  }

  /** A format's own action joins the board's gestures, from wherever in this window it was run. */
  noteRun({ verb, input, board = '', result }: RunParams & { readonly result: unknown }): void {
    const action = this.backend.boards.get(board)?.view.actions.find((each) => each.verb === verb);
    if (action?.writes)
      this.historyOf(board).adopt(action.title, { kind: 'verb', verb, input, board }, result as Reversible);
  }

  /** Keeps pasted bytes in a file until the window closes, so that attaching them can be redone. */
  stage(base64: string): string {
    this.scratch ??= mkdtempSync(join(tmpdir(), 'plainboard-'));
    const file = join(this.scratch, String(++this.staged));
    writeFileSync(file, base64, 'base64');
    return file;
  }

  dispose(): void {
    if (this.scratch) rmSync(this.scratch, { recursive: true, force: true });
  }
}
