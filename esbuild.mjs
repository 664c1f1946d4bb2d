import { mkdir, rm, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { bundlePrograms } from './scripts/bundle-programs.mjs';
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
const node = {
  ...common,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  mainFields: ['module', 'main'],
  external: ['vscode'],
};

/** Large libraries that are not always needed. Each is a file of its own, loaded on first use. */
const LIBRARIES = { yaml: 'yaml', ignore: 'ignore', 'language-client': 'vscode-languageclient/node' };
const librariesApart = {
  name: 'libraries-apart',
  setup(bundler) {
    for (const [name, library] of Object.entries(LIBRARIES))
      bundler.onResolve({ filter: new RegExp(`^${library}$`) }, () => ({
        path: `./${name}.js`,
        external: true,
      }));
  },
};

await rm('dist', { recursive: true, force: true });
await mkdir('dist');
// Node reads the nearest package.json at every start, and the extension's own is large.
await writeFile('dist/package.json', '{ "type": "commonjs" }\n');
const builds = await Promise.all([
  bundlePrograms({ ...node, plugins: [librariesApart] }),
  // The thread that reads ahead shares no chunk, because it has to start at once.
  build({ ...node, entryPoints: { ...LIBRARIES, 'read-ahead-worker': 'src/cli/read-ahead-worker.ts' } }),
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
