import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 1;
/** A message takes several turns of the event loop to be read and answered, and should wait only once. */
const TURNS_BETWEEN_SLICES = 6;
const ITEMS_BETWEEN_CHECKS = 8;

export async function takeMessages(): Promise<void> {
  for (let turn = 0; turn < TURNS_BETWEEN_SLICES; turn++) await setImmediate();
}

/**
 * Visits items a millisecond at a time, so that a keystroke never waits behind a pass over a whole
 * board. `onResume` may throw to give the pass up.
 */
export async function inSlices<T>(
  items: Iterable<T>,
  visit: (item: T) => void,
  onResume?: () => void,
): Promise<void> {
  let deadline = performance.now() + SLICE_MS;
  let count = 0;
  for (const item of items) {
    visit(item);
    if (++count % ITEMS_BETWEEN_CHECKS !== 0 || performance.now() < deadline) continue;
    await takeMessages();
    onResume?.();
    deadline = performance.now() + SLICE_MS;
  }
}
