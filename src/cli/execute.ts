import { resolve } from 'node:path';
import type { Command } from '../operations/command';
import type { FormatPlugin } from '../operations/plugin';
import { Session } from '../operations/session';
import { DiskStore } from '../store/disk-store';
import { callOf, existingFolder, type Options } from './call';
import { CommandFiles } from './command-files';
import { print, printoutOf, type Printout } from './output';
import { showProgress } from './progress';

function sessionFor(options: Options, reach: readonly FormatPlugin[]): Session {
  const {
    C: folder,
    board,
    as,
    dryRun,
    allow,
  } = options as { C?: string; board?: string; as?: string; dryRun?: boolean; allow?: string[] };
  const store = new DiskStore(resolve(existingFolder(folder)), { disk: new CommandFiles() });
  return new Session(store, reach, { board, as, dryRun, allow });
}

/** Runs a command, prints its reply and ends the process. */
export async function execute(
  command: Command,
  args: readonly string[],
  options: Options,
  reach: readonly FormatPlugin[],
): Promise<void> {
  const session = sessionFor(options, reach);
  const endProgress = showProgress();
  const run = async (): Promise<Printout> =>
    printoutOf(
      await command.run(callOf(args, options, session.host, endProgress), session),
      options.json === true,
    );
  const printout = await run().finally(endProgress);
  print(printout);
  // All is written by now, and an orderly end would wait for the engine to tidy its heap.
  process.exit(printout.exit);
}
