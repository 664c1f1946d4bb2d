import { writeFileSync } from 'node:fs';
import Mocha from 'mocha';

/** Mocha's usual report, with the totals also saved for the test script. */
export default class CountingReporter extends Mocha.reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once('end', () => writeFileSync('test-results/counts.json', JSON.stringify(runner.stats)));
  }
}
