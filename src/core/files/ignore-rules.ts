import type ignore from 'ignore';
import type { Ignore } from 'ignore';

/** Patterns as a `.gitignore` has them. */
export function ignoreRules(patterns: string | readonly string[]): Ignore {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded on first use, to keep it off start-up
  return (require('ignore') as typeof ignore)({ ignorecase: false }).add(patterns);
}
