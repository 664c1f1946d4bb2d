import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { usage } from '../core/model/errors';
import type { Host } from '../core/model/host';
import type { Call } from '../operations/command';
import { isTerminal } from './terminal';

export type Options = Readonly<Record<string, string | string[] | boolean | undefined>>;

const STDIN = 0;

/** The value of `-C`. */
export function existingFolder(folder = '.'): string {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw usage(`There is no folder ${folder}.`);
  return folder;
}

/** `beforeTyping` is called when a person is about to type the input. */
export function callOf(
  args: readonly string[],
  options: Options,
  host: Host,
  beforeTyping: () => void,
): Call {
  const standardInput = (): string => {
    if (isTerminal(STDIN)) beforeTyping();
    const bytes = readFileSync(STDIN);
    if (!isUtf8(bytes)) throw usage('The standard input is not UTF-8 text.');
    return new TextDecoder().decode(bytes);
  };
  const text = (flag: string): string | undefined => {
    const value = options[flag];
    return typeof value === 'string' ? value : undefined;
  };
  return {
    args,
    text,
    arg(index) {
      const value = args[index];
      if (value === undefined) throw usage('An argument is missing. See --help.');
      return value;
    },
    texts(flag) {
      const value = options[flag];
      return Array.isArray(value) ? value : [];
    },
    count(flag) {
      const value = text(flag);
      if (value !== undefined && !/^[1-9]\d*$/.test(value))
        throw usage(`"${value}" is not a positive whole number.`);
      return value === undefined ? undefined : Number(value);
    },
    flag: (flag) => options[flag] === true,
    piped: () => (isTerminal(STDIN) ? '' : standardInput()),
    input(path) {
      if (path === '-') return standardInput();
      const file = host.files.read(resolve(host.cwd, path));
      if (!file) throw usage(`There is no file ${path}.`);
      return file.text;
    },
  };
}
