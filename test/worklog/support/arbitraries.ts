import fc from 'fast-check';
import { A, B, C } from './log';

const members = fc.record({ labels: fc.subarray(['api', 'db', 'ui'], { minLength: 1 }) });
const assignments = fc.record(
  {
    title: fc.constantFrom('One', 'Two', 'Drei ✓'),
    priority: fc.constantFrom('P0', 'P1', null),
    status: fc.constantFrom('todo', 'in_progress', 'done'),
    type: fc.constantFrom('bug', 'story'),
    labels: fc.subarray(['api', 'db']),
  },
  { requiredKeys: [], noNullPrototype: true },
);

/** An event of any operation on one of three items, still without its id. */
export const someEvent = fc
  .tuple(
    fc.constantFrom(A, A, B, C),
    fc.oneof(
      fc.record({ op: fc.constantFrom('create', 'update'), set: assignments }),
      fc.record({ op: fc.constant('update'), add: members, del: members }, { requiredKeys: ['op'] }),
      fc.record({
        op: fc.constant('close'),
        set: fc.constantFrom({}, { status: 'cancelled', resolution: 'No' }),
      }),
      fc.constant({ op: 'reopen' }),
      fc.record({
        op: fc.constant('conflict'),
        set: fc.record({
          field: fc.constantFrom('title', 'priority', 'labels'),
          remote: fc.constantFrom('x', 'y'),
        }),
      }),
    ),
  )
  .map(([item, rest]) => ({ item, ...rest }));

/** Uniform numbers that repeat for a seed. */
export function seededRandom(seed) {
  let state = BigInt(seed);
  return () => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return Number(state >> 32n) / 2 ** 32;
  };
}
