import { everydayCommands, runProgram } from '../cli/program';
import { withAgentCommands } from './commands';

void runProgram(process.argv.slice(2), withAgentCommands(everydayCommands).slice(everydayCommands.length));
