import { rm } from 'node:fs/promises';
import { build } from 'esbuild';

/** `yaml` is large and rarely needed, so every Node bundle loads one shared copy, on first use. */
const sharedYaml = {
  name: 'shared-yaml',
  setup: (bundler) => bundler.onResolve({ filter: /^yaml$/ }, () => ({ path: './yaml.js', external: true })),
};

/** Trackers and wikis are a bundle of their own, so that other commands never parse them. */
const sharedRemotes = {
  name: 'shared-remotes',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\.\/sync\/remotes$/ }, () => ({ path: './remotes.js', external: true })),
};

const common = {
  bundle: true,
  minify: !process.argv.includes('--debug'),
  sourcemap: process.argv.includes('--debug'),
  outdir: 'dist',
  logLevel: 'warning',
};
const node = { ...common, platform: 'node', target: 'node20', format: 'cjs', mainFields: ['module', 'main'] };
const ours = { ...node, plugins: [sharedYaml, sharedRemotes], external: ['vscode'] };

await rm('dist', { recursive: true, force: true });
await Promise.all([
  build({ ...node, entryPoints: { yaml: 'yaml' } }),
  build({
    ...common,
    entryPoints: ['main.tsx', 'styles/index.css'].map((name) => ({ in: `webview/${name}`, out: 'webview' })),
    target: 'es2023',
    // The icon font goes into the style sheet, so that an exported page needs no other file.
    loader: { '.ttf': 'dataurl' },
  }),
  build({ ...ours, entryPoints: { cli: 'src/cli/main.ts' }, banner: { js: '#!/usr/bin/env node' } }),
  build({ ...ours, entryPoints: { remotes: 'src/sync/remotes.ts', 'remote-worker': 'src/sync/worker.ts' } }),
  build({ ...ours, entryPoints: { mcp: 'src/mcp/main.ts' } }),
  build({ ...ours, entryPoints: { server: 'server/main.ts' } }),
  build({ ...ours, entryPoints: { extension: 'src/extension/main.ts' } }),
]);
