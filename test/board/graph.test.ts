import assert from 'node:assert/strict';
import fc from 'fast-check';
import { DependencyGraph } from '../../src/views/graph';
import { tree } from '../support/dottasks';
import { Project } from '../support/project';
import { layeredTasks } from './support/boards';

const HOUSE = {
  dig: { status: 'DONE' },
  pour: { deps: ['dig'] },
  frame: { deps: ['pour'] },
  wire: { deps: ['pour', 'permit'] },
  roof: { deps: ['frame'] },
  paint: {},
};

describe('plainboard graph', () => {
  const house = new Project(tree(HOUSE));

  it('prints Mermaid, with the critical path bold and a missing task dashed', () => {
    assert.equal(
      house.cli('graph').stdout,
      `flowchart LR
  n1["Title of dig<br>dig · DONE"]
  n2["Title of frame<br>frame · PENDING"]
  n3["Title of pour<br>pour · PENDING"]
  n4["Title of roof<br>roof · PENDING"]
  n5["Title of wire<br>wire · PENDING"]
  n6["permit<br>missing"]
  n3 ==> n2
  n1 --> n3
  n2 ==> n4
  n3 --> n5
  n6 --> n5
  classDef finished color:#6e7781
  class n1 finished
  classDef outside stroke-dasharray:4
  class n6 outside
`,
    );
  });

  it("gives one task's line, or every task", () => {
    const ids = (...args) =>
      house
        .ok('graph', ...args)
        .nodes.map(({ id }) => id)
        .sort();
    assert.deepEqual(ids('frame'), ['dig', 'frame', 'pour', 'roof']);
    assert.ok(ids('--all').includes('paint'));
    assert.deepEqual(house.ok('graph').critical_path, ['pour', 'frame', 'roof']);
    assert.match(house.refused(2, 'graph', '--format', 'png').message, /mermaid or dot/);
    house.refused(3, 'graph', 'cellar');
  });

  it('draws a cycle in red, and keeps titles as text', () => {
    const title = '"] --> x["<b>`a`</b> \\N %%{init}%% direction TB';
    const project = new Project(tree({ a: { deps: ['b'], body: `# ${title}\n` }, b: { deps: ['a'] } }));
    assert.equal(
      project.cli('graph', '--format', 'dot').stdout,
      `digraph tasks {
  rankdir=LR;
  node [shape=box, style=rounded];
  n1 [label="\\"] --> x[\\"<b>\`a\`</b> \\\\N %%{init}%% direction TB\\na · PENDING", color="#d1242f"];
  n2 [label="Title of b\\nb · PENDING", color="#d1242f"];
  n2 -> n1 [color="#d1242f"];
  n1 -> n2 [color="#d1242f"];
}
`,
    );
    const { text } = project.ok('graph');
    const label = /n1\["([^"<`%]*)<br>/.exec(text)[1];
    assert.equal(
      label.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code)),
      title,
    );
    // Mermaid would drop the whole line.
    assert.doesNotMatch(text, /direction\s/);
    assert.match(text, /linkStyle 0,1 stroke:#d1242f/);
  });

  it('is not held up by shared dependencies, and reports their one cycle once', () => {
    const layers = layeredTasks();
    const sound = new Project(tree(layers)).ok('graph');
    assert.deepEqual([sound.cycles, sound.edges.length, sound.critical_path.length], [[], 156, 40]);
    const looped = new Project(tree({ ...layers, a0: { deps: ['a39'] } })).ok('graph');
    assert.deepEqual(
      looped.cycles.map(({ length }) => length),
      [78],
    );
  });
});

describe('the dependency graph', () => {
  const graphOf = (needs, isDone = () => false) =>
    new DependencyGraph(
      needs.map((targets, index) => ({
        ...{ key: `${index}`, id: `${index}`, title: '', status: '' },
        state: isDone(index) ? 'done' : targets.every(isDone) ? 'ready' : 'blocked',
        dependencies: targets.map((target) => ({
          ref: `${target}`,
          id: `${target}`,
          reason: isDone(target) ? null : 'not-done',
        })),
      })),
    );
  const acyclic = fc
    .array(fc.uniqueArray(fc.nat(9), { maxLength: 3 }), { minLength: 1, maxLength: 10 })
    .map((needs) => needs.map((targets, index) => targets.filter((target) => target < index)));
  const done = fc.uniqueArray(fc.nat(9), { maxLength: 4 });

  it('finds a chain of unfinished tasks that no other is longer than', () => {
    const property = fc.property(acyclic, done, (needs, finished) => {
      const depth = (index) => (finished.includes(index) ? 0 : 1 + Math.max(0, ...needs[index].map(depth)));
      const longest = Math.max(...needs.map((_, index) => depth(index)));
      const path = graphOf(needs, (index) => finished.includes(index))
        .criticalPath()
        .map(({ id }) => Number(id));
      assert.equal(path.length, longest > 1 ? longest : 0);
      assert.ok(
        path.every(
          (index, step) => !finished.includes(index) && (step === 0 || needs[index].includes(path[step - 1])),
        ),
      );
    });
    fc.assert(property, { seed: 3 });
  });

  it('says that finishing a task unblocks exactly those that would become ready', () => {
    const property = fc.property(acyclic, done, (needs, finished) => {
      const graph = graphOf(needs, (index) => finished.includes(index));
      graph.nodes.forEach((node, chosen) => {
        const after = graphOf(needs, (index) => index === chosen || finished.includes(index)).nodes;
        const freed = graph.nodes.filter(
          ({ state }, index) => state === 'blocked' && after[index].state === 'ready',
        );
        assert.deepEqual(
          graph.unblockedBy(node).map(({ id }) => id),
          freed.map(({ id }) => id),
        );
      });
    });
    fc.assert(property, { seed: 4 });
  });

  it('follows a chain of 50,000 tasks, and cuts a neighbourhood out of it', () => {
    const graph = graphOf(Array.from({ length: 50_000 }, (_, index) => (index > 0 ? [index - 1] : [])));
    assert.equal(graph.criticalPath().length, 50_000);
    const near = graph.neighbourhood(graph.linked(false), [graph.nodes[700]], { nodes: 5, edges: 100 });
    assert.deepEqual(near.map(({ id }) => id).sort(), ['698', '699', '700', '701', '702']);
  });

  it('keeps a dense neighbourhood within its budget of edges', () => {
    const graph = graphOf(Array.from({ length: 60 }, (_, index) => [...Array(index).keys()]));
    const near = graph.neighbourhood(graph.nodes, [], { nodes: 60, edges: 50 });
    assert.equal(graph.edgesAmong(near).length, 45);
  });
});
