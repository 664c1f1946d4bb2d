export type ErrorCode = 'INTERNAL' | 'USAGE' | 'NOT_FOUND' | 'CONFLICT';

/** A refusal or failure that a user can act on. Every front end shows its message as it is. */
export class BoardError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details?: Record<string, unknown>,
  ) {
    super(message);
  }
}

export const usage = (message: string, details?: Record<string, unknown>): BoardError =>
  new BoardError('USAGE', message, details);

export const notFound = (message: string, details?: Record<string, unknown>): BoardError =>
  new BoardError('NOT_FOUND', message, details);

export const conflict = (message: string, details?: Record<string, unknown>): BoardError =>
  new BoardError('CONFLICT', message, details);

export function toBoardError(error: unknown): BoardError {
  if (error instanceof BoardError) return error;
  return new BoardError('INTERNAL', error instanceof Error ? error.message : String(error));
}

/** The result of `attempt`, or the refusal that it threw. Other errors pass through. */
export function orRefusal<T>(attempt: () => T): T | BoardError {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof BoardError) return error;
    throw error;
  }
}
