import { delimiter } from 'node:path';
import { workspace, type Disposable, type ExtensionContext } from 'vscode';

/** Lets people and agents run `plainboard` in the editor's terminals with nothing else installed. */
export function offerCommandLine(context: ExtensionContext): Disposable {
  const variables = context.environmentVariableCollection;
  const update = (): void => {
    if (workspace.getConfiguration('plainboard').get('terminalCommand') === false) return variables.clear();
    variables.description = 'Adds the `plainboard` command.';
    variables.replace('PLAINBOARD_NODE', process.execPath);
    // Last, so that a copy which the person installed wins; and twice, since a login shell may reset its PATH.
    variables.append('PATH', delimiter + context.asAbsolutePath('bin'), {
      applyAtProcessCreation: true,
      applyAtShellIntegration: true,
    });
  };
  update();
  return workspace.onDidChangeConfiguration(
    (event) => event.affectsConfiguration('plainboard.terminalCommand') && update(),
  );
}
