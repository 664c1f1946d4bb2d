export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

export const isAbsent = (error: unknown): boolean =>
  errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR';

/** "permission denied", out of "EACCES: permission denied, open '/some/path'". */
export function systemReason(error: unknown): string {
  const { message } = error as Error;
  return /^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
}

/** Runs `step`, and tells whether it worked rather than failed with one of the expected codes. */
export function unless(expected: readonly string[], step: () => unknown): boolean {
  try {
    step();
    return true;
  } catch (error) {
    if (expected.includes(errorCode(error) ?? '')) return false;
    throw error;
  }
}

/** For tidying up, whose failure must not hide how the work itself went. */
export function quietly(step: () => unknown): void {
  try {
    step();
  } catch {
    // What is left behind does no harm.
  }
}
