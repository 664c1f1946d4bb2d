import { LSPErrorCodes, ResponseError, type CancellationToken } from 'vscode-languageserver';
import type { Workspace } from './workspace/workspace';

/** Wraps a request's handler so that it sees the disk as it is, and so that a fault gives `onFailure`. */
export type Handle = <Params, Result>(
  onFailure: NoInfer<Result>,
  handler: (params: Params, token: CancellationToken) => Result | Promise<Result>,
) => (params: Params, token: CancellationToken) => Promise<Result>;

export function handlerFor(workspace: Workspace, onError: (error: unknown) => void): Handle {
  return (onFailure, handler) => async (params, token) => {
    try {
      workspace.disk.settle();
      return await handler(params, token);
    } catch (error) {
      if (error instanceof ResponseError) throw error;
      onError(error);
      return onFailure;
    }
  };
}

/** An answer that the editor shows to the user as it is. */
export const refusal = (message: string): ResponseError =>
  new ResponseError(LSPErrorCodes.RequestFailed, message);
