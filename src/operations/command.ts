import { usage, type BoardError } from '../core/model/errors';
import type { Session } from './session';

/** `['--phase <name>', 'help']`. With `many`, it may be repeated. */
export type Flag = readonly [spelling: string, help: string, many?: 'many'];

/** Every command takes these. */
export const PLACE_FLAGS: readonly Flag[] = [
  ['-C <dir>', 'run as if started in this folder'],
  ['--board <path>', 'the board to use: its path, or its format'],
  ['--json', 'print one JSON document'],
];

/** Every command that writes takes these. */
export const WRITE_FLAGS: readonly Flag[] = [
  ['--as <name>', 'who is acting'],
  ['--dry-run', 'plan the write, but do not make it'],
  ['--allow <command>', 'let the board run exactly this command', 'many'],
];

/** What was typed. Flags are named in camel case. */
export interface Call {
  readonly args: readonly string[];
  /** A required argument, by position. */
  arg(index: number): string;
  text(flag: string): string | undefined;
  texts(flag: string): string[];
  /** A positive whole number. */
  count(flag: string): number | undefined;
  flag(flag: string): boolean;
  /** The text of a file that the user named; `-` is standard input. */
  input(path: string): string;
  /** Standard input, or nothing when that is a terminal. */
  piped(): string;
}

/** The name by which a Call knows the flag `--done-when`, or the flag for the field `due_date`. */
export const camelCase = (name: string): string =>
  name.replace(/[-_](.)/g, (_match, letter: string) => letter.toUpperCase());

/** The flags that were given, among those named for a field. */
export const fieldsIn = (call: Call, names: readonly string[]): Record<string, string> =>
  Object.fromEntries(
    names.flatMap((name) => {
      const value = call.text(camelCase(name));
      return value === undefined ? [] : [[name, value]];
    }),
  );

/** Reads `field=value` arguments. */
export function assignments(typed: readonly string[]): Record<string, string> {
  return Object.fromEntries(
    typed.map((assignment) => {
      const equals = assignment.indexOf('=');
      if (equals < 1) throw usage(`Expected <field>=<value>, not "${assignment}".`);
      return [assignment.slice(0, equals), assignment.slice(equals + 1)];
    }),
  );
}

export interface Reply {
  readonly json: unknown;
  text(): string;
  /** For standard error, beside the text. */
  readonly notes?: readonly string[];
  readonly exit?: number;
}

/** One command-line spelling of a verb. */
export interface Command {
  /** With a space for a subcommand: `dep add`. */
  readonly name: string;
  readonly aliases?: readonly string[];
  /** `<id> [text...]` */
  readonly args?: string;
  readonly summary: string;
  readonly flags?: readonly Flag[];
  /** Any other `--name value` is taken as `name=value` for this repeatable flag. */
  readonly otherFlagsGoTo?: string;
  /** Adds `--as` and `--dry-run`. */
  readonly writes?: boolean;
  run(call: Call, session: Session): Reply | Promise<Reply>;
}

/** The commands under `plainboard <format>`. Their session sees that format's boards only. */
export interface Dialect {
  readonly commands: readonly Command[];
  readonly defaultCommand?: string;
  /** The format's own spelling of `--as`, which may precede the command. */
  readonly actorFlag?: string;
  /** The command that git's commit hooks run. Exit code 4 stops the commit. */
  readonly commitCheck?: string;
  /** Where the format's own command line differs from ours. */
  exitCode?(error: BoardError): number;
}
