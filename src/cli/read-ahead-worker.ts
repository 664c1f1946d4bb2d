import { workerData } from 'node:worker_threads';
import { readNamesakes } from '../store/read-folder';
import { plainText } from '../store/read-text';
import { tuneEngineForOneCommand } from './engine';
import { BATCH, type Batch, type Errand } from './read-ahead';

/** A batch that is begun closer to the main thread than this would be finished too late. */
const LEAD = 3 * BATCH;

// The flags are those of the whole process. Set before this thread began, they would have slowed its start.
tuneEngineForOneCommand(2);

const { files, namesakes, progress, taken, port } = workerData as Errand;
const paths = files.split('\0').slice(0, -1);
const send = (batch: Batch): void => port.postMessage(batch);

for (let from = 0; (from = Math.max(from, Atomics.load(progress, 0) + LEAD)) < paths.length; from += BATCH)
  send({ from, texts: paths.slice(from, from + BATCH).map(plainText) });

if (namesakes) {
  const { branch, within } = namesakes;
  const isWanted = (path: string, place: number): boolean =>
    taken[place] === 0 && within.some((folder) => path.startsWith(folder));
  for (let from = 0; from < paths.length; from += BATCH) {
    const read = (path: string, at: number): ReturnType<typeof readNamesakes> =>
      isWanted(path, from + at) ? readNamesakes(path, branch) : undefined;
    send({ from, namesakes: paths.slice(from, from + BATCH).map(read) });
  }
}

tuneEngineForOneCommand(1);
