import { distance } from 'fastest-levenshtein';
import { usage } from '../model/errors';

export const collapseSpace = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** On one line, and cut to at most this many characters. */
export function shorten(text: string, most = 80): string {
  const line = collapseSpace(text);
  if (line.length <= most) return line;
  // A character takes at most two units, so this much tells whether it is too long.
  const characters = [...line.slice(0, 2 * most + 1)];
  return characters.length > most ? `${characters.slice(0, most - 1).join('')}…` : line;
}

/** Splits a list typed with commas or spaces. */
export const splitWords = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Refuses text that a one-line place could not hold without it being read back as structure. */
export function requireOneLine(name: string, text: string): string {
  // eslint-disable-next-line no-control-regex -- control characters are what this refuses
  if (/[\0-\x08\n-\x1f\x7f-\x9f\u2028\u2029]/.test(text.trim())) {
    throw usage(`The ${name} must be one line, without control characters.`);
  }
  if (text.trim() === '') throw usage(`The ${name} cannot be empty.`);
  return text.trim();
}

/** Lowercase ASCII words joined by hyphens; empty when nothing folds to ASCII. */
export function slugOf(title: string): string {
  const folded = title.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return folded.replace(/[^a-z0-9]+/g, '-').replace(/^-|-$/g, '');
}

/** The candidates that a mistyped word most likely meant, best first. */
export function nearest(typed: string, candidates: Iterable<string>, most = 3): string[] {
  const fold = (word: string): string => word.toLowerCase().replace(/[-_ ]/g, '');
  const word = fold(typed);
  const allowed = Math.max(word.length > 3 ? 2 : 1, Math.floor(word.length / 3));
  const scored: [string, number][] = [];
  for (const candidate of candidates) {
    const other = fold(candidate);
    const abbreviates =
      Math.min(word.length, other.length) > 2 && (other.startsWith(word) || word.startsWith(other));
    const score = Math.min(distance(word, other), abbreviates ? allowed : Infinity);
    if (score <= allowed && candidate !== typed) scored.push([candidate, score]);
  }
  return scored
    .sort((a, b) => a[1] - b[1])
    .slice(0, most)
    .map(([candidate]) => candidate);
}
