import assert from 'node:assert/strict';
import MarkdownIt from 'markdown-it';
import { tree } from '../support/dottasks';
import { Project } from '../support/project';
import { doors, HANG, MANIFEST, PAINT, SAND, SHED, shed } from './support/boards';
import { editors, eventually } from './support/client';

const EVERYTHING = { range: { start: { line: 0, character: 0 }, end: { line: 9999, character: 0 } } };

/** Types over `from`, leaves the cursor at `‸`, and asks for completions. */
async function complete(editor, name, from, marked, context) {
  await editor.type(name, from, marked.replace('‸', ''));
  return (await editor.ask('completion', name, marked, { context }))?.items;
}

const labels = (items) => items.map(({ label }) => label);

async function accept(editor, name, item) {
  await editor.change(name, [{ range: item.textEdit.range, text: item.textEdit.newText }]);
}

describe('language server: completion', () => {
  const start = editors();

  it('offers the fields that a task lacks, and their allowed values', async () => {
    const editor = await start(shed());
    const names = await complete(editor, MANIFEST, 'do: Two', 'pri‸\ndo: Two');
    assert.deepEqual(
      ['priority', 'effort'].map((name) => labels(names).includes(name)),
      [true, false],
    );
    await accept(
      editor,
      MANIFEST,
      names.find(({ label }) => label === 'priority'),
    );
    const values = await complete(editor, MANIFEST, 'priority: \n', 'priority: ‸\n', { triggerKind: 2 });
    assert.deepEqual(labels(values), ['p0', 'p1', 'p2']);
  });

  it('offers a field name while it breaks the frontmatter', async () => {
    const editor = await start(doors());
    assert.deepEqual(labels(await complete(editor, SAND, 'depends_on: []\n', 'dep‸\n')), ['depends_on']);
  });

  it('helps with the fields under a header that is half typed', async () => {
    const editor = await start(shed(SHED.replace('k5f8g [todo]', 'k5f8g [to')));
    assert.deepEqual(labels(await complete(editor, MANIFEST, 'effort: S', 'effort: ‸\n')), ['S', 'M', 'L']);
    assert.deepEqual(labels(await complete(editor, MANIFEST, 'T1', 'T1, lock‸')), ['k6g9h']);
  });

  it('offers the statuses that may follow the saved one', async () => {
    const editor = await start(
      doors().write({ [MANIFEST]: SHED.replace('k6g9h [todo', 'k6g9h [forbidden') }),
    );
    assert.deepEqual(labels(await complete(editor, SAND, 'status: PENDING', 'status: ‸')), [
      'PENDING',
      'IN_PROGRESS',
    ]);
    assert.deepEqual(labels(await complete(editor, HANG, 'status: PENDING', 'status: IN‸')), [
      'PENDING',
      'IN_PROGRESS',
    ]);
    assert.deepEqual(labels(await complete(editor, MANIFEST, '[forbidden]', '[‸]')).sort(), [
      'forbidden',
      'todo',
    ]);
    const items = await complete(editor, MANIFEST, 'k4d7e [todo]', 'k4d7e [do‸]');
    await accept(
      editor,
      MANIFEST,
      items.find(({ label }) => label === 'doing'),
    );
    assert.match(editor.text(MANIFEST), /## k4d7e \[doing\] Paint/);
  });

  it('finds ids by title, leaving out those present and any that would close a cycle', async () => {
    const editor = await start(doors({ 'oil-hinge': { body: '# Stop the squeak\n' } }));
    assert.deepEqual(labels(await complete(editor, SAND, '[]', '[‸]')), ['oil-hinge', 'sand-door-frame']);
    assert.deepEqual(labels(await complete(editor, SAND, '[]', '[oil-hinge, ‸')), ['sand-door-frame']);
    const [found, ...others] = await complete(editor, HANG, 'frame]', 'frame, SQUE‸]');
    assert.deepEqual([found.label, others], ['oil-hinge', []]);
    await accept(editor, HANG, found);
    assert.match(editor.text(HANG), /\[sand-door, sand-door-frame, oil-hinge\]/);
    const listed = await complete(editor, PAINT, '[hang-door]', '\n  - hang-door\n  - smooth‸');
    assert.deepEqual(labels(listed), ['sand-door-frame']);
  });

  it('completes ids in a manifest, in prose when asked, and in another project', async () => {
    const both = new Project();
    new Project(tree({ tokens: {} }), both.path('api'));
    new Project({ [MANIFEST]: SHED, ...tree({ login: {} }) }, both.path('web'));
    const editor = await start(both);
    const name = `web/${MANIFEST}`;
    assert.deepEqual(labels(await complete(editor, name, 'deps: -', 'deps: ‸')), ['k7h0j']);
    assert.equal(await complete(editor, name, 'Two coats.', 'Two coats, ‸.', { triggerKind: 2 }), undefined);
    assert.deepEqual(labels(await complete(editor, name, 'coats, .', 'coats, lock‸.')), ['k6g9h']);
    assert.deepEqual(labels(await complete(editor, 'web/.tasks/build/login.md', '[]', '[../api:‸]')), [
      '../api:tokens',
    ]);
  });

  it('starts a new task with a fresh id', async () => {
    const editor = await start(doors().write({ [MANIFEST]: SHED }));
    const [snippet] = await complete(
      editor,
      MANIFEST,
      'duplicate-of: k4d7e\n',
      'duplicate-of: k4d7e\n\n## ‸',
    );
    const [, id] = /^## (k\w{4}) \[todo\] \$\{1:Title\}/.exec(snippet.textEdit.newText);
    assert.deepEqual(
      [SHED.includes(id), snippet.textEdit.range.start.character, snippet.insertTextFormat],
      [false, 0, 2],
    );

    const plain = await start(doors(), { capabilities: {} });
    const name = '.tasks/build/oil-hinge.md';
    await plain.open(name, '');
    await accept(plain, name, (await plain.ask('completion', name, '')).items[0]);
    assert.equal((await plain.askFile('documentSymbol', name))[0].name, 'oil-hinge Title');
  });
});

describe('language server: hover, hints, lenses and colours', () => {
  const start = editors();
  const hover = async (editor, name, marked) => (await editor.ask('hover', name, marked)).contents.value;

  it('tells of a task and of a field', async () => {
    const editor = await start(
      doors({ 'sand-door': { status: 'IN_PROGRESS', by: 'ana', body: '# Sand\n' } }),
    );
    assert.equal(
      await hover(editor, PAINT, 'hang-door'),
      '**Hang the door**\n\nhang-door · blocked · PENDING · build\n\nBlocked by:\n\n- sand-door Sand (active)\n\nUnblocks:\n\n- paint-door Paint 🎨 it',
    );
    assert.match(await hover(editor, HANG, 'sand-door-frame'), /Needed by:\n\n- hang-door/);
    assert.match(await hover(editor, HANG, '[‸sand-door'), /Claimed by ana, \d+ s ago/);
    assert.match(await hover(editor, HANG, 'status'), /config\.yml[^]*One of: PENDING, IN\\_PROGRESS, DONE/);
  });

  it("goes by a flip that overrules a manifest's header", async () => {
    const flip = { '.local/tasks/status.log': '1790011800\tana@1\tk4d7e\ttodo\n' };
    const editor = await start(shed(SHED.replace('k4d7e [todo]', 'k4d7e [done]'), flip));
    assert.match(await hover(editor, MANIFEST, 'k5f8g'), /blocked[^]*Blocked by:\n\n- k4d7e/);
  });

  it('tells of a claim in another worktree, and offers no claim beside it', async () => {
    const project = doors().commit();
    const other = project.worktree('topic');
    const editor = await start(project);
    const titles = async () =>
      (await editor.askFile('codeLens', SAND)).flatMap(({ command }) => command?.title ?? []);
    assert.deepEqual(await titles(), ['Claim']);
    other.ok('claim', 'sand-door', '--as', 'ana');
    await eventually(async () =>
      assert.match(await hover(editor, SAND, 'sand-door'), /active[^]*Claimed by ana on the branch topic/),
    );
    assert.deepEqual(await titles(), []);
  });

  it("keeps a board's text as text", async () => {
    const title = '![x](https://example.test/x) <b>[go](command:quit) `a` *b* &amp; \\';
    const editor = await start(doors({ 'sand-door': { body: `# ${title}\n` } }));
    const markdown = new MarkdownIt({ html: true, linkify: true });
    const html = markdown.render(await hover(editor, SAND, 'sand-door'));
    assert.equal(html.split('\n')[0], `<p><strong>${markdown.utils.escapeHtml(title)}</strong></p>`);
  });

  it("hints a dependency's title and state, and asks for a refresh when another file changes them", async () => {
    const project = doors();
    const editor = await start(project);
    await editor.open(HANG);
    const hints = async () =>
      (await editor.askFile('inlayHint', HANG, EVERYTHING)).map(
        ({ position, label }) => `${position.character} ${label}`,
      );
    assert.deepEqual(await hints(), ['22 ready · Sand the door', '39 done · Smooth the fr…']);
    const refreshes = () => editor.all('workspace/inlayHint/refresh').length;
    await eventually(() => assert.equal(refreshes(), 1));
    project.ok('claim', 'sand-door');
    await eventually(() => assert.ok(refreshes() > 1));
    assert.equal((await hints())[0], '22 active · Sand the do…');
    await editor.notify('workspace/didChangeConfiguration', {
      settings: { plainboard: { inlayHints: false } },
    });
    assert.deepEqual(await hints(), []);
  });

  it('has lenses that claim, finish, release and show what is unblocked', async () => {
    const project = shed();
    const editor = await start(project);
    const lenses = async () =>
      Promise.all(
        (await editor.askFile('codeLens', MANIFEST)).map((lens) => editor.request('codeLens/resolve', lens)),
      );
    const shown = async () =>
      (await lenses()).map(({ range, command }) => `${range.start.line + 1} ${command.title}`);
    assert.deepEqual(await shown(), ['3 Claim', '3 Unblocks 1', '9 Unblocks 1']);
    const [claim, unblocks] = await lenses();
    await editor.request('workspace/executeCommand', unblocks.command);
    const [{ uri, selection }] = editor.all('window/showDocument');
    assert.equal(editor.quote({ uri, range: selection }), `${MANIFEST}:9 k5f8g`);
    await editor.request('workspace/executeCommand', claim.command);
    assert.deepEqual((await shown()).slice(0, 2), ['3 Finish', '3 Release']);
    await editor.request('workspace/executeCommand', (await lenses())[0].command);
    assert.equal(project.ok('show', 'k4d7e').status, 'done');
    project.ok('claim', 'k5f8g', '--as', 'ana');
    await eventually(async () =>
      assert.match((await shown()).join(), /^(?!.*(Claim|Finish|Release)).*Unblocks 1/),
    );
  });

  it("shows a format's own remarks as a hint with a lens", async () => {
    const project = shed();
    project.ok('status', 'k6g9h', 'backlog');
    const editor = await start(project);
    const hints = await editor.askFile('inlayHint', MANIFEST, EVERYTHING);
    assert.deepEqual(
      hints.find(({ label }) => label === 'now backlog').position,
      editor.at(MANIFEST, '‸ Fit').position,
    );
    const lenses = await editor.askFile('codeLens', MANIFEST);
    await editor.request(
      'workspace/executeCommand',
      lenses.find(({ command }) => command?.title === 'Reconcile').command,
    );
    assert.match(project.read(MANIFEST), /k6g9h \[backlog\]/);
  });

  it('colours fields, and ids by how they stand', async () => {
    const editor = await start(
      doors({ 'hang-door': { deps: ['sand-door', 'sand-door-frame', 'gone'], body: '# 🚪 paint-door\n' } }),
    );
    const { legend } = editor.initialized.capabilities.semanticTokensProvider;
    const { data } = await editor.askFile('semanticTokens/full', HANG);
    const lines = editor.text(HANG).split('\n');
    const tokens = [];
    for (let at = 0, line = 0, character = 0; at < data.length; at += 5) {
      [line, character] = [line + data[at], data[at + 1] + (data[at] === 0 ? character : 0)];
      const text = lines[line].slice(character, character + data[at + 2]);
      const modifiers = legend.tokenModifiers.filter((_, bit) => data[at + 4] & (1 << bit));
      tokens.push(`${text} ${[legend.tokenTypes[data[at + 3]], ...modifiers].join('.')}`);
    }
    assert.equal(tokens.filter((token) => token.endsWith(' property')).length, 8);
    assert.deepEqual(
      tokens.filter((token) => !token.endsWith(' property')),
      [
        'hang-door type.declaration.blocked',
        'PENDING enumMember',
        'sand-door type',
        'sand-door-frame type.finished',
        'gone type.unknown',
        'paint-door type.blocked',
      ],
    );
    assert.deepEqual((await editor.askFile('semanticTokens/range', HANG, EVERYTHING)).data, data);
  });
});
