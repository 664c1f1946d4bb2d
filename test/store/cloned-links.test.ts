import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { A, BOARD, card, Kanban, TODO } from '../kanban/support';
import { attempt, IS_LONG, run } from '../reliability/support/running';
import { ARE_ALL_CHOSEN, chosenWritesIn, copyOf, GROUPS } from '../reliability/support/writes';
import { seededRandom } from '../../bench/tasks';
import { newBoard } from '../support/every-format';
import { Project } from '../support/project';

/** For each write, in the quick mode. The long mode tries every path. */
const SAMPLED = 1;

/** Puts what is at `name` outside the project, with a link to it that git tracks. */
function linkOut(project, name, isFolder) {
  const outside = new Project();
  // A file may hold the name of a folder above it.
  for (let above = dirname(name); above !== '.'; above = dirname(above))
    if (project.exists(above) && fs.statSync(project.path(above)).isFile()) fs.rmSync(project.path(above));
  if (project.exists(name)) fs.renameSync(project.path(name), outside.path('target'));
  else if (isFolder) outside.write({ 'target/': '' });
  fs.mkdirSync(dirname(project.path(name)), { recursive: true });
  fs.symlinkSync(outside.path('target'), project.path(name));
  project.git('init', '-q', '--template=');
  project.git('add', '-f', '--', name);
  return outside;
}

describe('links on a cloned board', function () {
  this.timeout(IS_LONG ? 0 : 300_000);

  for (const group of GROUPS) {
    it(`lead no write out of the project, in place of any file or folder that it touches: ${group}`, async () => {
      const random = seededRandom(11);
      let [tried, refused] = [0, 0];
      for (const write of await chosenWritesIn(group)) {
        const { original, clean } = await write.rehearsal();
        const [before, after] = [original.snapshot(), clean.snapshot()];
        const all = { ...before, ...after };
        const changed = Object.keys(all).filter((name) => before[name] !== after[name]);
        // Some write only to git's directory, or to the user's own.
        if (changed.length === 0) continue;
        const touched = Object.keys(all).filter((name) =>
          changed.some((path) => `${path}/`.startsWith(`${name}/`)),
        );
        const some = Array.from({ length: SAMPLED }, () => touched[Math.floor(random() * touched.length)]);
        for (const name of IS_LONG ? touched : some) {
          const project = copyOf(original);
          const outside = linkOut(project, name, all[name] === null);
          const untouched = outside.snapshot();
          const { stderr } = await attempt(project, write);
          assert.deepEqual(outside.snapshot(), untouched, `${write.name} with a link at ${name}`);
          tried++;
          refused += Number(/outside the project/.test(stderr));
        }
      }
      if (ARE_ALL_CHOSEN) assert.ok(refused > 0);
      if (IS_LONG) console.log(`      ${group}: ${tried} links`);
    });
  }

  it('are moved aside, and not followed, where they squat on a name that Lanework needs', () => {
    const board = new Kanban({ [`${TODO}/${A}`]: card('One') });
    const outside = linkOut(board, `${BOARD}/.trash`, true);
    board.ok('remove', A);
    assert.deepEqual([board.names('.trash'), outside.list('target')], [[A], []]);
    assert.equal(fs.readlinkSync(board.path(`${BOARD}/.trash 2`)), outside.path('target'));
  });

  it("and configured paths never reach git's directory, in any spelling", async () => {
    const paths = [
      '../out.md',
      '.git/hooks/pre-commit',
      '.GIT/config',
      'sub/.git/config',
      'git~1/x',
      'hooks/pre-commit',
    ];
    for (const path of paths) {
      const { project } = await newBoard('worklog', ['One']);
      project.write({
        '.work/config.yml': `project: {name: Shed}\nticketing: {}\npaths:\n  roadmap: ${path}\n`,
      });
      fs.symlinkSync('.git/hooks', project.path('hooks'));
      await run(project.commit(), ['worklog', 'roadmap-render']);
      assert.equal(project.exists(path), false, path);
    }
  });
});

describe('names that a user types', () => {
  it('never become a path of their own', async () => {
    const outer = new Project({ 'shed/shot.png': 'Pixels' });
    const project = new Project({}, outer.path('shed'));
    for (const format of ['kanban', 'worklog']) await project.run('init', { format });
    project.write({ 'plan.md': '# Plan\n\n## Tasks\n\n- [ ] One\n' });
    const { id } = await project.run('add', { title: 'One' }, { board: 'kanban' });
    for (const name of [
      '../../../../../../out',
      '..',
      'a/../../../../../../out',
      '..\\..\\out',
      outer.path('out'),
    ]) {
      await run(project, [
        '--board',
        'Board.lanework',
        'kanban',
        'attach',
        id,
        project.path('shot.png'),
        '--name',
        name,
      ]);
      await run(project, ['init', 'kanban', name]);
      await run(project, ['worklog', 'plan-capture', '--file', 'plan.md', '--slug', name]);
      await run(project, ['worklog', 'roadmap-snapshot', '--name', name]);
      assert.deepEqual(outer.list(''), ['shed'], name);
    }
    assert.deepEqual(project.ok('--board', 'Board.lanework', 'kanban', 'attachments', id).attachments, []);
  });
});
