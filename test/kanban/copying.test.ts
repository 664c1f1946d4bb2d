import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readlinkSync, symlinkSync } from 'node:fs';
import {
  A,
  B,
  BOARD,
  BOARD_ID,
  boardFiles,
  C,
  card,
  comment,
  D,
  dependsOn,
  DOING,
  DONE,
  file,
  isRecent,
  Kanban,
  keysOf,
  lane,
  root,
  THEN,
  TODO,
  uuid,
  V4,
} from './support';

const YARD = 'Yard.lanework';
const YARD_ID = uuid(0xb1);
const [ASK, REPLY, PICTURE, RELATION] = [0xc1, 0xc2, 0xc3, 0xc4].map(uuid);
const HISTORY = `created: {at: ${THEN}}\nmodified-by: robo\nremote: gitea#1\ncite-as: S-1\nsprint: 14`;

function furnished(extra = {}, yard = {}) {
  const inA = `${TODO}/${A}`;
  return new Kanban(
    {
      [TODO]: lane('To Do', 1024, 'remote-state: open'),
      [inA]: card(
        'A',
        1024,
        `${HISTORY}\nhero: ${PICTURE}\nwaiting: {for: ann, comment: ${ASK}}`,
        `![](attachments/${PICTURE}/blob.png)\n`,
      ),
      [`${inA}/attachments/${PICTURE}`]: file('title: p\nextension: png'),
      [`${inA}/attachments/${PICTURE}/blob.png`]: 'png',
      [`${inA}/comments/${ASK}`]: comment(THEN, 'Ask', 'remote: gitea#2'),
      [`${inA}/comments/${REPLY}`]: comment('2026-03-02T08:00:00Z', 'Reply', `in-reply-to: ${ASK}`),
      [`${inA}/comments/.draft/index.md`]: comment(THEN, 'Draft'),
      [`${inA}/comments/.trash/${uuid(0xc5)}`]: comment(THEN, 'Removed'),
      [`${TODO}/${B}`]: card('B', 2048),
      [`${TODO}/${B}/relations/${RELATION}`]: dependsOn(A),
      [`.trash/${D}`]: card('D'),
      ...extra,
    },
    boardFiles({ 'index.md': root('', YARD_ID), ...yard }, YARD),
  );
}

const filesOf = (project, board) =>
  Object.fromEntries(
    Object.entries(project.snapshot()).flatMap(([name, text]) =>
      name.startsWith(`${board}/`) ? [[name.slice(board.length + 1), text]] : [],
    ),
  );

describe('Lanework: copying', () => {
  it('remints every folder, keeps `created`, severs tracker keys, and points references at the copies', async () => {
    const project = furnished();
    symlinkSync('../nowhere', project.path(project.at(TODO, A, 'link')));
    const before = filesOf(project, BOARD);
    const [id] = project.ok('kanban', 'copy', A, '--lane', 'Done').ids;
    assert.match(id, V4);
    const { comments, attachments, body } = await project.do('show', { id });
    const { modified, ...keys } = project.keys(DONE, id);
    assert.ok(isRecent(modified.at));
    assert.deepEqual(keys, {
      schema: 1,
      kind: 'card',
      title: 'A',
      order: 1024,
      created: { at: THEN },
      sprint: 14,
      hero: attachments[0].id,
      waiting: { for: 'ann', comment: comments[0].id },
    });
    assert.equal(body, `![](${attachments[0].link})`);
    assert.equal(comments[1].replyTo, comments[0].id);
    assert.deepEqual(project.names(DONE, id, 'comments'), ['.draft', comments[0].id, comments[1].id].sort());
    const copied = Object.entries(filesOf(project, project.at(DONE, id)))
      .flat()
      .join('\n');
    assert.doesNotMatch(copied, /-abcd-|remote/);
    assert.equal(readlinkSync(project.path(project.at(DONE, id, 'link'))), '../nowhere');
    const after = filesOf(project, BOARD);
    assert.deepEqual(
      Object.keys(before).filter((name) => before[name] !== after[name]),
      [],
    );
  });

  it('copies a lane to another board, with its dependencies inside it', async () => {
    const project = furnished();
    const [id] = project.ok('--board', BOARD, 'kanban', 'lane', 'copy', 'To Do', '--to', YARD).ids;
    const [a, b] = project.board(YARD).tasks;
    assert.deepEqual([a.status, b.dependencies.map(({ ref }) => ref)], ['To Do (2)', [a.id]]);
    assert.notEqual(a.id, A);
    assert.doesNotMatch(project.read(`${YARD}/${id}/index.md`), /remote-state/);
  });

  for (const [what, path] of Object.entries({
    '"B"': `${TODO}/${B}`,
    'a comment of "A"': `${TODO}/${A}/comments/${ASK}`,
  })) {
    it(`refuses the whole copy when ${what} cannot take its stamp`, async () => {
      await furnished({ [path]: file('{title: B}') }).refuses(
        new RegExp(`${what} cannot take.*flow mapping`),
        'transfer',
        { lanes: ['To Do'] },
      );
    });
  }

  it('keeps the order of cards and comments that only their names put in order', async () => {
    const numbers = [...Array(8).keys()];
    const project = new Kanban(
      Object.fromEntries(
        numbers.flatMap((n) => [
          [`${TODO}/${uuid(n)}`, file(`title: Card ${n}`)],
          [`${TODO}/${A}/comments/${uuid(99 - n)}`, comment(`2026-03-0${n + 1}T08:00:00Z`, `${n}`)],
        ]),
      ),
    );
    const titles = project.titles();
    await project.do('kanban.newFromTemplate', { template: BOARD, name: 'Barn' });
    await project.do('transfer', { lanes: ['To Do'] });
    assert.deepEqual([project.titles('Barn.lanework'), project.titles()], [titles, [...titles, ...titles]]);
    const barn = project.board('Barn.lanework');
    assert.deepEqual(
      barn.comments(barn.tasks[1]).map(({ text }) => Number(text)),
      numbers,
    );
  });

  it('prints the id of a copy', () => {
    const project = new Kanban({ [`${TODO}/${A}`]: card('A') });
    const { stdout } = project.cli('kanban', 'copy', A);
    assert.equal(stdout, `Copied 1 card.\n${project.board().tasks[1].id}\n`);
  });

  it('gives a copy no claim', async () => {
    const project = new Kanban({ [`${DOING}/${A}`]: card('A', 1, 'claimed: {by: ann}') });
    const { ids } = await project.do('transfer', { ids: [A] });
    assert.equal(project.keys(DOING, ids[0]).claimed, undefined);
  });

  it('refuses a copy over a comment that does not read', async () => {
    await furnished({ [`${TODO}/${A}/comments/${ASK}`]: file('a: [') }).refuses(
      /a comment of "A"/,
      'transfer',
      { ids: [B, A] },
    );
  });

  it('leaves nothing of a copy that fails midway', async () => {
    const project = furnished();
    // A named pipe cannot be copied, and the preflight does not look at strays.
    execFileSync('mkfifo', [project.path(project.at(TODO, B, 'pipe'))]);
    await project.refuses(/Cannot write/, 'transfer', { ids: [A, B] });
    await project.refuses(/Cannot write/, 'kanban.duplicateBoard', {});
  });
});

describe('Lanework: moving between boards', () => {
  it('keeps the id and the tracker key, stamps the card, and keeps dependencies working both ways', async () => {
    const project = furnished();
    const { undo } = await project.do('transfer', { ids: [A], to: YARD, move: true, status: 'Doing' });
    const keys = keysOf(project.read(`${YARD}/${DOING}/${A}/index.md`));
    assert.deepEqual(
      [keys.remote, keys['modified-by'], isRecent(keys.modified.at), project.has(TODO, A)],
      ['gitea#1', undefined, true, false],
    );
    const dependency = () =>
      project
        .board()
        .find(B)
        .dependencies.map(({ ref, reason }) => [ref, reason]);
    assert.deepEqual(dependency(), [[`lanework://${YARD_ID}/${A}`, 'not-done']]);
    for (const { verb, input } of undo) await project.do(verb, input, { board: YARD });
    assert.deepEqual([project.titles(), dependency()], [['A', 'B'], [[A, 'not-done']]]);
    assert.equal(project.keys(TODO, B, 'relations', RELATION).to, `lanework://${BOARD_ID}/${A}`);
  });

  it('remints only the folders that the other board already has, in any case and in its trash', async () => {
    const project = furnished({}, { [TODO]: undefined, [`.trash/${A.toUpperCase()}`]: card('Theirs') });
    const { ids, notes } = await project.do('transfer', { lanes: ['To Do'], to: YARD, move: true });
    const [a, b] = project.board(YARD).tasks;
    assert.deepEqual([ids, a.title, b.id, b.dependencies[0].ref], [[TODO], 'A', B, a.id]);
    assert.match(a.id, V4);
    assert.notEqual(a.id, A);
    assert.match(notes[0], /"A" has the new id/);
    assert.equal(project.has(TODO), false);
  });

  it('remints a card whose id the other board has on a folder that it does not show', async () => {
    const project = furnished({}, { [`${TODO}/${A}/attachments/theirs.png`]: 'kept' });
    const { ids } = await project.do('transfer', { ids: [A], to: YARD, move: true });
    assert.notEqual(ids[0], A);
    assert.deepEqual([project.titles(YARD), project.list(`${YARD}/${TODO}/${A}`)], [['A'], ['attachments']]);
  });

  it('ends a claim that arrives in a lane where no work is done', async () => {
    const held = (title) => card(title, 1, 'claimed: {by: tester}');
    const project = furnished({ [`${DOING}/${C}`]: held('C'), [`${DOING}/${uuid(5)}`]: held('E') });
    await project.do('transfer', { ids: [C], to: YARD, move: true, status: 'To Do' });
    await project.do('transfer', { ids: [uuid(5)], to: YARD, move: true, status: 'Doing' });
    assert.deepEqual(
      project.board(YARD).tasks.map(({ state, claim }) => [state, claim?.by]),
      [
        ['ready', undefined],
        ['active', 'tester'],
      ],
    );
  });

  it('sends a lane back to its place, however its title was typed', async () => {
    const project = furnished({}, { [TODO]: undefined });
    const { undo } = await project.do('transfer', { lanes: ['to do'], to: YARD, move: true });
    for (const { verb, input } of undo) await project.do(verb, input, { board: YARD });
    const moved = await project.do('transfer', { lanes: ['doing'], to: YARD, move: true });
    for (const { verb, input } of moved.undo) await project.do(verb, input, { board: YARD });
    assert.deepEqual(
      project.board().statuses.map(({ name }) => name),
      ['To Do', 'Doing', 'Done'],
    );
  });

  it('moves several cards at once within a board', async () => {
    const project = furnished({ [`${DONE}/${C}`]: card('C') });
    project.ok('kanban', 'move', B, D, A, '--before', C);
    assert.deepEqual(project.titles(), ['B', 'D', 'A', 'C']);
  });
});

describe('Lanework: whole boards', () => {
  const without = (files, pattern) =>
    Object.fromEntries(Object.entries(files).filter(([name]) => !pattern.test(name)));

  it('duplicates byte for byte, with ids, trash and history, but no removed comments or git remote', async () => {
    const project = furnished({ [`${DONE}/${C}`]: file('{title: uneditable}') });
    project.git('-C', BOARD, 'init', '-q');
    project.git('-C', BOARD, 'commit', '-q', '--allow-empty', '-m', 'First');
    project.git('-C', BOARD, 'remote', 'add', 'origin', '../upstream');
    project.ok('--board', BOARD, 'kanban', 'duplicate');
    const copy = 'Shed copy.lanework';
    assert.deepEqual(
      without(filesOf(project, copy), /^\.git\/config/),
      without(filesOf(project, BOARD), /^\.git\/config|comments\/\.trash/),
    );
    assert.deepEqual(
      [project.git('-C', copy, 'remote'), project.git('-C', copy, 'log', '--format=%s')],
      ['', 'First'],
    );
    await project.refuses(/already exists/, 'kanban.duplicateBoard', { name: 'Yard' });
    await project.refuses(/into itself/, 'kanban.duplicateBoard', { name: `./${BOARD}/In` });
  });

  it('saves a template without the trash, and makes from it a board that is born today', () => {
    const project = furnished({ 'index.md': root('template: {order: 2}') });
    project.ok('--board', BOARD, 'kanban', 'template', 'save', 'Base');
    assert.deepEqual(
      filesOf(project, '.lanework-templates/Base.lanework'),
      without(filesOf(project, BOARD), /\.trash/),
    );
    assert.deepEqual(
      project.ok('kanban', 'template', 'list').templates.map(({ name }) => name),
      ['Base'],
    );
    assert.equal(project.ok('boards').boards.length, 2);

    project.ok('kanban', 'template', 'use', 'Base', 'Barn');
    const files = filesOf(project, 'Barn.lanework');
    assert.doesNotMatch(Object.entries(files).flat().join('\n'), /-abcd-|2026-03|modified-by|remote/);
    const { title, template } = keysOf(files['index.md']);
    assert.deepEqual([title, template, '.gitignore' in files], ['Barn', { order: 2 }, true]);
    const [a, b] = project.board('Barn.lanework').tasks;
    assert.equal(b.dependencies[0].target, a);
  });

  it('copies links and strays as they are, and keeps git and the logs out of a template', async () => {
    const project = furnished({ '.git/HEAD': 'x', '.log/today': 'x', 'notes/a.txt': 'Stray' });
    symlinkSync('../..', project.path(project.at(TODO, 'up')));
    await project.do('kanban.duplicateBoard', { name: 'Twin' });
    await project.do('kanban.saveTemplate', { name: 'Base' });
    await project.do('kanban.newFromTemplate', { template: BOARD, name: 'Barn' });
    for (const name of ['Twin', '.lanework-templates/Base', 'Barn']) {
      const copy = `${name}.lanework`;
      const lane = project.list(copy).find((id) => project.exists(`${copy}/${id}/up`));
      assert.equal(readlinkSync(project.path(`${copy}/${lane}/up`)), '../..');
      assert.equal(project.read(`${copy}/notes/a.txt`), 'Stray');
      for (const own of ['.git', '.log']) assert.equal(project.exists(`${copy}/${own}`), name === 'Twin');
    }
  });

  it('makes no board from a template in which one file cannot take its stamp', async () => {
    await furnished({ [`${TODO}/${B}`]: file('{title: B}') }).refuses(
      /"B" cannot take/,
      'kanban.newFromTemplate',
      { template: BOARD, name: 'Barn' },
    );
  });

  it('lists templates by `template.order`, then by name', () => {
    const saved = Object.entries({ A: '', B: 'template: {order: 2}', C: 'template: {order: 1}' });
    const project = new Kanban(
      {},
      Object.fromEntries(
        saved.map(([name, keys]) => [`.lanework-templates/${name}.lanework/index.md`, root(keys)]),
      ),
    );
    assert.deepEqual(
      project.ok('kanban', 'template', 'list').templates.map(({ name }) => name),
      ['C', 'B', 'A'],
    );
  });

  it("adds a guide only when asked, and never rewrites the app's", async () => {
    const project = furnished({ 'CLAUDE.md': '<!-- lanework-agent-guide v84 -->' });
    assert.deepEqual(await project.touchedBy(() => project.do('lint', { fix: true })), []);
    assert.deepEqual(await project.touchedBy(() => project.do('kanban.writeGuide')), [
      '.gitignore',
      'AGENTS.md',
    ]);
  });
});
