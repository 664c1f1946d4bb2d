import { createRequire } from 'node:module';
import type { Command as Parser } from 'commander';

/** Servers are bundles of their own beside this one, so that other commands never load them. */
const start = (bundle: string): void => void createRequire(__filename)(`./${bundle}.js`);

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
}
