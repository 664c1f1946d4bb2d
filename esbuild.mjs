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
const node = { ...common, platform: 'node', target: 'node20', format: 'cjs', mainFields: ['module', 'main'] };

/** `yaml` is large and rarely needed, so every Node bundle loads one shared copy, on first use. */
const sharedYaml = {
  name: 'shared-yaml',
  setup: (bundler) => bundler.onResolve({ filter: /^yaml$/ }, () => ({ path: './yaml.js', external: true })),
};

await rm('dist', { recursive: true, force: true });
await mkdir('dist');
const builds = await Promise.all([
  bundlePrograms({ ...node, plugins: [sharedYaml] }),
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
