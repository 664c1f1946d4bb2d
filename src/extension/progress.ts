import { CancellationTokenSource, ProgressLocation, window, type CancellationToken } from 'vscode';
import { withoutLinks } from './messages';

const QUIET_FOR_MS = 1000;

export interface Work {
  readonly token: CancellationToken;
  /** Says how far it has come. */
  readonly report: (message: string, percent?: number) => void;
}

/** Does the work. If it lasts over a second, a notification says so and offers to cancel it. */
export async function withProgressIfSlow<T>(title: string, run: (work: Work) => Promise<T>): Promise<T> {
  const source = new CancellationTokenSource();
  let message: string | undefined;
  let [percent, shownPercent] = [0, 0];
  let show: (() => void) | undefined;
  const done = run({
    token: source.token,
    report(latest, reached = percent) {
      [message, percent] = [latest, reached];
      show?.();
    },
  });
  const timer = setTimeout(() => {
    const options = {
      location: ProgressLocation.Notification,
      title: withoutLinks(title),
      cancellable: true,
    };
    void window.withProgress(options, (progress, token) => {
      token.onCancellationRequested(() => source.cancel());
      show = () => {
        progress.report({ message, increment: percent - shownPercent || undefined });
        shownPercent = percent;
      };
      show();
      return done.catch(() => undefined);
    });
  }, QUIET_FOR_MS);
  try {
    return await done;
  } finally {
    clearTimeout(timer);
  }
}
