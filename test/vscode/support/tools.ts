import { obtain } from '../../../scripts/editor/tools.mjs';

const reported = new Set();

/** The path of `code-server`, `chromium`, `neovim` or `gitea`. Without it the test is skipped, or in CI fails. */
export function requireTool(test, name) {
  const { path, problem } = obtain(name);
  if (path) return path;
  if (process.env.CI) throw new Error(problem);
  if (!reported.has(name)) console.warn(`    Skipped: ${problem}`);
  reported.add(name);
  return test.skip();
}
