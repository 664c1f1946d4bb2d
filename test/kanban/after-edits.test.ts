import assert from 'node:assert/strict';
import fc from 'fast-check';
import { OverlayFiles } from '../../src/core/files/overlay';
import { taskJson } from '../../src/operations/results';
import { A, B, C, card, dependsOn, DOING, file, Kanban, THEN, TODO, uuid } from './support';

const TEXTS = [
  card('Plain'),
  card('Retitled', 1024, '', 'With a body'),
  card('Moved down', 9999),
  card('Hinted', 1024, 'due: soon\nlabels: [bug]'),
  card('Waits', 1024, 'waiting: {for: ann}'),
  card('Held', 1024, 'claimed: {by: ann, until: 2999-01-01T00:00:00Z}'),
  card('Deleted', 1024, `deleted: ${THEN}`),
  file('title: "open'),
];

const RELATIONS = [...[A, B, C, uuid(9)].map((id) => dependsOn(id)), file('rel: [')];

describe('Lanework: reading again after edits', () => {
  it('finds a lease that has run out since the last reading', () => {
    const held = card('Held', 1024, 'claimed: {by: ann, until: 2999-01-01T00:00:00Z}');
    const session = new Kanban({ [`${DOING}/${A}`]: held }).session();
    const kinds = (board) => board.findings().map(({ kind }) => kind);
    const board = session.inspect(session.location());
    assert.deepEqual(kinds(board), []);
    const later = { ...session.host, now: () => Date.parse('3000-01-01T00:00:00Z') };
    assert.deepEqual(kinds(board.afterChanges([], later)), ['lease-expired']);
  });

  it('gives what a new reading would', () => {
    const cards = [`${TODO}/${A}`, `${TODO}/${B}`, `${DOING}/${C}`];
    const relations = cards.map((path, n) => `${path}/relations/${uuid(16 + n)}`);
    const project = new Kanban({
      ...Object.fromEntries(cards.map((path) => [path, TEXTS[0]])),
      [`${TODO}/${A}/notes.txt`]: '',
      [`${TODO}/${A}/relations/${uuid(16)}`]: dependsOn(B),
      [`${TODO}/${B}/relations/${uuid(17)}`]: dependsOn(A),
      [`${DOING}/${C}/relations/${uuid(18)}`]: dependsOn(uuid(9)),
    });
    const view = (board) => ({
      tasks: board.tasks.map((task) => [taskJson(board, task), board.body(task)]),
      dependants: board.tasks.map((task) =>
        board.dependants(task).map((other) => board.tasks.indexOf(other)),
      ),
      areTargetsCurrent: board.tasks.every(({ dependencies }) =>
        dependencies.every(({ local, target }) => !local || board.tasks.includes(target)),
      ),
      findings: board
        .findings()
        .map(({ file, span, message }) => `${file}:${span.start} ${message}`)
        .sort(),
    });
    let spared = 0;
    const edit = (paths, texts) =>
      fc.tuple(fc.constantFrom(...paths), fc.constantFrom(...texts), fc.boolean());
    const steps = fc.array(fc.oneof(edit([...cards, TODO], TEXTS), edit(relations, RELATIONS)));
    const property = fc.property(steps, (edits) => {
      const session = project.session();
      const location = session.location();
      const files = new OverlayFiles(session.host.files, Date.now);
      const read = () => session.inspect(location, { ...session.host, files });
      let board = read();
      for (const [path, text, isLookedAt] of edits) {
        const edited = project.path(project.at(path, 'index.md'));
        files.setText(edited, text);
        const next = board.afterChanges([edited], board.host);
        if (next) spared++;
        board = next ?? read();
        if (isLookedAt) assert.deepEqual(view(board), view(read()));
      }
    });
    fc.assert(property, { seed: 5, numRuns: 300 });
    assert.ok(spared > 50, `Only ${spared} readings were spared`);
  });
});
