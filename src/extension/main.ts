import { commands, type ExtensionContext } from 'vscode';
import { CLIENT_COMMANDS, type RunParams } from '../protocol';
import { Client } from './client';

let client: Client | undefined;

export function activate(context: ExtensionContext): void {
  const started = (client = new Client(context));
  context.subscriptions.push(
    commands.registerCommand(CLIENT_COMMANDS.run, ({ verb, input, ...options }: RunParams) =>
      started.run(verb, input, options),
    ),
  );
}

export const deactivate = (): Promise<void> | undefined => client?.stop();
