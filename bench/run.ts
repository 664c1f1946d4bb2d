import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { SHAPES } from './shapes';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    sizes: { type: 'string', default: '100,1000,10000,100000' },
    shapes: { type: 'string', default: SHAPES.map(({ name }) => name).join(',') },
    formats: { type: 'string' },
    runs: { type: 'string', default: '5' },
  },
});

/** The modules of one folder, or those of them that are named. */
function load(folder: string, names: string[] | undefined) {
  const all = readdirSync(join(__dirname, folder)).flatMap((file) => /^(.*)\.ts$/.exec(file)?.[1] ?? []);
  return (names ?? all).map((name) => createRequire(__filename)(`./${folder}/${name}.ts`));
}

async function main() {
  const bench = {
    sizes: values.sizes.split(',').map(Number),
    shapes: SHAPES.filter(({ name }) => values.shapes.split(',').includes(name)),
    runs: Number(values.runs),
    boards: load('boards', values.formats?.split(',')).map(({ board }) => board),
  };
  console.log(
    `Node ${process.version} on ${cpus().length} cores of ${cpus()[0].model}; medians of ${bench.runs} runs, in ms.`,
  );
  for (const suite of load('suites', positionals.length > 0 ? positionals : undefined)) {
    try {
      await suite.run?.(bench);
    } catch (error) {
      // The other suites' figures are still worth having.
      console.error(error);
      process.exitCode = 1;
    }
    console.error(`(${Math.round(process.uptime())} s so far)`);
  }
}

// A suite that failed may have left a server running.
void main().then(() => process.exit());
