import assert from 'node:assert/strict';
import fc from 'fast-check';
import { hostAfter } from '../../src/core/files/overlay';
import { pathsWritten } from '../../src/core/model/change';
import { BoardError, orRefusal } from '../../src/core/model/errors';
import { taskJson } from '../../src/operations/results';
import { A, B, C, card, dependsOn, DOING, file, Kanban, THEN, TODO, uuid } from './support';

const TEXTS = [
  card('Plain'),
  card('First', 1),
  card('Deleted', 1024, `deleted: ${THEN}`),
  file('title: "open'),
];

describe('Lanework: reading again after changes to folders', () => {
  it('finds that a short link no longer names one card, once another begins like it', () => {
    const twin = `${B.slice(0, -1)}f`;
    const project = new Kanban({
      [`${TODO}/${A}`]: TEXTS[0],
      [`${TODO}/${B}`]: TEXTS[0],
      [`${TODO}/${A}/relations/${uuid(16)}`]: dependsOn(B.slice(0, 8)),
    });
    const session = project.session();
    const board = session.inspect(session.location());
    const kinds = (reading) => reading.findings().map(({ kind }) => kind);
    assert.deepEqual(kinds(board), []);
    const add = { kind: 'create', file: project.path(project.at(TODO, twin, 'index.md')), text: TEXTS[0] };
    const after = board.afterChanges(pathsWritten(add), hostAfter(session.host, [add]));
    assert.deepEqual(kinds(after), ['dependency-missing']);
  });

  it('gives what a new reading would, and leaves the earlier reading as it was', () => {
    const project = new Kanban({
      [`${TODO}/${A}`]: TEXTS[0],
      [`${TODO}/${B}`]: TEXTS[0],
      [`${DOING}/${C}`]: TEXTS[0],
      [`${TODO}/${A}/relations/${uuid(16)}`]: dependsOn(B),
    });
    const place = fc
      .tuple(
        fc.constantFrom(TODO, DOING, TODO, DOING, '.trash'),
        fc.constantFrom(A, B, C, uuid(9), uuid(9).toUpperCase()),
      )
      .map((steps) => project.path(project.at(...steps)));
    const change = fc.oneof(
      fc.record({ kind: fc.constantFrom('move', 'move', 'move', 'copy'), file: place, to: place }),
      fc.record({
        kind: fc.constant('delete'),
        file: fc.tuple(place, fc.constantFrom('', '/index.md', '/relations')).map((p) => p.join('')),
      }),
      fc.record({
        kind: fc.constant('create'),
        file: place.map((path) => `${path}/index.md`),
        text: fc.constantFrom(...TEXTS),
      }),
      fc.record({
        kind: fc.constant('create'),
        file: place.map((path) => `${path}/relations/${uuid(17)}/index.md`),
        text: fc.constant(dependsOn(A)),
      }),
    );
    const view = (board) => ({
      tasks: [...board.tasks, ...board.shelved()].map((task) => [
        taskJson(board, task),
        board.find(task.id) === task,
      ]),
      findings: board
        .findings()
        .map(({ file, message }) => `${file} ${message}`)
        .sort(),
    });
    const session = project.session();
    const location = session.location();
    let spared = 0;
    const property = fc.property(fc.array(change, { size: 'medium', maxLength: 20 }), (changes) => {
      let { host } = session;
      let board = session.inspect(location);
      for (const step of changes) {
        const next = orRefusal(() => hostAfter(host, [step]));
        if (next instanceof BoardError) continue;
        const [before, quick] = [view(board), board.afterChanges(pathsWritten(step), next)];
        const whole = session.inspect(location, next);
        if (quick) assert.deepEqual([view(quick), view(board)], [view(whole), before]);
        if (quick) spared++;
        [host, board] = [next, quick ?? whole];
      }
    });
    fc.assert(property, { seed: 6, numRuns: 200 });
    assert.ok(spared > 100, `Only ${spared} readings were spared`);
  });
});
