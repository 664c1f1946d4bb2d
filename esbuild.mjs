import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, resolve, sep } from 'node:path';
import { build, transform } from 'esbuild';
import { thirdPartyNotices } from './scripts/third-party-notices.mjs';

const isDebug = process.argv.includes('--debug');
const common = {
  bundle: true,
  minify: !isDebug,
  sourcemap: isDebug && 'inline',
  outdir: 'dist',
  logLevel: 'warning',
  metafile: true,
};
const node = { ...common, platform: 'node', target: 'node20', format: 'cjs', mainFields: ['module', 'main'] };

const FORMATS = (await readdir('src/formats')).filter((name) => !name.endsWith('.ts'));

const PROGRAMS = {
  cli: 'src/cli/main.ts',
  server: 'server/main.ts',
  mcp: 'src/mcp/main.ts',
  'remote-worker': 'src/sync/worker.ts',
  ...Object.fromEntries(FORMATS.map((name) => [`format-${name}`, `src/formats/${name}/format.ts`])),
};

/** Each format is a file of its own, which its `index.ts` requires only where a project may have such a board. */
const formatsOnDemand = {
  name: 'formats-on-demand',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\/format$/ }, ({ kind, resolveDir }) =>
      kind === 'require-call' ? { path: `./format-${basename(resolveDir)}.js`, external: true } : undefined,
    ),
};

/** `yaml` is large and rarely needed, so every Node bundle loads one shared copy, on first use. */
const sharedYaml = {
  name: 'shared-yaml',
  setup: (bundler) => bundler.onResolve({ filter: /^yaml$/ }, () => ({ path: './yaml.js', external: true })),
};

/**
 * esbuild makes a chunk for each combination of entry points that reach a module, and loading fifty chunks
 * costs more than splitting saves. With every entry point importing all the everyday code, that is one chunk,
 * and likewise for each format's reader.
 */
function oneEverydayChunk() {
  const everyday = ['src/formats/registry.ts', 'src/store/disk-store.ts', 'src/cli/commands.ts'];
  const importsFor = (entry) => {
    const format = FORMATS.find((name) => entry.startsWith(resolve('src/formats', name) + sep));
    const paths = [...everyday, ...(format ? [`src/formats/${format}/format.ts`] : [])].map((path) =>
      resolve(path),
    );
    return paths.flatMap((path) => (path === entry ? [] : `import ${JSON.stringify(path)};`)).join('');
  };
  const entries = new Set(Object.values(PROGRAMS).map((path) => resolve(path)));
  return {
    name: 'one-everyday-chunk',
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
        if (kind === 'dynamic-import')
          for (const end of ['.ts', '/index.ts']) entries.add(resolve(resolveDir, path + end));
      });
      bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) =>
        entries.has(path)
          ? { contents: importsFor(path) + (await readFile(path, 'utf8')), loader: 'ts' }
          : undefined,
      );
    },
  };
}

/** The programs share chunks and load the rest on demand. esbuild splits only ES modules, which start slower. */
async function buildPrograms() {
  const plugins = [sharedYaml, formatsOnDemand, oneEverydayChunk()];
  const { outputFiles, metafile } = await build({
    ...node,
    entryPoints: PROGRAMS,
    format: 'esm',
    splitting: true,
    write: false,
    plugins,
  });
  const asCommonJs = {
    format: 'cjs',
    platform: 'node',
    minify: !isDebug,
    sourcemap: common.sourcemap,
    supported: { 'dynamic-import': false },
  };
  await Promise.all(
    outputFiles.map(async ({ path, text }) => {
      const { code } = await transform(text, asCommonJs);
      const isCommand = basename(path) === 'cli.js';
      await writeFile(path, isCommand ? `#!/usr/bin/env node\n${code}` : code, {
        mode: isCommand ? 0o755 : 0o644,
      });
    }),
  );
  return { metafile };
}

await rm('dist', { recursive: true, force: true });
await mkdir('dist');
const builds = await Promise.all([
  buildPrograms(),
  build({ ...node, entryPoints: { yaml: 'yaml' } }),
  build({
    ...node,
    entryPoints: { extension: 'src/extension/main.ts' },
    plugins: [sharedYaml],
    external: ['vscode'],
  }),
  build({
    ...common,
    entryPoints: ['main.tsx', 'styles/index.css'].map((name) => ({ in: `webview/${name}`, out: 'webview' })),
    target: 'es2023',
    // The icon font goes into the style sheet, so that an exported page needs no other file.
    loader: { '.ttf': 'dataurl' },
  }),
]);
await writeFile(
  'dist/THIRD-PARTY-NOTICES.txt',
  thirdPartyNotices(builds.flatMap(({ metafile }) => Object.keys(metafile.inputs))),
);
