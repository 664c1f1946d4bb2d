import { LSPErrorCodes, ResponseError, type CancellationToken, type Position } from 'vscode-languageserver';
import type { Context } from './context';
import { BoardFile } from './features/board-file';
import { inSlices } from './slices';

/** A request about one file of a board. */
export interface Request extends Context {
  readonly file: BoardFile;
  /** Where the cursor is, for a request that says. */
  readonly offset: number;
  /** A long pass that lets keystrokes in, and ends the request if one makes its answer useless. */
  readonly each: <T>(items: Iterable<T>, visit: (item: T) => void) => Promise<void>;
}

interface InFile {
  readonly textDocument: { readonly uri: string };
  readonly position?: Position;
}

export interface Handlers {
  /** The handler sees the disk as it is, and a fault in it is logged and answered with `onFailure`. */
  readonly guarded: <Params, Result>(
    onFailure: NoInfer<Result>,
    handler: (params: Params, token?: CancellationToken) => Result | Promise<Result>,
  ) => (params: Params, token?: CancellationToken) => Promise<Result>;
  /** Guarded, and answers null for a file that is part of no board. */
  readonly inFile: <Params, Result>(
    handler: (request: Request, params: Params) => Result | Promise<Result>,
  ) => (params: Params & InFile, token?: CancellationToken) => Promise<Result | null>;
}

export function handlersFor(context: Context): Handlers {
  const { workspace, onError } = context;
  const guarded: Handlers['guarded'] = (onFailure, handler) => async (params, token) => {
    try {
      workspace.disk.settle();
      return await handler(params, token);
    } catch (error) {
      if (error instanceof ResponseError) throw error;
      onError(error);
      return onFailure;
    }
  };
  const inFile: Handlers['inFile'] = (handler) =>
    guarded(null, async (params, token) => {
      const file = BoardFile.of(workspace, params.textDocument);
      if (!file) return null;
      const onResume = (): void => {
        if (token?.isCancellationRequested)
          throw new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled');
        if (workspace.buffers.lines(file.path) !== file.lines)
          throw new ResponseError(LSPErrorCodes.ContentModified, 'The file has changed');
      };
      const offset = params.position ? file.lines.offset(params.position) : 0;
      const buffer = workspace.buffers.at(file.path);
      if (buffer && params.position) buffer.attention = offset;
      return handler(
        { ...context, file, offset, each: (items, visit) => inSlices(items, visit, onResume) },
        params,
      );
    });
  return { guarded, inFile };
}

/** An answer that the editor shows to the user as it is. */
export const refusal = (message: string): ResponseError =>
  new ResponseError(LSPErrorCodes.RequestFailed, message);
