import { runProgram } from '../cli/program';
import { toolCommands } from './commands';

void runProgram(process.argv.slice(2), toolCommands);
