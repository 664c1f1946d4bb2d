import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { heal } from '../../src/operations/verbs/lint';
import { marked } from '../support/marked';
import {
  A,
  B,
  BOARD,
  C,
  card,
  comment,
  D,
  dependsOn,
  DOING,
  DONE,
  file,
  FIRST_GENERATION_ROOT,
  Kanban,
  lane,
  root,
  THEN,
  TODO,
  undated,
  uuid,
  V4,
} from './support';

const inA = `${TODO}/${A}`;

describe('Lanework: refusals', () => {
  const defects = {
    'title: [open': 'malformed',
    'title: "a": b': 'malformed',
    "title: 'a': b": 'malformed',
    'title: [a]: b': 'malformed',
    'title: {a}: b': 'malformed',
    'nested:\n  title: a: b': 'malformed',
    'title: a: b\nother: [': 'malformed',
    'title: a: b\n  goes on': 'malformed',
    'icon: {glyph: a, glyph: b}': 'malformed',
    'icon:\n  glyph: a\n  glyph: b': 'malformed',
    '- a list': 'malformed',
    '<<<<<<< HEAD\ntitle: a\n=======\ntitle: b\n>>>>>>> topic': 'merge-conflict',
    'schema: 2': 'unsupported-version',
    'schema: one': 'schema-unreadable',
    'schema: [1]': 'schema-unreadable',
    [`big: ${'x'.repeat(300_000)}`]: 'too-large',
  };

  it('collects every defect in one walk, names each file, and writes nothing', async () => {
    const texts = [
      ...Object.keys(defects).map((keys) => file(keys)),
      'No frontmatter',
      '---\ntitle: open',
      Buffer.from([0xff, 0xfe]),
      `\ufeff${card('A')}`,
    ];
    const kinds = [...Object.values(defects), 'malformed', 'malformed', 'malformed', 'byte-order-mark'];
    const project = new Kanban({
      [`${DONE}/${uuid(99)}`]: card('Fine'),
      ...Object.fromEntries(texts.map((text, n) => [`${TODO}/${uuid(n)}`, text])),
    });
    assert.deepEqual(
      await project.findings(),
      kinds.map((kind, n) => `error ${kind} ${TODO}/${uuid(n)}`),
    );
    const { message } = project.refused(4, 'list');
    for (const n of texts.keys()) assert.ok(message.includes(`${uuid(n)}/index.md`));
    project.refused(4, 'add', 'New');
    assert.equal(project.cli('lint').code, 4);
  });

  it('says at once that a board is gone, or is a file', () => {
    const project = new Kanban({}, { 'File.lanework': 'x' });
    for (const name of ['Gone.lanework', 'File.lanework'])
      assert.match(project.refused(3, '--board', name, 'list').message, new RegExp(name));
  });

  it('finds what is below a broken lane only once the lane reads', async () => {
    const project = new Kanban({ [TODO]: file('a: ['), [inA]: file('a: [') });
    assert.deepEqual(await project.findings(), [`error malformed ${TODO}`]);
    project.write({ [project.at(TODO, 'index.md')]: lane('To Do', 1) });
    assert.deepEqual(await project.findings(), [`error malformed ${inA}`]);
  });

  const repairs = [
    ['missing-index', undefined, /^---\nschema: 1\nkind: board\ntitle: "Shed"\nid: /],
    [
      'missing-schema',
      file('title: T\nschema:\nmodified-by: x', 'Body'),
      /^---\ntitle: T\nschema: 1\nkind: board\nmodified: \{at: NOW\}\n---\nBody$/,
    ],
    ['byte-order-mark', `\ufeff${file('schema: 1')}`, /^---\nschema: 1\n---\n$/],
  ];
  for (const [kind, text, repaired] of repairs) {
    it(`repairs ${kind} when asked, and not on a mere open`, async () => {
      const project = new Kanban({ 'index.md': text, [inA]: card('A') });
      assert.deepEqual(await project.findings(), [`error ${kind} index.md`]);
      assert.deepEqual(await project.touchedBy(() => project.do('heal')), []);
      const [defect] = project.board().defects();
      assert.ok(defect.repair && !defect.skippable);
      await project.do('heal', { files: [defect.file] });
      assert.match(undated(project.text()), repaired);
      assert.deepEqual(project.titles(), ['A']);
    });
  }

  it('never rewrites a schema that is newer or garbled', async () => {
    for (const schema of ['2', 'one']) {
      const project = new Kanban({ 'index.md': file(`schema: ${schema}`) });
      assert.deepEqual(await project.touchedBy(() => project.do('lint', { fix: true })), []);
      const [{ repair, skippable }] = project.board().defects();
      assert.deepEqual([repair, skippable], [undefined, false]);
    }
  });

  it('opens without the skipped defects, for that location only, and never skips the root', async () => {
    const project = new Kanban({ [inA]: file('a: ['), [`${TODO}/${B}`]: card('B') });
    const skipped = [project.path(project.at(inA, 'index.md')), project.path(project.at('index.md'))];
    const location = { ...project.board().location, skipped };
    const read = () => project.session().inspect(location);
    assert.deepEqual(
      [read().tasks.length, read().defects()[0].skipped, read().hiddenTasks()[0].task],
      [1, true, A],
    );
    await project.do('status', { id: B, status: 'Done' }, { board: location });
    await project.refuses(/already used/, 'add', { title: 'x', id: A }, { board: location });
    assert.ok(project.board().loadError);
    project.write({ [project.at(inA, 'index.md')]: card('A') });
    assert.equal(read().tasks.length, 2);
    project.write({ [project.at(TODO, C, 'index.md')]: file('a: [') });
    assert.deepEqual(read().loadError.details.files, [project.path(project.at(TODO, C, 'index.md'))]);
    rmSync(project.path(project.at(TODO, C)), { recursive: true });
    project.write({ [project.at('index.md')]: file('schema: 2') });
    assert.ok(read().loadError);
  });
});

describe('Lanework: findings in place', () => {
  const fixture = (keys) =>
    marked(`
    === ${BOARD}/index.md
    ---
    schema: 1
    ---
    === ${BOARD}/${TODO}/index.md
    ---
    schema: 1
    order: 1
    ---
    === ${BOARD}/${inA}/index.md
    ---${keys}
    ---
    `);

  it('marks each lenient reading as a hint on its token', async () => {
    const board = fixture(`
    schema: "1"
            ^^^ coerced-value
    title: old
    ^^^^^ repeated-key
    title: Fix: it
           ^^^^^^^ unquoted-colon
    order: .nan
           ^^^^ coerced-value
    background: green
                ^^^^^ coerced-value
    created: yesterday
             ^^^^^^^^^ coerced-value
    labels: [bug]
            ^^^^^ coerced-value`);
    assert.deepEqual(
      new Set(board.expectMarkedFindings().map(({ severity }) => severity)),
      new Set(['hint']),
    );
    await board.expectFix('Quote the value', (project) =>
      assert.match(project.read(`${BOARD}/${inA}/index.md`), /title: "Fix: it"/),
    );
  });

  it('marks missing keys and shapes that cannot be edited', () => {
    fixture(`
    ^^^ missing-key
    {schema: 1}
    ^^^^^^^^^^^ uneditable`).expectMarkedFindings();
  });

  it('offers a guess at broken YAML, which only a person applies', async () => {
    const board = fixture(`
    title: "open
    ^^^^^^^^^^^^ malformed
    order: 1`);
    assert.equal(board.expectMarkedFindings()[0].repair(), undefined);
    await board.expectFix('Add the closing "', (project) =>
      assert.equal(project.ok('list').tasks[0].title, 'open'),
    );
  });

  it('offers to quote a title that goes on after its bracket', async () => {
    await fixture(`
    title: [WIP]: fix
    order: 1`).expectFix('Quote the value', (project) =>
      assert.equal(project.ok('list').tasks[0].title, '[WIP]: fix'),
    );
  });

  it('reports a conflict in a body, and still shows the card', async () => {
    const project = new Kanban({ [inA]: card('A', 1, '', '<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n') });
    assert.deepEqual([project.titles(), await project.findings()], [['A'], [`error merge-conflict ${inA}`]]);
  });

  it('reports cycles and dead links in their relations, with a fix that trashes the relation', async () => {
    const project = new Kanban({
      [inA]: card('A'),
      [`${TODO}/${B}`]: card('B'),
      [`${inA}/relations/${uuid(16)}`]: dependsOn(B),
      [`${inA}/relations/${uuid(17)}`]: dependsOn(C),
      [`${inA}/relations/${uuid(18)}`]: file('rel: depends-on\nto: the hinge'),
      [`${inA}/relations/${uuid(19)}`]: file('rel: ['),
      [`${TODO}/${B}/relations/${uuid(20)}`]: dependsOn(A),
    });
    const kinds = async () => (await project.findings()).map((line) => line.split(' ', 2).join(' '));
    assert.deepEqual(await kinds(), [
      'error cycle',
      'warning dependency-missing',
      'error malformed-ref',
      'warning malformed',
      'error cycle',
    ]);
    for (const kind of ['cycle', 'dependency-missing', 'malformed-ref']) {
      const board = project.board();
      const [fix] = board
        .findings()
        .find((finding) => finding.kind === kind)
        .choices();
      await project.session().commit({ location: board.location, plan: () => fix });
    }
    assert.deepEqual(await kinds(), ['warning malformed']);
  });
});

describe('Lanework: duplicate ids', () => {
  /** Birth times are only as fine as the kernel's tick. */
  async function copyLater(project, from, to, title) {
    await setTimeout(25);
    cpSync(project.path(project.at(from)), project.path(project.at(to)), { recursive: true });
    project.write({ [project.at(to, 'index.md')]: card(title) });
  }

  it('shows the older folder, and heals by renaming the other and nothing else', async () => {
    const project = new Kanban({ [`${DONE}/${A}`]: card('Original') });
    await copyLater(project, `${DONE}/${A}`, inA, 'Copy');
    assert.deepEqual(
      [project.titles(), await project.findings()],
      [['Original'], [`warning duplicate-id ${inA}`]],
    );
    assert.equal((await project.do('list')).problems[0].kind, 'duplicate-id');
    assert.match((await project.do('heal')).notes[0], /duplicate id.*"Copy"/);
    const [copy] = project.board().tasks;
    assert.match(copy.id, V4);
    assert.deepEqual([project.text(TODO, copy.id), project.text(DONE, A)], [card('Copy'), card('Original')]);
  });

  it('prefers the path that git tracks, then the one that it has tracked longer, to the older folder', async () => {
    const project = new Kanban({ [inA]: card('Older folder') });
    await copyLater(project, inA, `${DONE}/${A}`, 'First in git');
    project.git('init', '-q');
    assert.deepEqual(project.titles(), ['Older folder']);
    project.git('add', project.at(DONE));
    project.git('commit', '-qm', 'One');
    assert.deepEqual(project.titles(), ['First in git']);
    project.commit();
    assert.deepEqual(project.titles(), ['First in git']);
  });

  it('does not follow a rename in git', async () => {
    const project = new Kanban({ [`${DOING}/${A}`]: card('Moved') }).commit();
    await copyLater(project, `${DOING}/${A}`, `${DONE}/${A}`, 'Stayed');
    project.commit().git('mv', project.at(DOING, A), project.at(TODO));
    assert.deepEqual(project.commit().titles(), ['Stayed']);
  });

  it('gives an id to one item, even where a card and a lane share it', async () => {
    const project = new Kanban({ [inA]: card('A') });
    await copyLater(project, inA, `${TODO}/${DONE}`, 'Named like a lane');
    assert.deepEqual([project.titles(), project.board().statuses.length], [['A'], 3]);
    await project.do('heal');
    assert.deepEqual(project.titles().sort(), ['A', 'Named like a lane']);
  });

  it('walks no more than 512 commits, and then falls back to the folders', async () => {
    const project = new Kanban({ [inA]: card('Older folder') });
    await copyLater(project, inA, `${DONE}/${A}`, 'First in git');
    project.git('init', '-q');
    project.git('add', project.at(DONE));
    project.git('commit', '-qm', 'One');
    project.commit();
    const commit = (n) =>
      `commit refs/heads/main\ncommitter t <t@example.test> ${n} +0000\ndata 0\n${n ? '' : 'from refs/heads/main^0\n'}\n`;
    execFileSync('git', ['fast-import', '--quiet'], {
      cwd: project.root,
      input: Array.from({ length: 512 }, (_, n) => commit(n)).join(''),
    });
    assert.deepEqual(project.titles(), ['Older folder']);
  });

  it('falls back to board order where folders have no birth time', () => {
    const session = new Kanban({
      [`${DONE}/${A}`]: card('Later lane'),
      [`${DOING}/${A}`]: card('Earlier lane'),
    }).session();
    const files = Object.create(session.host.files);
    files.stat = (path) =>
      session.host.files.stat(path) && { ...session.host.files.stat(path), createdMs: 0 };
    assert.equal(
      session.inspect(session.location(), { ...session.host, files }).tasks[0].title,
      'Earlier lane',
    );
  });

  it('lets a live lane and its cards beat their older ghosts in the trash', async () => {
    const project = new Kanban({
      [TODO]: undefined,
      [`.trash/${TODO}`]: lane('Ghost', 1),
      [`.trash/${inA}`]: card('Ghost'),
    }).commit();
    project.write({
      [project.at(TODO, 'index.md')]: lane('To Do', 1),
      [project.at(inA, 'index.md')]: card('Live'),
    });
    assert.deepEqual(project.titles(), ['Live']);
    assert.equal((await project.do('heal')).fixed, 2);
    assert.deepEqual(
      [project.text(inA), project.board().shelved().length, await project.findings()],
      [card('Live'), 1, []],
    );
  });

  it('shows the lowercase of two spellings, else the first, and never heals a twin', async () => {
    const project = new Kanban({
      [`${TODO}/${A.toUpperCase()}`]: card('Upper'),
      [inA]: card('Lower', 1),
      [`${TODO}/${B.replace('abcd', 'Abcd')}`]: card('Second'),
      [`${TODO}/${B.replace('abcd', 'ABcd')}`]: card('First', 2),
      [`.trash/${C}`]: card('Trashed'),
      [`${TODO}/${C.toUpperCase()}`]: card('Live', 3),
    });
    assert.deepEqual(project.titles(), ['Lower', 'First', 'Live']);
    assert.deepEqual(
      (await project.findings()).map((line) => line.slice(0, 10)),
      Array(3).fill('hint stray'),
    );
    assert.deepEqual(await project.touchedBy(() => project.do('lint', { fix: true })), []);
  });
});

describe('Lanework: heals', () => {
  const loose = (extra = {}) => new Kanban({ [inA]: card('A'), [`${inA}/notes.txt`]: 'loose', ...extra });

  it('only reports them while reading', async () => {
    const project = loose({ '.trash': 'file', [`${TODO}/${B}`]: card('B', 2, `deleted: ${THEN}`) });
    const read = () => Promise.all(['list', 'next', 'lint'].map((verb) => project.do(verb)));
    assert.deepEqual(await project.touchedBy(read), []);
    assert.deepEqual(await project.findings(), [
      'warning claimed-name .trash',
      `warning loose-file ${inA}/notes.txt`,
      `warning legacy-deleted ${TODO}/${B}`,
    ]);
    project.ok('lint', '--fix');
    assert.deepEqual(
      [await project.findings(), project.read(project.at('.trash 2'))],
      [['hint stray .trash 2'], 'file'],
    );
  });

  it('moves loose files into attachments, renaming on a collision, and says so', async () => {
    const project = loose({
      'index.md': FIRST_GENERATION_ROOT,
      [`${inA}/attachments/notes.txt`]: 'old',
      [`${inA}/notes 2.txt`]: 'other',
    });
    assert.match(
      (await project.do('heal')).notes[0],
      /"notes.txt" \(as "notes 3.txt"\) into the attachments of "A"/,
    );
    const read = (name) => project.read(project.at(inA, 'attachments', name));
    assert.deepEqual(['notes.txt', 'notes 2.txt', 'notes 3.txt'].map(read), ['old', 'other', 'loose']);
    assert.equal(project.text(inA), card('A'));
  });

  it("leaves what the board's own .gitignore names, and consults no other", async () => {
    const project = loose({
      '.gitignore': `*.txt\n!keep.txt\n`,
      [`${inA}/keep.txt`]: '',
      [`${inA}/.DS_Store`]: '',
      [`${TODO}/.gitignore`]: '*',
      [`${inA}/.gitignore`]: '*',
    });
    symlinkSync('keep.txt', project.path(project.at(inA, 'link')));
    await project.do('heal');
    assert.deepEqual(project.names(inA), ['.gitignore', 'attachments', 'index.md', 'link', 'notes.txt']);
    const unseeded = new Kanban({ [inA]: card('A'), [`${inA}/.DS_Store`]: '' });
    assert.deepEqual(await unseeded.findings(), []);
  });

  it('displaces what squats on a claimed name, and the heals compose', async () => {
    const project = loose({ [`${inA}/attachments`]: 'squatter', 'CLAUDE.md/inside': 'kept' });
    symlinkSync('elsewhere', project.path(project.at('.trash')));
    await project.do('heal');
    assert.deepEqual(
      (await project.do('show', { id: A })).attachments.map(({ name }) => name),
      ['attachments 2', 'notes.txt'],
    );
    assert.deepEqual(
      [project.read(project.at('CLAUDE 2.md/inside')), readlinkSync(project.path(project.at('.trash 2')))],
      ['kept', 'elsewhere'],
    );
  });

  it('displaces a link as a link, to the first free name, and never writes through it', async () => {
    const project = loose({ 'CLAUDE 2.md': 'taken', 'AGENTS.md': 'guide', 'art/': '' });
    const at = (...steps) => project.path(project.at(...steps));
    symlinkSync('AGENTS.md', at('CLAUDE.md'));
    symlinkSync('../../art', at(inA, 'attachments'));
    await project.do('heal');
    assert.deepEqual(
      [readlinkSync(at('CLAUDE 3.md')), readlinkSync(at(inA, 'attachments 2')), project.names('art')],
      ['AGENTS.md', '../../art', []],
    );
    assert.equal((await project.do('show', { id: A })).attachments[0].name, 'notes.txt');
  });

  it("displaces what squats on a thread's trash, or on the attachments of a card or comment", async () => {
    const thread = `${inA}/comments`;
    const project = new Kanban(
      {
        [inA]: card('A'),
        [`${inA}/attachments`]: 'one',
        [`${thread}/${D}`]: comment(THEN, 'x'),
        [`${thread}/${D}/attachments`]: 'two',
        [`${thread}/.trash`]: 'three',
      },
      { 'shot.png': '' },
    );
    await project.do('attach', { id: A, file: 'shot.png' });
    await project.do('attach', { id: A, file: 'shot.png', comment: D });
    await project.do('removeComment', { id: A, comment: D });
    const displaced = [`${inA}/attachments 2`, `${thread}/.trash/${D}/attachments 2`, `${thread}/.trash 2`];
    assert.deepEqual(
      displaced.map((path) => project.read(project.at(path))),
      ['one', 'two', 'three'],
    );
  });

  it('never sweeps for a missing `kind` or `order`, nor rewrites what it read leniently', async () => {
    const project = new Kanban({ [inA]: file('title: a: b\nx: 1\nx: 2'), [`.trash/${B}`]: file('title: 7') });
    assert.deepEqual(await project.touchedBy(() => project.do('lint', { fix: true })), []);
  });

  it('displaces inline when a gesture needs the name', async () => {
    const project = loose({ '.trash': 'x', [`${inA}/comments`]: 'y' });
    assert.match((await project.do('note', { id: A, text: 'Hi' })).notes[0], /"comments" to "comments 2"/);
    assert.match((await project.do('remove', { id: A })).notes[0], /".trash" to ".trash 2"/);
    assert.equal(project.read(project.at('.trash', A, 'comments 2')), 'y');
  });

  it('moves a card marked deleted to the trash, stamped with that time, and ignores the key elsewhere', async () => {
    const project = new Kanban({
      'index.md': root('deleted: true'),
      [TODO]: lane('To Do', 1, `deleted: ${THEN}`),
      [inA]: card('A', 1, `deleted: ${THEN}`),
      [`${TODO}/${B}`]: card('B', 2, 'deleted: long ago'),
      [`${TODO}/${C}`]: card('C', 3, 'deleted:'),
    });
    assert.deepEqual(project.titles(), ['C']);
    await project.do('heal');
    assert.deepEqual(
      [A, B].map((id) => undated(project.text('.trash', id))),
      [card('A', 1, `modified: {at: ${THEN}}`), card('B', 2, 'modified: {at: NOW}')],
    );
    assert.deepEqual(await project.findings(), [`hint ignored-key ${TODO}`, 'hint ignored-key index.md']);
  });

  it('heals a thread when its card is opened, not its board', async () => {
    const project = new Kanban({
      [inA]: card('A'),
      [`${inA}/comments/${D}`]: comment(THEN, 'x'),
      [`${inA}/comments/${D}/notes.txt`]: '',
      [`${inA}/comments/.draft`]: '',
    });
    assert.equal((await project.do('heal')).fixed, 0);
    assert.match((await project.do('heal', { id: A })).notes.join(), /".draft 2".*a comment on "A"/);
    assert.equal((await project.do('show', { id: A })).comments[0].attachments[0].name, 'notes.txt');
  });

  it('checks the disk again, and does nothing about a defect that has gone', async () => {
    const project = loose({ [`${DONE}/${A}`]: card('Copy') });
    const session = project.session();
    assert.equal(
      session
        .inspect(session.location())
        .findings()
        .filter(({ healsOnOpen }) => healsOnOpen).length > 0,
      true,
    );
    rmSync(project.path(project.at(inA, 'notes.txt')));
    rmSync(project.path(project.at(DONE, A)), { recursive: true });
    assert.equal((await heal.run({}, session)).fixed, 0);
  });
});
