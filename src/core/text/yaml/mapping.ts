import type { Span } from '../edits';

/** One top-level key. Offsets are flat numbers because a large board has very many of these. */
export interface Entry {
  readonly key: string;
  /** By the YAML 1.2 core schema, so timestamps stay strings. Files may share it, so never change it. */
  readonly value: unknown;
  readonly keyStart: number;
  readonly keyEnd: number;
  /** With any quotes or brackets. Empty where no value is written. */
  readonly valueStart: number;
  readonly valueEnd: number;
  /** Where each item of a list stands. */
  readonly items: readonly Span[] | undefined;
}

export interface YamlProblem {
  readonly kind: 'malformed' | 'too-large';
  readonly message: string;
  readonly span: Span;
}

/** A YAML mapping within a larger text. A repeated key has several entries; formats judge that. */
export interface Mapping {
  readonly entries: readonly Entry[];
  /** From each `#` to the end of its line. */
  readonly comments: readonly Span[];
  /** Every key is a bare word at the start of a line, and every value is on lines of its own. */
  readonly isSimple?: true;
  /** With a problem, the entries are what could be made out. */
  readonly problem?: YamlProblem;
}

export const keySpan = (entry: Entry): Span => ({ start: entry.keyStart, end: entry.keyEnd });
export const valueSpan = (entry: Entry): Span => ({ start: entry.valueStart, end: entry.valueEnd });
export const entrySpan = (entry: Entry): Span => ({ start: entry.keyStart, end: entry.valueEnd });

export const lastEntry = (mapping: Mapping, key: string): Entry | undefined =>
  mapping.entries.findLast((entry) => entry.key === key);

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
