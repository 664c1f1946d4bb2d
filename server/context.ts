import type { ClientCapabilities, Connection } from 'vscode-languageserver';
import type { Workspace } from './workspace/workspace';

/** What every part of the server is given. */
export interface Context {
  readonly connection: Connection;
  readonly workspace: Workspace;
  readonly client: ClientCapabilities;
  /** The client is our extension: it shows boards, and runs verbs for lenses and code actions. */
  readonly hasViews: boolean;
  /** Logs a fault that must not end the server or spoil other boards. */
  readonly onError: (error: unknown) => void;
  /** Resolves once the client has been sent all that has changed so far. */
  published(): Promise<void>;
}
