import assert from 'node:assert/strict';
import { taskFile, tree } from '../support/dottasks';
import { Project } from '../support/project';
import { doors, HANG, MANIFEST, PAINT, SAND, shed } from './support/boards';
import { editors, eventually } from './support/client';

const ALL = { context: { includeDeclaration: true } };

async function definition(editor, name, marked) {
  const [link] = (await editor.ask('definition', name, marked)) ?? [];
  return link && editor.quote({ uri: link.targetUri, range: link.targetSelectionRange });
}

const references = async (editor, name, marked, options = ALL) =>
  (await editor.ask('references', name, marked, options)).map((place) => editor.quote(place)).sort();

function twoProjects() {
  const both = new Project();
  new Project(tree({ tokens: { body: '# Issue tokens\n', deps: ['keys'] }, keys: {} }), both.path('api'));
  new Project(
    tree({ login: { deps: ['../api:tokens'], body: '# Log in\n\nAfter ../api:tokens.\n' }, tokens: {} }),
    both.path('web'),
  );
  return both;
}

describe('language server: navigation', () => {
  const start = editors();

  it('outlines every task of a long file, with the fields of those near where the person works', async () => {
    const tasks = Array.from({ length: 3000 }, (_, index) => `## T${index + 1} [todo] x\neffort: S\n`);
    const editor = await start(shed(tasks.join('\n')));
    const withFields = async () => {
      const symbols = await editor.askFile('documentSymbol', MANIFEST);
      assert.equal(symbols.length, tasks.length);
      return [0, 999, 2999].filter((index) => symbols[index].children.length > 0);
    };
    assert.deepEqual(await withFields(), [0, 999]);
    await editor.type(MANIFEST, 'T2990 [todo] x', 'T2990 [todo] y');
    assert.deepEqual(await withFields(), [2999]);
  });

  it('goes to a task from deps, duplicate-of, prose, a brief and the archive', async () => {
    const editor = await start(shed());
    const shedId = `${MANIFEST}:3 k4d7e`;
    for (const marked of ['deps: ‸k4d7e', 'duplicate-of: k4d7e‸', 'after k4‸d7e'])
      assert.equal(await definition(editor, MANIFEST, marked), shedId);
    assert.equal(await definition(editor, '.claude/tasks/k6g9h.md', 'k4d7e'), shedId);
    assert.equal(await definition(editor, '.claude/TASKS_ARCHIVE.md', 'k4d7e'), shedId);
    assert.equal(await definition(editor, MANIFEST, ', ‸T1'), '.claude/TASKS_ARCHIVE.md:3 T1');
    assert.equal(await definition(editor, MANIFEST, 'Two ‸coats'), undefined);
  });

  it('finds references in all of those, and highlights those in the file', async () => {
    const editor = await start(shed());
    const inManifest = [3, 9, 10, 21].map((line) => `${MANIFEST}:${line} k4d7e`);
    const elsewhere = ['.claude/TASKS_ARCHIVE.md:4 k4d7e', '.claude/tasks/k6g9h.md:3 k4d7e'];
    assert.deepEqual(await references(editor, MANIFEST, 'k4d7e'), [...inManifest, ...elsewhere].sort());
    const highlights = await editor.ask('documentHighlight', MANIFEST, 'deps: ‸k4d7e');
    assert.deepEqual(
      highlights.map(({ range, kind }) => [range.start.line + 1, kind]),
      [
        [3, 3],
        [9, 2],
        [10, 2],
        [21, 2],
      ],
    );
  });

  it('matches whole ids only, and an id that is an ordinary word only where it is marked', async () => {
    const editor = await start(doors({ docs: {}, review: { body: '# Read the docs\n\nSee `docs`.\n' } }));
    assert.deepEqual(
      await references(editor, SAND, 'sand-door', { context: { includeDeclaration: false } }),
      ['.tasks/.archive/old-door.md:5 sand-door', `${HANG}:5 sand-door`, `${PAINT}:14 sand-door`],
    );
    assert.equal(await definition(editor, '.tasks/build/review.md', 'the ‸docs'), undefined);
    assert.equal(await definition(editor, '.tasks/build/review.md', '`‸docs'), '.tasks/build/docs.md:2 docs');
  });

  it('crosses projects, whether or not the other is in the workspace', async () => {
    const both = twoProjects();
    const [login, tokens] = ['web/.tasks/build/login.md', 'api/.tasks/build/tokens.md'];
    const alone = await start(both, { folders: [both.path('web')] });
    assert.equal(await definition(alone, login, '../‸api:tokens'), `${tokens}:2 tokens`);
    const editor = await start(both);
    assert.deepEqual(await references(editor, tokens, 'tokens'), [
      `${tokens}:2 tokens`,
      `${login}:14 ../api:tokens`,
      `${login}:5 ../api:tokens`,
    ]);
    assert.match((await editor.ask('hover', login, '../api')).contents.value, /Blocked by:\n\n- keys/);
  });

  it('shows the dependency tree both ways as a call hierarchy', async () => {
    const editor = await start(doors());
    const [item] = await editor.ask('prepareCallHierarchy', HANG, 'Hang the');
    assert.deepEqual([item.name, item.detail], ['hang-door Hang the door', 'blocked']);
    const needs = await editor.request('callHierarchy/outgoingCalls', { item });
    assert.deepEqual(
      needs.map(({ to, fromRanges }) => [to.detail, editor.quote({ uri: item.uri, range: fromRanges[0] })]),
      [
        ['ready', `${HANG}:5 sand-door`],
        ['done', `${HANG}:5 sand-door-frame`],
      ],
    );
    const waiting = await editor.request('callHierarchy/incomingCalls', { item });
    assert.deepEqual(
      waiting.map(({ from, fromRanges }) => editor.quote({ uri: from.uri, range: fromRanges[0] })),
      [`${PAINT}:5 hang-door`],
    );
  });

  it('outlines and folds tasks', async () => {
    const editor = await start(shed().write(tree({ oil: {} })));
    const outline = await editor.askFile('documentSymbol', MANIFEST);
    assert.deepEqual(
      outline.map(({ name, detail, range }) => `${name}|${detail}|${range.start.line}-${range.end.line}`),
      [
        'k4d7e Paint the shed 🎨|ready|2-6',
        'k5f8g Hang the 🚪 after k4d7e|blocked|8-12',
        'k6g9h Fit the lock|blocked|14-17',
        'k7h0j Paint it|dropped|19-20',
      ],
    );
    assert.deepEqual(
      outline[2].children.map(({ name }) => name),
      ['deps', 'do', 'done-when'],
    );
    const folds = async (name) =>
      (await editor.askFile('foldingRange', name)).map(({ startLine, endLine }) => `${startLine}-${endLine}`);
    assert.deepEqual(await folds(MANIFEST), ['2-6', '8-12', '14-17', '19-20']);
    assert.deepEqual(await folds('.tasks/build/oil.md'), ['0-9']);
  });

  it('finds tasks on every board by words of their ids and titles', async () => {
    const editor = await start(shed().write(tree({ varnish: { body: '# Paint (or varnish) the gate\n' } })));
    const found = async (query) =>
      (await editor.request('workspace/symbol', { query })).map(({ location }) => editor.quote(location));
    assert.deepEqual(await found('THE paint'), [`${MANIFEST}:3 k4d7e`, '.tasks/build/varnish.md:2 varnish']);
    assert.deepEqual(await found('(or'), ['.tasks/build/varnish.md:2 varnish']);
  });

  it('links references to other files, and fields to the files that they name', async () => {
    const text = '## k5f8g [todo] Hang\ndeps: T1, k9999\npath: src/door.ts\nwhy: src/none.ts\n';
    const editor = await start(shed(text, { 'src/door.ts': '' }));
    const links = await editor.askFile('documentLink', MANIFEST);
    assert.deepEqual(
      links.map(({ range, target }) => [editor.document(MANIFEST).getText(range), target]),
      [
        ['T1', `${editor.uri('.claude/TASKS_ARCHIVE.md')}#L3`],
        ['src/door.ts', editor.uri('src/door.ts')],
      ],
    );
  });

  it('keeps working in a file whose frontmatter is half typed', async () => {
    const editor = await start(doors());
    await editor.open(HANG, taskFile('hang-door').replace('[]', '[sand-door, pai'));
    assert.equal(await definition(editor, HANG, '[‸sand-door'), `${SAND}:2 sand-door`);
    assert.match((await editor.ask('hover', HANG, 'depends_on')).contents.value, /must be done first/);
    assert.equal((await editor.askFile('documentSymbol', HANG)).length, 8);
  });
});

describe('language server: rename', () => {
  const start = editors();
  const rename = (editor, name, marked, newName) => editor.ask('rename', name, marked, { newName });

  it('after a move, changes the id, the file name and that one reference, and lists what it leaves', async () => {
    const project = doors();
    project.ok('set', 'sand-door', 'phase=finish');
    const [frame, archived] = ['.tasks/build/sand-door-frame.md', '.tasks/.archive/old-door.md'];
    const before = project.snapshot();
    const editor = await start(project);
    const moved = '.tasks/finish/sand-door.md';
    assert.equal(await definition(editor, HANG, '[‸sand-door'), `${moved}:2 sand-door`);
    assert.equal((await editor.ask('prepareRename', HANG, '[‸sand-door')).placeholder, 'sand-door');
    assert.deepEqual(await rename(editor, moved, 'sand-door', 'plane-door'), { changes: {} });

    assert.deepEqual(project.list('.tasks/finish'), ['plane-door.md']);
    assert.deepEqual(project.ok('show', 'hang-door').depends_on, ['plane-door', 'sand-door-frame']);
    assert.deepEqual([project.read(frame), project.read(archived)], [before[frame], before[archived]]);
    assert.deepEqual(project.ok('lint').findings, []);
    assert.match(
      editor.all('window/showMessage')[0].message,
      /Left a reference to sand-door in .*old-door\.md/,
    );
    assert.equal(editor.all('window/showDocument')[0].uri, editor.uri('.tasks/finish/plane-door.md'));
  });

  it('within one file is an edit of the buffer, unsaved text included', async () => {
    const project = shed();
    const before = project.snapshot();
    const editor = await start(project);
    await editor.type(MANIFEST, 'deps: k5f8g', 'deps: k5f8g, k4d7e');
    const expected = editor.text(MANIFEST).replace(/(?<!after )k4d7e/g, 'T7');
    await editor.apply(await rename(editor, MANIFEST, 'k4d7e', 'T7'));
    assert.equal(editor.text(MANIFEST), expected);
    assert.deepEqual(project.snapshot(), before);
    assert.match(editor.all('window/showMessage')[0].message, /TASKS_ARCHIVE\.md:4/);
  });

  it('offers to reconcile pending flips, and then takes the brief along', async () => {
    const project = shed();
    project.ok('status', 'k6g9h', 'backlog');
    const editor = await start(project);
    editor.choose = ({ actions }) => actions[0];
    await assert.rejects(rename(editor, MANIFEST, 'k6g9h', 'T7'), /pending flip/);
    await eventually(() => assert.match(editor.all('window/showMessage')[0].message, /^Reconcile: done/));
    assert.deepEqual(await rename(editor, MANIFEST, 'k6g9h', 'T7'), { changes: {} });
    assert.match(project.read(MANIFEST), /## T7 \[backlog\]/);
    assert.deepEqual(project.list('.claude/tasks'), ['T7.md']);
  });

  it('never writes another project, and lists the references there', async () => {
    const both = twoProjects();
    const login = 'web/.tasks/build/login.md';
    const before = both.read(login);
    const editor = await start(both);
    await assert.rejects(editor.ask('prepareRename', login, '../api'), /another project/);
    await rename(editor, 'api/.tasks/build/tokens.md', 'tokens', 'sessions');
    assert.equal(both.read(login), before);
    assert.match(editor.all('window/showMessage')[0].message, /Left a reference to tokens in .*login\.md/);
  });

  it('refuses with the reason, and writes nothing', async () => {
    const project = doors({ held: { status: 'IN_PROGRESS', by: 'ana' } });
    const before = project.snapshot();
    const editor = await start(project);
    await assert.rejects(rename(editor, SAND, 'sand-door', 'old-door'), /taken/);
    await assert.rejects(rename(editor, SAND, 'sand-door', '../Door'), /not a valid id/);
    await assert.rejects(editor.ask('prepareRename', '.tasks/build/held.md', 'held'), /claimed by ana/);
    await assert.rejects(editor.ask('prepareRename', '.tasks/.archive/old-door.md', 'old-door'), /archived/);
    await editor.type(HANG, 'Hang the', 'Fit the');
    await assert.rejects(rename(editor, SAND, 'sand-door', 'plane-door'), /Save .*hang-door\.md first/);
    const restricted = await start(project, { trusted: false });
    await assert.rejects(rename(restricted, SAND, 'sand-door', 'plane-door'), /Restricted Mode/);
    assert.deepEqual(project.snapshot(), before);
  });
});
