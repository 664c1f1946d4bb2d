import assert from 'node:assert/strict';
import { runWithFault } from '../reliability/support/running';
import {
  A,
  B,
  BOARD_ID,
  boardFiles,
  card,
  comment,
  D,
  DOING,
  DONE,
  file,
  Kanban,
  keysOf,
  lane,
  root,
  THEN,
  TODO,
  undated,
  uuid,
} from './support';

const inA = `${TODO}/${A}`;
const SIGNED = `modified: {at: ${THEN}, by: robo}\nmodified-by: robo`;
const STAMPED = 'modified: {at: NOW}';

describe('Lanework: what each write stamps and keeps', () => {
  it('stamps a card or lane that leaves the trash', async () => {
    const project = new Kanban({
      [`.trash/${A}`]: card('A', 1024, SIGNED),
      [`.trash/${B}`]: lane('Later', 7, SIGNED),
    });
    await project.do('restore', { id: A });
    await project.do('restoreLane', { lane: 'Later' });
    assert.deepEqual([project.text(inA), project.text(B)].map(undated), [
      card('A', 1024, STAMPED),
      lane('Later', 7, STAMPED),
    ]);
  });

  it('stamps a comment into its trash and out of it, and keeps its author and reactions', async () => {
    const kept = `author: ann\nreactions: [{emoji: 👍, at: ${THEN}, by: bob}]\ncreated: ${THEN}`;
    const [before, after] = [SIGNED, STAMPED].map((stamp) => file(`kind: comment\n${kept}\n${stamp}`, 'Hi'));
    const project = new Kanban({
      [inA]: card('A'),
      [`${inA}/comments/${B}`]: before,
      [`${inA}/comments/.trash/${D}`]: before,
    });
    await project.do('removeComment', { id: A, comment: B });
    await project.do('restoreComment', { id: A, comment: D });
    assert.deepEqual(
      [project.text(inA, 'comments/.trash', B), project.text(inA, 'comments', D)].map(undated),
      [after, after],
    );
    assert.deepEqual(project.ok('kanban', 'trash').items, []);
  });

  it("stamps a lane that moves to another board, and not the lane's cards", async () => {
    const project = new Kanban(
      { [TODO]: lane('To Do', 1, SIGNED), [inA]: card('A', 1, SIGNED) },
      boardFiles({ 'index.md': root('', uuid(0xb1)), [TODO]: undefined }, 'Yard.lanework'),
    );
    await project.do('transfer', { lanes: ['To Do'], to: 'Yard.lanework', move: true });
    assert.deepEqual(
      [TODO, inA].map((path) => undated(project.read(`Yard.lanework/${path}/index.md`))),
      [lane('To Do', 4096, STAMPED), card('A', 1, SIGNED)],
    );
  });

  it("stamps an edit of a lane or the board, and keeps the app's settings and the board's id", async () => {
    const view = 'group: {by: label,  kind: x}\nfilter: [{by: due, op: is, value: x}]\nlocked: [content]';
    const config = 'config:\n  due-soon: 3   # days\n  show-trash: true';
    const project = new Kanban({
      'index.md': root(`${config}\n${SIGNED}`),
      [TODO]: lane('To Do', 1, `${view}\n${SIGNED}`),
      [inA]: card('A'),
    });
    await project.do('setLane', { lane: 'To Do', fields: { title: 'Next' } });
    await project.do('setBoard', { fields: { title: 'Barn' } });
    assert.equal(undated(project.text(TODO)), lane('Next', 1, `${view}\n${STAMPED}`));
    assert.equal(undated(project.text()), root(`${config}\n${STAMPED}`, BOARD_ID).replace('Shed', 'Barn'));
    // A lane's filter and lock bind only the app's own window.
    assert.equal((await project.do('set', { id: A, fields: { title: 'Free' } })).title, 'Free');
  });

  it('renumbers lanes without stamps', async () => {
    const project = new Kanban({ [TODO]: lane('To Do', 5, SIGNED), [DOING]: lane('Doing', 5) });
    await project.do('reorderLane', { lane: 'Done', before: 'Doing' });
    assert.deepEqual(
      [TODO, DONE, DOING].map((id) => project.text(id)),
      [lane('To Do', 1024, SIGNED), lane('Done', 2048), lane('Doing', 3072)],
    );
  });

  it('appends after the highest rank without touching a card that has none, and heads 1024 below the lowest', async () => {
    const project = new Kanban({ [inA]: card('A', 10.5), [`${TODO}/${B}`]: file('title: B') });
    const { id, order } = await project.do('add', { title: 'New' });
    assert.deepEqual([order, project.text(TODO, B)], [1034.5, file('title: B')]);
    assert.equal((await project.do('reorder', { id, before: A })).order, -1013.5);
  });

  it('keeps a stamp on one line however long, and replaces a stamp of several lines whole', async () => {
    const name = 'n'.repeat(130);
    const project = new Kanban({ [inA]: card('A', 1, `modified:\n  at: ${THEN}\n  by:\n    name: old`) });
    await project.do('set', { id: A, fields: { title: 'A' } }, { as: name });
    assert.equal(
      undated(project.text(inA)),
      card('A', 1, `modified: {at: NOW, by: {name: ${name}, kind: agent}}`),
    );
  });

  it("signs with none of the app's names", async () => {
    const project = new Kanban({ [inA]: card('A') });
    for (const as of ['shortcuts', 'healer', 'tracker', 'board', 'anyone'])
      await project.refuses(/keeps the name/, 'note', { id: A, text: 'Hi' }, { as });
  });

  it('changes one subkey of a mapping, and keeps the others', async () => {
    const project = new Kanban({
      [inA]: card('A', 1, 'background: {tint: [1, 2], color: mint}\nicon: {weight: bold, glyph: star}'),
    });
    await project.do('set', { id: A, fields: { color: 'fern', iconColor: 'coral' } });
    assert.match(project.text(inA), /^background: \{tint: \[1, 2\], color: fern\}$/m);
    assert.match(project.text(inA), /^icon: \{weight: bold, glyph: star, color: coral\}$/m);
    await project.do('set', { id: A, fields: { color: '' } });
    assert.deepEqual(project.keys(inA).background, { tint: [1, 2] });
  });

  it('removes `collapsed` to expand a lane', async () => {
    const project = new Kanban({ [TODO]: lane('To Do', 1, 'collapsed: true') });
    await project.do('setLane', { lane: 'To Do', fields: { collapsed: 'false' } });
    assert.equal(undated(project.text(TODO)), lane('To Do', 1, STAMPED));
  });

  it('leaves `waiting` through a comment, a claim and a move', async () => {
    const project = new Kanban({ [inA]: card('A', 1, `waiting: {for: ann, since: ${THEN}}`) });
    await project.do('note', { id: A, text: 'Answered' });
    await project.do('claim', { id: A, force: true });
    await project.do('status', { id: A, status: 'Done' });
    assert.deepEqual(project.keys(DONE, A).waiting, { for: 'ann', since: THEN });
  });

  it('edits around a rescued colon and a repeated key, and leaves both as written', async () => {
    const slips = 'kind: card\norder: 1\ntitle: Fix: it\nsprint: 1\nsprint: 2';
    const project = new Kanban({ [inA]: file(slips) });
    await project.do('set', { id: A, fields: { due: '2031-05-06' } });
    assert.equal(undated(project.text(inA)), file(`${slips}\n${STAMPED}\ndue: 2031-05-06`));
  });

  it("writes a label's keys in the app's order, and tells labels apart by kind and text", async () => {
    const config =
      'config: {labels: [{type: size, values: [{icon: {glyph: x}, color: fern, rank: 1, text: Big}]}]}';
    const project = new Kanban({ 'index.md': root(config), [inA]: card('A', 1, 'labels: [old]') });
    await project.do('set', { id: A, fields: { labels: 'old, size:big, text:big, SIZE:BIG' } });
    const [bare, sized, tag, ...others] = project.keys(inA).labels;
    assert.deepEqual(Object.keys(sized), ['text', 'rank', 'color', 'icon', 'kind']);
    assert.deepEqual([bare, tag.kind.type, others], ['old', 'text', []]);
  });

  it("writes an attachment's whole record, and takes `hero` away with its picture", async () => {
    const project = new Kanban({ [inA]: card('A') }, { 'a.b.png': 'Pixels' });
    const { id } = (await project.do('attach', { id: A, file: 'a.b.png' })).attachment;
    assert.deepEqual(keysOf(undated(project.text(inA, 'attachments', id))), {
      ...{ schema: 1, kind: 'attachment', title: 'a.b', extension: 'png' },
      ...{ created: { at: 'NOW' }, modified: { at: 'NOW' } },
    });
    project.write({ [project.at(inA, 'index.md')]: card('A', 1, `hero: ${id}`) });
    await project.do('detach', { id: A, attachment: 'a.b.png' });
    assert.equal(project.keys(inA).hero, undefined);
  });

  it("carries a card's thread and draft into the trash and back", async () => {
    const project = new Kanban({
      [inA]: card('A'),
      [`${inA}/comments/${D}`]: comment(THEN, 'Said'),
      [`${inA}/comments/.draft/index.md`]: comment(THEN, 'Draft'),
    });
    await project.do('remove', { id: A });
    assert.deepEqual(project.names('.trash', A, 'comments'), ['.draft', D]);
    await project.do('restore', { id: A });
    assert.equal(project.text(inA, 'comments', D), comment(THEN, 'Said'));
  });

  it('replaces a file through a temporary one that the app ignores', async () => {
    const project = new Kanban({ [inA]: card('A') });
    const strangers = new Set();
    for (const step of (await runWithFault(project, ['set', A, 'title=B'])).steps.keys()) {
      const killed = new Kanban({ [inA]: card('A') });
      await runWithFault(killed, ['set', A, 'title=B'], 'crash', step + 1);
      assert.ok([card('A'), card('B', 1024, STAMPED)].includes(undated(killed.text(inA))));
      for (const name of killed.names(inA)) if (name !== 'index.md') strangers.add(name);
    }
    assert.ok(strangers.size > 0);
    for (const name of strangers) assert.match(name, /^\..*\.lanework-/);
  });
});
