import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { hostState } from '../state/board';
import { ask } from '../state/gestures';
import { announcement, toast } from '../state/notices';
import { Icon, IconButton } from './icon';

const SHOWN_MS = { info: 6000, warning: 15_000 };

export function Loading({ what }: { readonly what: string }): JSX.Element {
  return <div class="loading" role="progressbar" aria-label={`Reading ${what}`} />;
}

/** It shows only if the gesture lasts. */
function Progress(): JSX.Element | null {
  const { label, done = 0, total = 0 } = hostState.value.progress ?? {};
  if (total < 2) return null;
  return (
    <div class="toast working">
      <p>{label}</p>
      <progress aria-label={label} value={done} max={total} />
      <span class="count">
        {done} of {total}
      </span>
      <button type="button" class="link" onClick={() => ask('stop', {})}>
        Stop
      </button>
    </div>
  );
}

export function Notices(): JSX.Element {
  const current = toast.value;
  const { text, serial } = announcement.value;
  const dismiss = (): void => void (toast.value = undefined);
  useEffect(() => {
    const timer = current && setTimeout(dismiss, SHOWN_MS[current.kind]);
    return () => clearTimeout(timer);
  }, [current]);
  return (
    <>
      <div class="unseen" role="status">
        <span key={serial}>{text}</span>
      </div>
      {!current && <Progress />}
      {current && (
        <div class={`toast ${current.kind}`}>
          <Icon name={current.kind} class={`severity-${current.kind}`} />
          <p>{current.text}</p>
          {current.action && (
            <button type="button" class="link" onClick={() => current.action?.run()}>
              {current.action.title}
            </button>
          )}
          <IconButton icon="close" label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </>
  );
}
