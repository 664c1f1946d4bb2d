import { BoardError } from '../../core/model/errors';
import type { Answer, Requests, RunParams } from '../../protocol';
import type { MirroredBoard } from '../mirror';

/** The part of the client that pages need. */
export interface Backend {
  readonly boards: ReadonlyMap<string, MirroredBoard>;
  request<M extends keyof Requests>(method: M, params: Requests[M][0]): Promise<Requests[M][1]>;
  attempt(
    verb: string,
    input: RunParams['input'],
    options: Pick<RunParams, 'board' | 'dryRun' | 'expect'>,
  ): Promise<Answer<unknown>>;
  /** False in Restricted Mode. */
  isTrusted(): boolean;
  /** The length of lease that the user chose, where the board has leases. */
  leaseTerms(board: MirroredBoard): { readonly lease?: string };
}

/** Why nothing on the board may be changed, if that is so. */
export const writeErrorOf = (backend: Backend, { view }: MirroredBoard): string | undefined =>
  backend.isTrusted() ? view.writeError : 'In Restricted Mode, Plainboard writes nothing.';

/** Runs a verb, and throws its refusal. */
export async function run<Output>(
  backend: Backend,
  ...call: Parameters<Backend['attempt']>
): Promise<Output> {
  const answer = await backend.attempt(...call);
  if ('result' in answer) return answer.result as Output;
  throw new BoardError(answer.error.code, answer.error.message, answer.error.details);
}
