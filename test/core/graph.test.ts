import assert from 'node:assert/strict';
import fc from 'fast-check';
import { cyclicGroups, shortestPath } from '../../src/core/graph/cycles';

describe('cycle detection', () => {
  it('finds exactly the nodes that can reach themselves', () => {
    fc.assert(
      fc.property(
        fc.array(fc.array(fc.nat(7), { maxLength: 2 }), { minLength: 8, maxLength: 8 }),
        (edges) => {
          const nodes = [...edges.keys()];
          const successors = (node) => edges[node];
          const inCycle = nodes.filter((node) => shortestPath(node, (other) => other === node, successors));
          assert.deepEqual(cyclicGroups(nodes, successors).flat().sort(), inCycle);
        },
      ),
      { seed: 4, numRuns: 500 },
    );
  });

  it('follows a chain far deeper than the call stack', () => {
    const nodes = [...Array(100_000).keys()];
    assert.equal(cyclicGroups(nodes, (node) => [(node + 1) % nodes.length])[0].length, nodes.length);
  });
});
