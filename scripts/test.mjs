import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { installDependencies, repository } from './dependencies.mjs';

const COUNTS = 'test-results/counts.json';
const DRIVES_A_BROWSER = /^test[\\/](?:vscode|board)/;

process.chdir(repository);
installDependencies();
mkdirSync('test-results', { recursive: true });

const succeeds = (command) => spawnSync(command, { shell: true, stdio: 'inherit' }).status === 0;
const failedChecks = ['build', 'typecheck', 'lint'].filter(
  (script) => !succeeds(`npm run --silent ${script}`),
);

const total = (counts, outcome) => Object.values(counts).reduce((sum, file) => sum + file[outcome], 0);

/** The counts of each file that ran. */
function mocha(args) {
  writeFileSync(COUNTS, '{}');
  const program = ['node_modules/mocha/bin/mocha.js', '--reporter', './scripts/counting-reporter.mjs'];
  const { status } = spawnSync(process.execPath, [...program, ...args], { stdio: 'inherit' });
  const counts = JSON.parse(readFileSync(COUNTS, 'utf8'));
  // A run that crashed, or that found no test, has failed even though no test did.
  if (total(counts, 'fail') === 0 && (status !== 0 || total(counts, 'pass') === 0))
    failedChecks.push('mocha');
  return counts;
}

const counts = mocha(process.argv.slice(2));

// VS Code drops a key or a click that comes while it is busy. A file's tests share one window and build on
// each other, so the whole file gets one more try. No other test does.
const again = Object.keys(counts).filter((file) => counts[file].fail > 0 && DRIVES_A_BROWSER.test(file));
if (again.length > 0) {
  Object.assign(counts, mocha(again));
  console.log(`Failed at first, and ran a second time: ${again.join(', ')}`);
}

if (failedChecks.length > 0) console.log(`Failed checks: ${failedChecks.join(', ')}`);
const failed = total(counts, 'fail') + failedChecks.length;
const skipped = total(counts, 'pending');
if (skipped > 0) console.log(`${skipped} skipped`);
console.log(`${total(counts, 'pass')} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
