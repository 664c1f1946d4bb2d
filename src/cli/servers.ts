import { createRequire } from 'node:module';
import type { Command as Parser } from 'commander';
import type { serve } from '../mcp/main';
import { existingFolder } from './call';

/** Servers are bundles of their own beside this one, so that other commands never load them. */
const start = (bundle: string): unknown => createRequire(__filename)(`./${bundle}.js`);

export function addServers(program: Parser): void {
  program
    .command('lsp')
    .description('Serve the Language Server Protocol on standard input and output')
    .option('--stdio', 'accepted for editors that pass it')
    .action(() => {
      process.chdir(existingFolder(program.opts<{ C?: string }>().C));
      process.argv.push('--stdio');
      start('server');
    });
  const mcp = program
    .command('mcp')
    .description('Serve the Model Context Protocol on standard input and output')
    .option('--read-only', 'offer no tool that writes')
    .option('--as <name>', 'who is acting, instead of a fresh name for each connection')
    .option('--board <path>', 'the board to use unless a call names another')
    .option('-C <dir>', 'run as if started in this folder')
    .action(() => {
      const { C: folder, ...options } = mcp.optsWithGlobals<{ C?: string }>();
      const cwd = existingFolder(folder);
      (start('mcp') as { serve: typeof serve }).serve({ ...options, cwd });
    });
}
