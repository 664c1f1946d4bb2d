import { statSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Command as Parser } from 'commander';
import { usage } from '../core/model/errors';
import type { serve } from '../mcp/main';

/** Servers are bundles of their own beside this one, so that other commands never load them. */
const start = (bundle: string): unknown => createRequire(__filename)(`./${bundle}.js`);

export function addServers(program: Parser): void {
  program
    .command('lsp')
    .description('Serve the Language Server Protocol on standard input and output')
    .option('--stdio', 'accepted for editors that pass it')
    .action(() => {
      process.chdir(program.opts<{ C?: string }>().C ?? '.');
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
      const { C: cwd = '.', ...options } = mcp.optsWithGlobals<{ C?: string }>();
      if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw usage(`There is no folder ${cwd}.`);
      (start('mcp') as { serve: typeof serve }).serve({ ...options, cwd });
    });
}
