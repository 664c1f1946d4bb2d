import assert from 'node:assert/strict';
import fc from 'fast-check';
import { hostAfter } from '../../src/core/files/overlay';
import { card, Kanban, TODO, uuid } from './support';

const pairsOf = (ids) => ids.flatMap((first, at) => ids.slice(at + 1).map((second) => `${first} ${second}`));

describe('Lanework: a reorder that renumbers', () => {
  it('puts no two cards, at any step, in an order that they had neither before nor after', () => {
    const orders = fc.array(fc.constantFrom(7, 1024, 3072, 5000), { minLength: 3, maxLength: 5 });
    let renumbered = 0;
    const property = fc.property(orders, fc.nat(), fc.nat(), (ranks, from, to) => {
      const session = new Kanban(
        Object.fromEntries(ranks.map((order, at) => [`${TODO}/${uuid(at + 1)}`, card('Card', order)])),
      ).session();
      const location = session.location();
      const board = session.inspect(location);
      const [moved, next] = [from, to].map((at) => board.tasks[at % ranks.length]);
      const { changes } = board.planner(session.actor(location)).reorder(moved, next);
      const pairsAfter = (steps) =>
        pairsOf(
          session
            .inspect(location, hostAfter(session.host, changes.slice(0, steps)))
            .tasks.map(({ id }) => id),
        );
      const allowed = new Set([...pairsAfter(0), ...pairsAfter(changes.length)]);
      for (let steps = 1; steps < changes.length; steps++)
        assert.deepEqual(
          pairsAfter(steps).filter((pair) => !allowed.has(pair)),
          [],
        );
      if (changes.length > 1) renumbered++;
    });
    fc.assert(property, { seed: 7, numRuns: 200 });
    assert.ok(renumbered > 10, `Only ${renumbered} were renumbered`);
  });
});
