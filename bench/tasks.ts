/** A task as every board generator is given it, so that all formats and the peer hold the same work. */
export interface SeedTask {
  /** From 0. */
  readonly index: number;
  readonly title: string;
  readonly state: 'todo' | 'doing' | 'done';
  /** Indexes of earlier tasks. */
  readonly deps: readonly number[];
  readonly label: string;
  readonly phase: string;
  readonly priority: 0 | 1 | 2;
  readonly description: string;
  readonly criteria: readonly string[];
}

/** A linear congruential generator: the same boards on every machine. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

const VERBS = 'Add Fix Remove Cache Rename Document Measure Split Retry Validate'.split(' ');
const NOUNS = (
  'login session invoice export webhook parser cursor schema queue upload token report filter index ' +
  'account search billing locale avatar gateway ledger receipt timeout sitemap'
).split(' ');
const LABELS = 'api web docs infra mobile data'.split(' ');

/** One task in a hundred has this word, for searches to find. */
export const RARE_WORD = 'heron';

/** Three in ten are done, one in twenty is in progress, and four in ten have dependencies. The first is ready. */
export function seedTasks(count: number, seed = 1): SeedTask[] {
  const random = seededRandom(seed);
  const below = (limit: number) => Math.floor(random() * limit);
  const pick = (words: string[]) => words[below(words.length)];
  const words = (length: number) => Array.from({ length }, () => pick(NOUNS)).join(' ');
  return Array.from({ length: count }, (_, index) => {
    const roll = random();
    const depCount = index > 0 && random() < 0.4 ? 1 + below(3) : 0;
    return {
      index,
      title: `${pick(VERBS)} the ${words(3)} ${index}`,
      state: index === 0 || roll >= 0.35 ? 'todo' : roll < 0.3 ? 'done' : 'doing',
      deps: [...new Set(Array.from({ length: depCount }, () => index - 1 - below(Math.min(index, 50))))],
      label: pick(LABELS),
      phase: `phase-${index % 8}`,
      priority: [0, 1, 1, 1, 2][below(5)] as 0 | 1 | 2,
      description: `${pick(VERBS)} the ${words(12 + below(24))}${index % 100 === 7 ? ` ${RARE_WORD}` : ''}.`,
      criteria: Array.from({ length: 1 + below(3) }, () => `The ${words(5)} works`),
    };
  });
}
