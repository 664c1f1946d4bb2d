import assert from 'node:assert/strict';
import { mkdirSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { A, BOARD, boardFiles, card, TODO } from '../kanban/support';
import { IS_LONG, withReplaced } from '../reliability/support/running';
import { Editor, eventually } from '../server/support/client';
import { taskFile, tree } from '../support/dottasks';
import { Project } from '../support/project';

const MEBIBYTE = 1024 * 1024;
const TOO_MANY = 200_001;
const many = (line) => Array.from({ length: TOO_MANY }, (_, n) => line(n + 1)).join('\n');

const YAML = {
  'frontmatter over 256 KiB': [`long: [${'x, '.repeat(2 * MEBIBYTE)}]`, /256 KiB/],
  'nesting over 64 levels': [`deep: ${'['.repeat(100_000)}`, /64 levels/],
  'aliases that multiply': [
    `a0: &a0 [x, x]\n${Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n')}`,
    /alias/i,
  ],
};

const inDottasks = (yaml) => ({
  ...tree({ one: {} }),
  '.tasks/build/two.md': taskFile('two', { extra: `${yaml}\n` }),
});
const inLanework = (yaml) => boardFiles({ [`${TODO}/${A}`]: card('One', 1024, yaml) });

const huge = (files, name) => () => {
  const project = new Project(files);
  truncateSync(project.path(name), 2048 * MEBIBYTE);
  return project;
};
const event = (n) => {
  const id = `01ARZ3NDEK${String(n).padStart(16, '0')}`;
  return `{"actor":"a","ev":"${id}","item":"${id}","op":"create","set":{"title":"x"},"ts":"2027-01-01T00:00:00Z"}`;
};

const CASES = [
  ['a huge manifest', huge({ '.claude/TASKS.md': '## T1 [todo] One\n' }, '.claude/TASKS.md'), /128 MiB/],
  ['a huge log', huge({ '.work/todo.jsonl': event(1) }, '.work/todo.jsonl'), /128 MiB/],
  ['a huge task file', huge(inDottasks('x: 1'), '.tasks/build/two.md'), /128 MiB/],
  ['a huge card', huge(inLanework('x: 1'), `${BOARD}/${TODO}/${A}/index.md`), /128 MiB/],
  [
    'a manifest of too many tasks',
    () => new Project({ '.claude/TASKS.md': many((n) => `## T${n} [todo] x`) }),
    /200,?000/,
  ],
  ['a log of too many tasks', () => new Project({ '.work/todo.jsonl': many(event) }), /200,?000/],
  ...Object.entries(YAML).flatMap(([what, [yaml, message]]) => [
    [`${what}, in a task file`, () => new Project(inDottasks(yaml)), message],
    [`${what}, in a card`, () => new Project(inLanework(yaml)), message],
  ]),
];

async function assertServerReports(projects) {
  const sound = new Project(tree({ one: {} }));
  const editor = await Editor.start(sound.root, { folders: [sound, ...projects].map(({ root }) => root) });
  try {
    await eventually(() => {
      const errors = [...editor.diagnostics.values()].flat().filter(({ severity }) => severity === 1);
      assert.equal(errors.length, projects.length);
    });
    const answer = await editor.request('plainboard/run', {
      verb: 'claim',
      input: {},
      board: sound.path('.tasks'),
    });
    assert.equal(answer.result.id, 'one');
  } finally {
    await editor.stop();
  }
}

/** A board with a file or folder for each task, the folder that holds them, and the name of one more. */
const CROWDED = {
  '.tasks': [tree({ one: {} }), '.tasks/build', (n) => `t${n}.md`],
  Lanework: [inLanework('x: 1'), `${BOARD}/${TODO}`, (n) => A.slice(0, -12) + String(n).padStart(12, '0')],
};

describe('a board with too many files', () => {
  const fs = process.getBuiltinModule('node:fs');

  for (const [format, [files, folder, nameOf]] of Object.entries(CROWDED)) {
    it(`is refused from the listing alone: ${format}`, async () => {
      const project = new Project(files);
      const { readdirSync, openSync } = fs;
      const isFolder = format === 'Lanework';
      const kind = { isFile: () => !isFolder, isDirectory: () => isFolder };
      const more = Array.from({ length: TOO_MANY - 1 }, (_, n) => ({ __proto__: kind, name: nameOf(n) }));
      const listing = (path, options) =>
        readdirSync(path, options).concat(path === project.path(folder) ? more : []);
      let opened = 0;
      const open = (...args) => (opened++, openSync(...args));
      await withReplaced(fs, 'readdirSync', listing, () =>
        withReplaced(fs, 'openSync', open, () => assert.rejects(project.run('list'), /200,?000/)),
      );
      assert.ok(opened < 20, `${opened} files were opened`);
    });

    it(`is refused on disk within a heap of 192 MiB, and the language server stays up: ${format}`, async function () {
      if (!IS_LONG) this.skip();
      const project = new Project(files);
      for (let n = 1; n < TOO_MANY; n++) {
        const path = project.path(`${folder}/${nameOf(n)}`);
        if (format === 'Lanework') mkdirSync(path);
        else writeFileSync(path, '');
      }
      project.env = { NODE_OPTIONS: '--max-old-space-size=192' };
      const started = performance.now();
      const { code, stdout, stderr } = project.cli('lint');
      console.log(`      ${format}: refused in ${Math.round(performance.now() - started)} ms`);
      assert.equal(code, 4, stderr);
      assert.match(stdout, /200,?000/);
      await assertServerReports([project]);
      rmSync(project.root, { recursive: true });
    });
  }
});

describe('just within a limit', () => {
  for (const [file, text] of [
    ['.work/todo.jsonl', event(1)],
    ['.claude/TASKS.md', '## T1 [todo] One\ndo: it'],
  ]) {
    it(`a write that would make ${file} too large to read is refused`, () => {
      const size = 128 * MEBIBYTE - 20;
      const project = new Project({ [file]: `${text.padEnd(size - 1)}\n` });
      const { code, stderr } = project.cli('add', 'Two');
      assert.match(stderr, /would grow past 128 MiB/);
      assert.deepEqual([code, statSync(project.path(file)).size], [4, size]);
      rmSync(project.root, { recursive: true });
    });
  }
});

describe('past a limit', () => {
  for (const [what, make, message] of CASES) {
    it(`${what} is refused by name, within a heap of 192 MiB`, () => {
      const project = make();
      project.env = { NODE_OPTIONS: '--max-old-space-size=192' };
      const { code, stdout, stderr } = project.cli('lint');
      assert.equal(code, 4, stderr);
      assert.match(stdout, message);
    });
  }

  it('the language server reports each, and goes on answering', async () => {
    const projects = CASES.filter(([what]) => !/too many/.test(what)).map(([, make]) => make());
    await assertServerReports(projects);
  });
});
