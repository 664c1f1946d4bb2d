import { setImmediate } from 'node:timers/promises';

/** A message takes several turns of the event loop to be read and answered, and waits for a slice in each. */
const SLICE_MS = 1;
const ITEMS_BETWEEN_CHECKS = 8;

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
    await setImmediate();
    onResume?.();
    deadline = performance.now() + SLICE_MS;
  }
}
