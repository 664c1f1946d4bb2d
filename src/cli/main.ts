import { toBoardError } from '../core/model/errors';
import { formats } from '../formats/registry';
import { hookCommand, HOOKS } from '../operations/hooks/commands';
import { execute } from './execute';
import { printError } from './output';

const argv = process.argv.slice(2);
const [command, name = ''] = argv;

// Hooks run at every step that an agent takes, and have nothing to parse.
if (argv.length === 2 && command === hookCommand.name && Object.hasOwn(HOOKS, name))
  execute(hookCommand, [name], {}, formats).catch((error) => printError(toBoardError(error), false));
else void import('./program').then(({ runProgram }) => runProgram(argv));
