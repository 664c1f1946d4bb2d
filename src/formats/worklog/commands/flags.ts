import { usage } from '../../../core/model/errors';
import type { Call, Flag } from '../../../operations/command';
import { splitList } from '../values';

const camelCase = (name: string): string =>
  name.replace(/[-_](.)/g, (_match, letter: string) => letter.toUpperCase());

export function required(call: Call, flag: string): string {
  const value = call.text(camelCase(flag));
  if (value === undefined) throw usage(`--${flag} is required.`, { flag });
  return value;
}

/** A flag that takes a comma-separated list, and may be repeated. */
export const listFlag = (name: string, help: string): Flag => [`--${name} <list>`, help, 'many'];
export const listIn = (call: Call, flag: string): string[] => call.texts(camelCase(flag)).flatMap(splitList);

export const fieldFlag = (name: string, help: string): Flag => [
  `--${name.replaceAll('_', '-')} <value>`,
  help,
];

export const fieldsIn = (call: Call, names: readonly string[]): Record<string, string> =>
  Object.fromEntries(
    names.flatMap((name) => {
      const value = call.text(camelCase(name));
      return value === undefined ? [] : [[name, value]];
    }),
  );
