import { BoardError } from '../src/core/model/errors';
import type { Answer } from '../src/protocol';
import type { HostMessage, Packet, Params, RequestName, Result, Snapshot } from '../src/views/messages';
import { snapshotHost } from './snapshot-host';

export interface HostApi {
  postMessage(message: { serial: number; name: RequestName; params: unknown }): void;
  /** Survives a reload of the window. */
  getState(): unknown;
  setState(state: unknown): void;
}

declare function acquireVsCodeApi(): HostApi;

const embedded = document.getElementById('snapshot')?.textContent;

/** Set in an exported page, which has no editor behind it. */
export const snapshot = embedded ? (JSON.parse(embedded) as Snapshot) : undefined;

const waiting = new Map<number, (answer: Answer<unknown>) => void>();
let listener: (message: HostMessage) => void = () => undefined;
let lastSerial = 0;

function receive(message: HostMessage): void {
  if (message.type !== 'answer') return listener(message);
  waiting.get(message.serial)?.(message.answer);
  waiting.delete(message.serial);
}

export const host = snapshot ? snapshotHost(snapshot, receive) : acquireVsCodeApi();

export function listen(onMessage: (message: HostMessage) => void): void {
  listener = onMessage;
  if (snapshot) return;
  addEventListener('message', (event: MessageEvent<Packet>) => {
    if (event.origin === origin)
      receive(JSON.parse(new TextDecoder().decode(event.data.json)) as HostMessage);
  });
}

/** Rejects with a BoardError when the host refuses. */
export function request<Name extends RequestName>(name: Name, params: Params<Name>): Promise<Result<Name>> {
  return new Promise((resolve, reject) => {
    const serial = ++lastSerial;
    waiting.set(serial, (answer) => {
      if (!('error' in answer)) return resolve(answer.result as Result<Name>);
      const { code, message, details } = answer.error;
      reject(new BoardError(code, message, details));
    });
    host.postMessage({ serial, name, params });
  });
}
