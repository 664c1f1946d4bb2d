import { usage } from '../../../core/model/errors';
import { camelCase, type Call, type Flag } from '../../../operations/command';
import { splitList } from '../values';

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
