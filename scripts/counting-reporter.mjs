import { writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import Mocha from 'mocha';

/** Mocha's usual report, with each file's counts also saved for the test script. */
export default class CountingReporter extends Mocha.reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    const counts = {};
    for (const outcome of ['pass', 'fail', 'pending']) {
      runner.on(outcome, ({ file = 'hooks' }) => {
        (counts[relative('.', file)] ??= { pass: 0, fail: 0, pending: 0 })[outcome]++;
      });
    }
    runner.once('end', () => writeFileSync('test-results/counts.json', JSON.stringify(counts)));
  }
}
