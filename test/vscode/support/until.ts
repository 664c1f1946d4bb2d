import { setTimeout as sleep } from 'node:timers/promises';

export const PATIENCE_MS = Number(process.env.PLAINBOARD_PATIENCE_MS ?? 30_000);

/** Repeats `check` until it neither throws nor gives `false`, and returns its result. */
export async function until(check, timeout = PATIENCE_MS) {
  const deadline = Date.now() + timeout;
  for (;;) {
    try {
      const result = await check();
      if (result !== false) return result;
      throw new Error(`Still false: ${check}`);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(50);
  }
}
