import { BoardError, usage } from '../../core/model/errors';

const ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz';
const MOST_ATTEMPTS = 1000;

export const isTaskId = (id: string): boolean => /^(?:k[0-9a-hjkmnp-tv-z]{4}|T\d+)$/.test(id);
export const isChoreId = (id: string): boolean => /^R\d+$/.test(id);

export function requireTaskId(id: string): string {
  if (isTaskId(id)) return id;
  throw usage(`"${id}" is not a task id: "k" and four of 0-9 and a-z without i, l, o, u; or "T" and digits.`);
}

/** The words of a text that have the shape of a task's id. */
export const idsIn = (text: string): string[] => (text.match(/\w+/g) ?? []).filter(isTaskId);

/** Random, never the highest plus one: two branches that count would mint the same id. */
export function mintId(random: () => number, isTaken: (id: string) => boolean): string {
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const id = `k${Array.from({ length: 4 }, () => ALPHABET[Math.floor(random() * ALPHABET.length)]).join('')}`;
    if (!isTaken(id)) return id;
  }
  throw new BoardError('INTERNAL', `No free id was found in ${MOST_ATTEMPTS} attempts.`);
}
