import assert from 'node:assert/strict';
import { A, B, BOARD, card, DOING, Kanban, TODO } from '../kanban/support';
import { run, runLater, runWithFault, withReplaced } from '../reliability/support/running';
import { tree } from '../support/dottasks';
import { newBoard } from '../support/every-format';
import { ids, Project } from '../support/project';

const fs = process.getBuiltinModule('node:fs');

/** A project on which the command met this fault at the first call that `isFatal` picks. */
async function interrupted(make, args, isFatal, fault = 'crash') {
  const step = (await runWithFault(await make(), args)).steps.findIndex(isFatal);
  assert.ok(step >= 0);
  const project = await make();
  await runWithFault(project, args, fault, step + 1);
  return project;
}

describe('a change of phase that was killed with both files there', () => {
  const halfMoved = () =>
    interrupted(
      () => new Project(tree({ one: {} })),
      ['set', 'one', 'phase=later'],
      ({ name, target }) => name === 'rmSync' && target.endsWith('build/one.md'),
    );

  it('reads as made, is reported, and is finished by any write to the task', async () => {
    for (const args of [['claim'], ['note', 'one', 'Noted'], ['remove', 'one'], ['rename', 'one', 'uno']]) {
      const project = await halfMoved();
      const { tasks } = await project.run('list');
      assert.deepEqual(
        tasks.map(({ phase }) => phase),
        ['later'],
      );
      const { findings } = await project.run('lint');
      assert.deepEqual(
        findings.map(({ kind, file }) => [kind, file]),
        [['duplicate-id', project.path('.tasks/build/one.md')]],
      );
      assert.equal((await runLater(project, args)).code, 0);
      assert.deepEqual([project.list('.tasks/build'), (await project.run('lint')).findings], [[], []]);
    }
  });

  it('is two tasks again once somebody edits the old file, which is then never deleted', async () => {
    const project = await halfMoved();
    fs.appendFileSync(project.path('.tasks/build/one.md'), 'More\n');
    assert.deepEqual(ids(await project.run('list')), ['one', 'one']);
    assert.match(
      (await runLater(project, ['set', 'one', 'phase=later'])).stderr,
      /Several tasks have the id/,
    );
  });
});

describe('a move of a card that was killed before its folder moved', () => {
  it('leaves the card in its place, until it is given another', async () => {
    const board = await interrupted(
      () => new Kanban({ [`${TODO}/${A}`]: card('One', 1), [`${TODO}/${B}`]: card('Two', 2) }),
      ['status', A, 'Done'],
      ({ name, target }) => name === 'renameSync' && target.endsWith(A),
    );
    await runLater(board, ['set', A, 'title=First']);
    assert.deepEqual(board.titles(), ['First', 'Two']);
    await run(board, ['reorder', A]);
    assert.deepEqual(board.titles(), ['Two', 'First']);
    assert.doesNotMatch(board.read(`${BOARD}/${TODO}/${A}/index.md`), /leaving/);
  });
});

describe('a write that fails halfway', () => {
  it('leaves no note in the journal of a drop that did not happen', async () => {
    const project = await interrupted(
      () => new Project({ '.claude/TASKS.md': '## T1 [todo] One\n', '.claude/tasks/T1.md': 'Why\n' }),
      ['manifest', 'drop', 'T1'],
      ({ name, target }) => name === 'renameSync' && target.includes('.tmp.TASKS.md'),
      'failed rename',
    );
    const [day] = project.list('.claude/journal');
    assert.deepEqual(
      [project.read(`.claude/journal/${day}`).trim(), project.list('.claude/tasks')],
      ['', ['T1.md']],
    );
  });

  it('does not approve the first half of a command', async () => {
    const project = new Project(tree({ one: {} }));
    await project.run('approve', { command: 'rm -r build/old' });
    const { writeFileSync } = fs;
    const halving = (path, text) => writeFileSync(path, text.slice(0, 11));
    await withReplaced(fs, 'writeFileSync', halving, () =>
      project.run('approve', { command: 'rm -r build/new' }),
    );
    assert.deepEqual(project.session().programs().approved(project.root), ['rm -r build/old']);
  });
});

describe('a compaction that was not committed', () => {
  it('does not let later work into its commit', async () => {
    const { project } = await newBoard('worklog', ['One']);
    await project.commit().run('worklog.compact');
    await project.run('add', { title: 'Two' });
    await assert.rejects(project.run('worklog.compact', { commit: true }), /uncommitted changes/);
  });
});

describe('a task that moves while a command reads the board', () => {
  const cards = () => new Kanban({ [`${TODO}/${A}`]: card('One'), [`${DOING}/${B}`]: card('Two') });
  const files = () => new Project(tree({ one: { phase: 'build' }, two: { phase: 'test' } }));
  const MOVES = [
    [cards, `${BOARD}/${TODO}/${A}`, `${BOARD}/${DOING}/${A}`],
    [cards, `${BOARD}/${DOING}/${B}`, `${BOARD}/${TODO}/${B}`],
    [files, '.tasks/build/one.md', '.tasks/test/one.md'],
    [files, '.tasks/test/two.md', '.tasks/build/two.md'],
  ];

  it('is listed once, whichever listing of a folder the move follows', async () => {
    const { readdirSync } = fs;
    for (const [make, from, to] of MOVES) {
      for (let at = 1, listings = 1; at <= listings; at++) {
        const project = make();
        listings = 0;
        const listing = (...args) => {
          const entries = readdirSync(...args);
          if (++listings === at) fs.renameSync(project.path(from), project.path(to));
          return entries;
        };
        const { count } = await withReplaced(fs, 'readdirSync', listing, () =>
          project.run('list', { all: true }),
        );
        assert.equal(count, 2, `${from}, after listing ${at}`);
      }
    }
  });
});
