import type { Format } from '../core/model/format';
import type { Dialect } from './command';
import type { Hooks } from './hooks/format-hooks';
import type { Teamwork } from './teamwork';
import type { Verb } from './verb';

/** A format, with what is peculiar to it. Those parts load on demand, to keep start-up short. */
export interface FormatPlugin extends Format {
  verbs(): Promise<readonly Verb[]>;
  dialect(): Promise<Dialect>;
  /** Loaded with the format, since agents run hooks at every step. */
  readonly hooks?: Hooks;
  teamwork?(): Promise<Teamwork>;
}
