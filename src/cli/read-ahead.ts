import { join } from 'node:path';
import type { MessagePort } from 'node:worker_threads';
import type { Namesake, Reading } from '../core/model/files';

export const BATCH = 64;

export interface Errand {
  /** The files, each ended by NUL, since one string crosses to a thread far quicker than many. */
  readonly files: string;
  readonly namesakes: Reading['namesakes'];
  /** The place that the main thread has come to. */
  readonly progress: Int32Array;
  /** By place, 1 where the main thread has asked for the namesakes already. */
  readonly taken: Uint8Array;
  readonly port: MessagePort;
}

/** Of the files from one place on. What is not plain text is left for the main thread to look into. */
export interface Batch {
  readonly from: number;
  readonly texts?: readonly (string | undefined)[];
  readonly namesakes?: readonly (readonly Namesake[] | undefined)[];
}

/** Reads on a second thread. Nobody waits for it, so one that is slow, or fails, changes no result. */
export class ReadAhead {
  private readonly threads = process.getBuiltinModule('node:worker_threads');
  private readonly errand: Errand;
  private readonly port: MessagePort;
  private readonly texts: Batch['texts'][] = [];
  private readonly namesakes: Batch['namesakes'][] = [];
  private readonly places = new Map<string, number>();
  private offset = 0;

  constructor({ files, namesakes }: Reading) {
    const { port1, port2: port } = new this.threads.MessageChannel();
    const progress = new Int32Array(new SharedArrayBuffer(4));
    const taken = new Uint8Array(new SharedArrayBuffer(files.length));
    this.port = port1;
    this.errand = { files: `${files.join('\0')}\0`, namesakes, progress, taken, port };
    const options = { workerData: this.errand, transferList: [port] };
    new this.threads.Worker(join(__dirname, 'read-ahead-worker.js'), options)
      .on('error', () => undefined)
      .unref();
  }

  /** The text of the next file in turn, if the thread came to it first. */
  textOf(file: string): string | undefined {
    const { files, progress } = this.errand;
    const end = this.offset + file.length;
    if (files[end] !== '\0' || files.slice(this.offset, end) !== file) return undefined;
    const place = this.places.size;
    this.places.set(file, place);
    this.offset = end + 1;
    if (place % BATCH === 0) {
      Atomics.store(progress, 0, place);
      this.receiveUntil(this.texts, place);
    }
    return this.texts[Math.floor(place / BATCH)]?.[place % BATCH];
  }

  namesakesOf(file: string, branch: string): readonly Namesake[] | undefined {
    const place = this.places.get(file);
    if (place === undefined || branch !== this.errand.namesakes?.branch) return undefined;
    this.errand.taken[place] = 1;
    this.receiveUntil(this.namesakes, place);
    return this.namesakes[Math.floor(place / BATCH)]?.[place % BATCH];
  }

  private receiveUntil(batches: readonly unknown[], place: number): void {
    while (batches.length * BATCH <= place) {
      const batch = this.threads.receiveMessageOnPort(this.port)?.message as Batch | undefined;
      if (!batch) return;
      if (batch.texts) this.texts[batch.from / BATCH] = batch.texts;
      else this.namesakes[batch.from / BATCH] = batch.namesakes;
    }
  }
}
