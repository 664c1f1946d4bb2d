import { Disposable } from 'vscode';
import type { Client } from './client';

const SETTLE_MS = 100;
const CLOCK_TICK_MS = 30_000;

/** Turns a burst of calls, such as one for each keystroke, into one call shortly after the first. */
export function coalesced(action: () => unknown, afterMs = SETTLE_MS): () => void {
  let timer: NodeJS.Timeout | undefined;
  return () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      action();
    }, afterMs);
  };
}

/** Calls back whenever what a view shows may have changed, the time left on a lease included. */
export function whenBoardsChange(client: Client, listener: () => void): Disposable {
  const changed = (): void => {
    listener();
    tick();
  };
  const hasLease = (): boolean =>
    client.boardList.some(({ tasks }) => tasks.some(({ claim }) => claim?.until !== undefined));
  const tick = coalesced(() => hasLease() && changed(), CLOCK_TICK_MS);
  return Disposable.from(client.onDidChange(changed), client.onDidChangeBoards(changed));
}
