import { agentCommands } from '../../agents/commands';
import type { Command } from '../../operations/command';
import { hookCommand } from '../../operations/hooks/commands';
import { viewCommands } from '../../views/commands';
import { boardCommands, upkeepCommands } from './boards';
import { taskCommands } from './tasks';

const completion: Command = {
  name: 'completion',
  args: '<shell> [words...]',
  summary: 'Print the completion script for bash, zsh or fish',
  run: async (call, session) => (await import('./completion')).complete(call, session, commands),
};

/** The commands that belong to no one format, in the order of the help. */
export const commands: readonly Command[] = [
  ...boardCommands,
  ...taskCommands,
  ...upkeepCommands,
  ...viewCommands,
  hookCommand,
  ...agentCommands,
  completion,
];
