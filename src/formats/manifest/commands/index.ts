import type { Dialect } from '../../../operations/command';
import { directHookCommands } from '../../../operations/hooks/commands';
import { recordCommands } from './records';
import { reportCommands } from './reports';
import { statusCommands } from './status';
import { exitCode, inDialect } from './support';
import { taskCommands } from './tasks';
import { upkeepCommands } from './upkeep';

const commands = [
  ...statusCommands,
  ...taskCommands,
  ...upkeepCommands,
  ...recordCommands,
  ...reportCommands,
];

/** The format's own command line, so that its scripts work with only the program's name changed. */
export const dialect: Dialect = {
  commands: [...commands.map(inDialect), ...directHookCommands],
  actorFlag: 'as',
  defaultCommand: 'status',
  exitCode,
};
