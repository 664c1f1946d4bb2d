import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { installDependencies, repository } from './dependencies.mjs';

const COUNTS = 'test-results/counts.json';

process.chdir(repository);
installDependencies();
mkdirSync('test-results', { recursive: true });
rmSync(COUNTS, { force: true });

const succeeds = (command) => spawnSync(command, { shell: true, stdio: 'inherit' }).status === 0;
const failedChecks = ['build', 'typecheck', 'lint'].filter(
  (script) => !succeeds(`npm run --silent ${script}`),
);

const mocha = ['node_modules/mocha/bin/mocha.js', '--reporter', './scripts/counting-reporter.mjs'];
const { status } = spawnSync(process.execPath, [...mocha, ...process.argv.slice(2)], { stdio: 'inherit' });
const {
  passes = 0,
  failures = 0,
  pending = 0,
} = JSON.parse(readFileSync(COUNTS, { encoding: 'utf8', flag: 'a+' }) || '{}');

// A run that crashed, or that found no test, has failed even though no test did.
if (failures === 0 && (status !== 0 || passes === 0)) failedChecks.push('mocha');
if (failedChecks.length > 0) console.log(`Failed checks: ${failedChecks.join(', ')}`);
const failed = failures + failedChecks.length;
console.log(`${passes} passed, ${failed} failed${pending > 0 ? `, ${pending} skipped` : ''}`);
process.exitCode = failed > 0 ? 1 : 0;
