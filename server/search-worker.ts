import { parentPort, workerData } from 'node:worker_threads';
import { formats } from '../src/formats/registry';
import { DiskFiles } from '../src/store/disk-files';
import { nodeHost } from '../src/store/node-host';
import { isWorthSearching } from './workspace/search';

// Tells the extension whether these folders are worth a language server. In a large workspace the search would
// hold up every other extension.

parentPort?.postMessage(
  (workerData as string[]).some((folder) => isWorthSearching(formats, nodeHost(new DiskFiles(), folder))),
);
