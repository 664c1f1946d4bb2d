import { readdir, readFile, writeFile } from 'node:fs/promises';
import { basename, dirname, resolve, sep } from 'node:path';
import { build, transform } from 'esbuild';

// The Node programs share their code, and load what is rarely needed on demand. Most of a command's time
// on a small board is start-up, so all here is about loading few files and little else.

const SOURCES = (await readdir('src', { recursive: true })).flatMap((name) =>
  name.endsWith('.ts') ? resolve('src', name) : [],
);
const FORMATS = (await readdir('src/formats')).filter((name) => !name.endsWith('.ts'));
const formatFile = (name) => resolve('src/formats', name, 'format.ts');

const PROGRAMS = {
  cli: 'src/cli/main.ts',
  'progress-worker': 'src/cli/progress-worker.ts',
  server: 'server/main.ts',
  'search-worker': 'server/search-worker.ts',
  extension: 'src/extension/main.ts',
  mcp: 'src/mcp/main.ts',
  'remote-worker': 'src/sync/worker.ts',
  ...Object.fromEntries(FORMATS.map((name) => [`format-${name}`, formatFile(name)])),
};

/** With `src/core`, what nearly every program needs. The parser of the command line is apart, since hooks do not. */
const EVERYDAY = ['src/cli/execute.ts', 'src/cli/commands/index.ts', 'src/formats/registry.ts'];

/** Each format is a file of its own, which its `index.ts` requires only where a project may have such a board. */
const formatsOnDemand = {
  name: 'formats-on-demand',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\/format$/ }, ({ kind, resolveDir }) =>
      kind === 'require-call' ? { path: `./format-${basename(resolveDir)}.js`, external: true } : undefined,
    ),
};

/** commander loads `child_process` for a feature that we do not use, which takes longer than commander itself. */
const commanderWithoutSpawn = {
  name: 'commander-without-spawn',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:child_process$/ }, ({ importer }) =>
      importer.includes(`${sep}commander${sep}`) ? { path: 'unused', namespace: 'empty' } : undefined,
    );
    bundler.onLoad({ filter: /^unused$/, namespace: 'empty' }, () => ({ contents: '' }));
  },
};

async function importedOnDemand(source) {
  const calls = [...(await readFile(source, 'utf8')).matchAll(/import\('(\..*?)'\)/g)];
  return calls.flatMap(([, path]) => ['.ts', '/index.ts'].map((end) => resolve(dirname(source), path + end)));
}

/**
 * esbuild makes a chunk for each combination of entry points that reach a module, and loading fifty chunks
 * costs more than splitting saves. With every entry point importing all the everyday code, that is one chunk,
 * and likewise for each format's reader.
 */
const oneEverydayChunk = {
  name: 'one-everyday-chunk',
  async setup(bundler) {
    const everyday = [
      ...EVERYDAY.map((path) => resolve(path)),
      ...SOURCES.filter((path) => path.startsWith(resolve('src/core') + sep)),
    ];
    const entries = new Set([
      ...Object.values(PROGRAMS).map((path) => resolve(path)),
      ...(await Promise.all(SOURCES.map(importedOnDemand))).flat(),
    ]);
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      if (!entries.has(path)) return undefined;
      const own = FORMATS.map(formatFile).filter((file) => path.startsWith(dirname(file) + sep));
      const imports = [...everyday, ...own].map((other) =>
        other === path ? '' : `import ${JSON.stringify(other)};`,
      );
      return { contents: imports.join('') + (await readFile(path, 'utf8')), loader: 'ts' };
    });
  },
};

const CHUNK_IMPORT = /import\s*\{([^}]*)\}\s*from\s*("\.\/chunk-\w+\.js");/g;
const LAST_EXPORT = /export\s*\{([^}]*)\};(?![^]*export\s*\{)/;

/**
 * esbuild splits only ES modules, which start slower than CommonJS. Its own conversion would put a getter
 * before each of the thousand names that chunks share. Plain properties do, as no module exports a `let`.
 */
async function asCommonJs(text, { minify, sourcemap }) {
  const linked = text
    .replace(CHUNK_IMPORT, (_, names, chunk) => `var {${names.replaceAll(' as ', ':')}}=require(${chunk});`)
    .replace(
      LAST_EXPORT,
      (_, names) => `module.exports={${names.replace(/([\w$]+) as ([\w$]+)/g, '$2:$1')}};`,
    );
  const options = { format: 'cjs', platform: 'node', supported: { 'dynamic-import': false } };
  return (await transform(`"use strict";${linked}`, { ...options, minify, sourcemap })).code;
}

export async function bundlePrograms(options) {
  const { outputFiles, metafile } = await build({
    ...options,
    entryPoints: PROGRAMS,
    format: 'esm',
    splitting: true,
    // V8 works out a literal's Unicode classes when it loads the file, whether or not the pattern is used.
    supported: { 'regexp-unicode-property-escapes': false },
    write: false,
    plugins: [...options.plugins, formatsOnDemand, commanderWithoutSpawn, oneEverydayChunk],
  });
  await Promise.all(
    outputFiles.map(async ({ path, text }) => {
      const code = await asCommonJs(text, options);
      if (basename(path) !== 'cli.js') return writeFile(path, code);
      return writeFile(path, `#!/usr/bin/env node\n${code}`, { mode: 0o755 });
    }),
  );
  return { metafile };
}
