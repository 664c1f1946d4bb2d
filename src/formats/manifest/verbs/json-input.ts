import { BoardError, orRefusal, usage } from '../../../core/model/errors';
import { nearest } from '../../../core/text/words';
import { isRecord } from '../../../core/text/yaml/mapping';

// The JSON documents that batches come as. Every fault in one is reported at once, since an agent pays for each try.

export type JsonObject = Readonly<Record<string, unknown>>;

const MOST_PROBLEMS_SHOWN = 30;

export class Problems {
  private readonly found: string[] = [];

  add(where: string, problem: string): void {
    this.found.push(`${where}: ${problem}`);
  }

  /** The result of `step`, or nothing if it refuses. */
  attempt<T>(where: string, step: () => T): T | undefined {
    const result = orRefusal(step);
    return result instanceof BoardError ? void this.add(where, result.message) : result;
  }

  refuseAny(): void {
    if (this.found.length === 0) return;
    const lines = this.found.slice(0, MOST_PROBLEMS_SHOWN).map((problem) => `\n  ${problem}`);
    throw usage(`Nothing was written.${lines.join('')}`, { problems: this.found });
  }
}

export function parseObject(text: string): JsonObject {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw usage(`The input is not JSON: ${(error as Error).message}`);
  }
  if (!isRecord(value)) throw usage('The input must be one JSON object.');
  return value;
}

export function listIn(object: JsonObject, key: string, mayBeEmpty = false): JsonObject[] {
  const list = object[key];
  if (!Array.isArray(list) || !list.every(isRecord)) throw usage(`"${key}" must be an array of objects.`);
  if (list.length === 0 && !mayBeEmpty) throw usage(`"${key}" is empty.`);
  return list;
}

export function textIn(object: JsonObject, key: string): string {
  const value = object[key];
  if (typeof value !== 'string' || value.trim() === '') throw usage(`"${key}" is required, as text.`);
  return value;
}

export function textsIn(object: JsonObject, key: string): string[] {
  const list = object[key] ?? [];
  if (Array.isArray(list) && list.every((item) => typeof item === 'string')) return list;
  throw usage(`"${key}" must be an array of strings.`);
}

/** Field values from camel-cased keys. `null` clears a field. */
export function fieldsOf(object: JsonObject, allowed: readonly string[]): Record<string, string> {
  return Object.fromEntries(
    Object.entries(object).map(([key, value]) => {
      if (!allowed.includes(key)) {
        const [guess] = nearest(key, allowed);
        throw usage(
          `"${key}" is not a key here. ${guess ? `Did you mean ${guess}?` : `Use ${allowed.join(', ')}.`}`,
        );
      }
      if (value !== null && typeof value !== 'string') throw usage(`"${key}" must be text or null.`);
      return [key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`), value ?? '-'];
    }),
  );
}
