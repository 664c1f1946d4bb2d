// Installs every program that the tests use. One that cannot be had is an error only in CI.
import { obtain, TOOL_NAMES } from './tools.mjs';

for (const name of TOOL_NAMES) {
  const { path, problem } = obtain(name);
  console.log(path ? `${name}: ${path}` : problem);
  if (problem && process.env.CI) process.exitCode = 1;
}
