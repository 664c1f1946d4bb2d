import { parentPort, workerData } from 'node:worker_threads';
import { toBoardError, usage } from '../core/model/errors';
import type { Attendant } from '../core/model/remotes';
import { formats } from '../formats/registry';
import { allVerbs, runVerb } from '../operations/catalogue';
import { Session } from '../operations/session';
import { DiskStore } from '../store/disk-store';
import type { FromWorker, ToWorker, WorkerRequest } from './worker-messages';

// Runs one verb that reaches outside, for the editor, on a thread where it can take its time.

const post = (message: FromWorker): void => parentPort?.postMessage(message);
const cancellation = new AbortController();
let deliverToken: ((token: string | undefined) => void) | undefined;

parentPort?.on('message', (message: ToWorker) =>
  'cancel' in message ? cancellation.abort() : deliverToken?.(message.token),
);

const attendant: Attendant = {
  signal: cancellation.signal,
  progress: (progress) => post({ progress }),
  tokenFor: (site) =>
    new Promise((resolve) => {
      deliverToken = resolve;
      post({ needsToken: site });
    }),
};

async function run({ location, verb: name, input, ...options }: WorkerRequest): Promise<unknown> {
  const verb = (await allVerbs(formats)).get(name);
  if (!verb) throw usage(`"${name}" is not something that Plainboard can do.`);
  const store = new DiskStore(location.root, { attendant });
  return runVerb(verb, input, new Session(store, formats, { board: location, ...options }));
}

run(workerData as WorkerRequest).then(
  (result) => post({ answer: { result } }),
  (thrown) => {
    const { code, message, details } = toBoardError(thrown);
    post({ answer: { error: { code, message, details } } });
  },
);
