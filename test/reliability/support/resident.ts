import { run } from './running';

// A process that runs one command line after another, each from scratch.
process.on('message', async ({ root, args }) => process.send(await run({ root }, args)));
