import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const repository = fileURLToPath(new URL('..', import.meta.url));

const modified = (name) => statSync(repository + name, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Installs the npm packages if they are missing, or older than the lock file. */
export function installDependencies() {
  if (modified('node_modules/.package-lock.json') >= modified('package-lock.json')) return;
  execSync('npm ci --no-audit --no-fund', { cwd: repository, stdio: 'inherit' });
}
