import { Worker } from 'node:worker_threads';
import type { ExtensionContext } from 'vscode';
import type { Site } from '../../core/model/remotes';
import type { Answer } from '../../protocol';
import type { FromWorker, ToWorker, WorkerRequest } from '../../sync/worker-messages';
import { withoutLinks } from '../messages';
import { withProgressIfSlow } from '../progress';

/** Runs a verb on a thread of its own, with progress and a button that cancels it. */
export function runInWorker<T>(
  context: ExtensionContext,
  title: string,
  request: WorkerRequest,
  tokenFor: (site: Site) => Promise<string | undefined>,
): Promise<Answer<T>> {
  return withProgressIfSlow(title, async ({ token: cancellation, report }) => {
    const worker = new Worker(context.asAbsolutePath('dist/remote-worker.js'), { workerData: request });
    const post = (message: ToWorker): void => worker.postMessage(message);
    cancellation.onCancellationRequested(() => post({ cancel: true }));
    const answer = await new Promise<Answer<unknown>>((resolve) => {
      worker.on('error', ({ message }) => resolve({ error: { code: 'INTERNAL', message } }));
      worker.on('message', (message: FromWorker) => {
        if ('answer' in message) return resolve(message.answer);
        if ('needsToken' in message) {
          const token = tokenFor(message.needsToken).catch(() => undefined);
          return void token.then((value) => post({ token: value }));
        }
        const { text, done = 0, total } = message.progress;
        const words = withoutLinks(total ? `${done + 1} of ${total}: ${text}` : text);
        report(words, total ? (100 * done) / total : undefined);
      });
    });
    await worker.terminate();
    return answer as Answer<T>;
  });
}
