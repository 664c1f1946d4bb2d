import assert from 'node:assert/strict';
import { cpSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { spawnSync } from 'node:child_process';
import { A, card, comment, dependsOn, DOING, DONE, file, Kanban, THEN, TODO, uuid } from '../kanban/support';
import { tree } from '../support/dottasks';
import { CLI, Project, temporaryFolder } from '../support/project';

const SIZE = 5200;
const HOLD_BACK = join(__dirname, '../support/hold-back.cjs');

/** Runs a command whose main thread waits, as it starts a second, for that to read all that it can. */
function run(project, args, cli = CLI) {
  const node = ['--require', HOLD_BACK, cli, '-C', project.path(''), '--json', ...args];
  const { stdout, stderr } = spawnSync(process.execPath, node, { encoding: 'utf8', maxBuffer: 2 ** 28 });
  return { json: JSON.parse(stdout), opened: Number(stderr) };
}

const asJson = (result) => JSON.parse(JSON.stringify(result));

function lanework() {
  const files = {};
  const relations = [
    dependsOn(A),
    `\ufeff${dependsOn(A)}`,
    dependsOn(A).replaceAll('\n', '\r\n'),
    file('rel: ['),
    Buffer.from(dependsOn(A), 'utf16le'),
    dependsOn(uuid(SIZE)),
  ];
  const folderOf = (n) => `${[TODO, DOING, DONE][n % 3]}/${uuid(n < 0xa0 ? n : n + 0x100)}`;
  for (let n = 1; n <= SIZE; n++) {
    files[folderOf(n)] = card(`Café ${n}`, SIZE - n);
    if (n % 5 === 0)
      files[`${folderOf(n)}/comments/${uuid(9)}`] =
        `${n % 50 ? '' : '\ufeff'}${comment(THEN, `Said ${n % 4}`)}`;
    if (n % 7 === 0) files[`${folderOf(n)}/relations/${uuid(9)}`] = relations[n % 42 === 0 ? n % 5 : n % 6];
  }
  const project = new Kanban(files, { [`elsewhere/${uuid(9)}/index.md`]: dependsOn(A) });
  symlinkSync(project.path('elsewhere'), project.path(project.at(folderOf(3000), 'relations')));
  mkdirSync(project.path(project.at(folderOf(3006), 'relations', uuid(9))), { recursive: true });
  return project;
}

describe('a board large enough for a second thread', () => {
  let project;
  before(function () {
    if (availableParallelism() < 2) this.skip();
    project = lanework();
  });

  it('reads as it does on one, with awkward relations and comments too', async () => {
    for (const [verb, input, args] of [
      ['next', {}, []],
      ['show', { id: A }, [A]],
      ['search', { text: 'said 2' }, ['said 2']],
    ]) {
      const { json, opened } = run(project, [verb, ...args]);
      assert.deepEqual(json, asJson(await project.do(verb, input)));
      assert.ok(opened < SIZE / 4, `${verb} opened ${opened} files itself`);
    }
  });

  it('reads the same if that thread fails', async () => {
    const copy = temporaryFolder();
    cpSync(dirname(CLI), copy, { recursive: true });
    rmSync(join(copy, 'read-ahead-worker.js'));
    const { json, opened } = run(project, ['next'], join(copy, 'cli.js'));
    assert.deepEqual(json, asJson(await project.do('next')));
    assert.ok(opened > SIZE);
  });

  it('still names the one file that cannot be read', async () => {
    const tasks = Object.fromEntries(Array.from({ length: SIZE }, (_, n) => [`t${n}`, {}]));
    const files = tree(tasks);
    const [marked, recoded] = Object.keys(files).filter((name) => /t300[01]\.md$/.test(name));
    const board = new Project({
      ...files,
      [marked]: `\ufeff${files[marked]}`,
      [recoded]: Buffer.from(`\ufeff${files[recoded]}`, 'utf16le'),
    });
    const { json, opened } = run(board, ['list']);
    assert.deepEqual([json.count, json.problems.map(({ task }) => task)], [SIZE - 1, ['t3001']]);
    assert.deepEqual(json, asJson(await board.run('list', {})));
    assert.ok(opened < SIZE / 4, `It opened ${opened} files itself`);
  });
});
