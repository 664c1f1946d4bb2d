import { useSignal, type Signal } from '@preact/signals';
import { useEffect, useRef } from 'preact/hooks';
import { toBoardError } from '../../src/core/model/errors';
import { loaded } from './board';

export interface Fetched<T> {
  /** The last answer, kept while the next is on its way or has failed. */
  readonly data: Signal<T | undefined>;
  readonly failure: Signal<string | undefined>;
  /** Resolves once `data` is no older than this call. */
  readonly refresh: () => Promise<void>;
}

/** Asks the host for something, and again whenever the board (or `trigger`) changes, with one request at a time. */
export function useFetched<T>(fetch: () => Promise<T>, trigger: Signal<unknown> = loaded): Fetched<T> {
  const data = useSignal<T | undefined>(undefined);
  const failure = useSignal<string | undefined>(undefined);
  const queue = useRef<{ running: Promise<void>; next?: Promise<void> }>({
    running: Promise.resolve(),
  }).current;
  const load = async (): Promise<void> => {
    queue.next = undefined;
    try {
      data.value = await fetch();
      failure.value = undefined;
    } catch (thrown) {
      failure.value = toBoardError(thrown).message;
    }
  };
  const refresh = (): Promise<void> => (queue.next ??= queue.running = queue.running.then(load));
  useEffect(() => trigger.subscribe(() => void refresh()), []);
  return { data, failure, refresh };
}
