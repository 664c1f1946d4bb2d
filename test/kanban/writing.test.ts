import assert from 'node:assert/strict';
import fc from 'fast-check';
import { ids, Project } from '../support/project';
import {
  A,
  B,
  BOARD_ID,
  C,
  card,
  comment,
  D,
  DOING,
  DONE,
  file,
  FIRST_GENERATION_ROOT,
  isRecent,
  Kanban,
  keysOf,
  lane,
  root,
  THEN,
  TODO,
  undated,
  uuid,
  V4,
} from './support';

const SIGNED = `modified: {at: ${THEN}, by: {name: robo, kind: agent}}\nmodified-by: robo`;
const three = (extra = {}) =>
  new Kanban({
    [`${TODO}/${A}`]: card('A', 1024, SIGNED),
    [`${TODO}/${B}`]: card('B', 2048),
    [`${TODO}/${C}`]: card('C', 3072),
    ...extra,
  });

describe('Lanework: creating', () => {
  it('makes a current board with lanes, a guide and a .gitignore, which lints clean and commits no lock', () => {
    const project = new Project().commit();
    assert.equal(project.ok('init', 'kanban', 'Plan: 2/3').path, project.path('Plan- 2-3.lanework'));
    const { id, ...keys } = keysOf(undated(project.read('Plan- 2-3.lanework/index.md')));
    assert.match(id, V4);
    assert.deepEqual(keys, {
      schema: 1,
      kind: 'board',
      title: 'Plan: 2/3',
      created: { at: 'NOW' },
      modified: { at: 'NOW' },
    });
    assert.match(project.read('Plan- 2-3.lanework/AGENTS.md'), /plainboard claim/);
    assert.equal(project.ok('add', 'One').state, 'ready');
    assert.deepEqual(project.ok('lint').findings, []);
    project.write({ 'Plan- 2-3.lanework/.plainboard.lanework-lock/owner': '' });
    assert.doesNotMatch(project.git('status', '--porcelain', '-uall'), /lock/);
    project.refused(4, 'init', 'kanban', 'Plan: 2/3');
  });

  it('writes a whole card, last in the first lane', async () => {
    const project = three();
    const { id } = await project.do(
      'add',
      { title: 'Fix: "it"', body: 'Text\r\n---', fields: { due: '2027-02-01' } },
      { as: 'robo' },
    );
    assert.match(id, V4);
    const stamp = '{at: NOW, by: {name: robo, kind: agent}}';
    assert.equal(
      undated(project.text(TODO, id)),
      file(
        `schema: 1\nkind: card\ntitle: "Fix: \\"it\\""\norder: 4096\ndue: 2027-02-01\ncreated: ${stamp}\nmodified: ${stamp}`,
        'Text\n---\n',
      ),
    );
  });

  it('refuses what it could not store', async () => {
    const project = three();
    await project.refuses(/one line/, 'add', { title: 'a\n---' });
    await project.refuses(/must be a UUID/, 'add', { title: 'a', id: '../x' });
    await project.refuses(/no field "phase"/, 'add', { title: 'a', phase: 'x' });
    await project.refuses(/Its lanes are: To Do, Doing, Done/, 'add', { title: 'a', status: 'Nope' });
    await project.refuses(/due date/, 'set', { id: A, fields: { due: '2027-02-30' } });
    await project.refuses(/colour/, 'set', { id: A, fields: { color: 'url(x)' } });
    await project.refuses(
      /keeps the name "Healer"/,
      'set',
      { id: A, fields: { title: 'x' } },
      { as: 'Healer' },
    );
    await project.refuses(/cannot change the id/, 'rename', { id: A, to: D });
  });

  it("writes in the generation of the board's own file", async () => {
    const project = three({ 'index.md': FIRST_GENERATION_ROOT });
    await project.do('set', { id: A, fields: { icon: 'star', iconColor: 'fern' } }, { as: 'robo' });
    assert.equal(
      undated(project.text(TODO, A)),
      card('A', 1024, 'modified: NOW\nicon: star\niconColor: fern'),
    );
    const { comment: id } = await project.do('addComment', { id: A, text: 'Hi' });
    assert.equal(
      undated(project.text(TODO, A, 'comments', id)),
      file('schema: 1\nkind: comment\nauthor: tester\ncreated: NOW\nmodified: NOW', 'Hi\n'),
    );
  });

  it('migrates nothing as a side effect', async () => {
    const old = `created: ${THEN}\nicon: star\niconColor: fern\nlabels: [bug]\npriority: high`;
    const project = three({ [`${TODO}/${A}`]: card('A', 1024, old) });
    await project.do('set', { id: A, fields: { title: 'New' } });
    assert.equal(undated(project.text(TODO, A)), card('New', 1024, `${old}\nmodified: {at: NOW}`));
    await project.do('set', { id: A, fields: { icon: 'bolt' } });
    assert.deepEqual(
      [project.keys(TODO, A).icon, project.keys(TODO, A).iconColor],
      [{ glyph: 'bolt', color: 'fern' }, undefined],
    );
  });
});

describe('Lanework: faults that users report', () => {
  it('changes no more than was asked', async () => {
    const body = '\nProse  \n\n```\n---\ntitle: x\n```\n\n\nno final newline';
    const project = three({ [`${TODO}/${A}`]: card('A', 1024, `modified:   {at: ${THEN}} # kept`, body) });
    assert.deepEqual(
      await project.touchedBy(() => project.do('set', { id: A, fields: { title: '$& new' } })),
      [`${TODO}/${A}`],
    );
    assert.equal(undated(project.text(TODO, A)), card('$& new', 1024, 'modified:   {at: NOW} # kept', body));
  });

  it('keeps unknown keys and comments, in order, across a move', () => {
    const project = three({
      [`${TODO}/${A}`]: card('A', 1024, 'sprint: 14\n# ask design first\nassignees: [ann]\nremote: x'),
    });
    project.ok('status', A.slice(0, 8), 'doing');
    assert.equal(
      undated(project.text(DOING, A)),
      card('A', 1024, 'sprint: 14\n# ask design first\nassignees: [ann]\nremote: x\nmodified: {at: NOW}'),
    );
  });

  it('keeps a CRLF card CRLF, with its new stamp and body', async () => {
    const crlf = (text) => text.replaceAll('\n', '\r\n');
    const project = three({ [`${TODO}/${A}`]: crlf(card('A', 1024, '', '\nOld\n')) });
    await project.do('set', { id: A, fields: { title: 'New', body: 'One\nTwo' } });
    assert.equal(
      undated(project.text(TODO, A)),
      crlf(card('New', 1024, 'modified: {at: NOW}', '\nOne\nTwo\n')),
    );
  });
});

describe('Lanework: stamps and ranks', () => {
  it('does not stamp a reorder, and rewrites only the moved card', async () => {
    const project = three();
    assert.deepEqual(await project.touchedBy(() => project.do('reorder', { id: A, before: C })), [
      `${TODO}/${A}`,
    ]);
    assert.equal(project.text(TODO, A), card('A', 2560, SIGNED));
    await project.do('reorder', { id: A, before: B });
    assert.equal(project.keys(TODO, A).order, 1024);
    await project.do('reorder', { id: A });
    assert.equal(project.keys(TODO, A).order, 4096);
  });

  for (const [verb, input, place] of [
    ['status', { status: 'Done' }, DONE],
    ['remove', {}, '.trash'],
  ]) {
    it(`stamps a change of container (${verb}), and forgets the last writer`, async () => {
      const project = three();
      await project.do(verb, { id: A, ...input });
      assert.equal(undated(project.text(place, A)), card('A', 1024, 'modified: {at: NOW}'));
      assert.equal(project.has(TODO, A), false);
    });
  }

  it('writes nothing for a change that changes nothing', async () => {
    const project = three();
    assert.deepEqual(await project.touchedBy(() => project.do('status', { id: A, status: 'To Do' })), []);
    assert.deepEqual(
      await project.touchedBy(() => project.do('set', { id: A, fields: { due: '', labels: '' } })),
      [],
    );
  });

  it('renumbers one lane, without stamps, when no midpoint is left', async () => {
    const project = three({
      [`${TODO}/${A}`]: card('A', 1, SIGNED),
      [`${TODO}/${B}`]: card('B', 1 + Number.EPSILON),
      [`${DONE}/${D}`]: card('D', 7),
    });
    await project.do('reorder', { id: C, before: B });
    assert.deepEqual(
      [A, C, B].map((id) => project.text(TODO, id)),
      [card('A', 1024, SIGNED), card('C', 2048), card('B', 3072)],
    );
    assert.equal(project.text(DONE, D), card('D', 7));
  });

  it('ranks a card with no order on its first write, with its kind, and those that it is placed after', async () => {
    const project = three({
      [`${TODO}/${B}`]: file('title: B'),
      [`${TODO}/${C}`]: file('title: C\norder: soon'),
      [`${TODO}/${D}`]: file('title: D'),
    });
    await project.do('reorder', { id: A, before: C });
    assert.equal(project.text(TODO, B), file('title: B\nkind: card\norder: 1024'));
    assert.equal(project.text(TODO, D), file('title: D'));
    await project.do('set', { id: C, fields: { due: '2027-01-01' } });
    assert.equal(project.keys(TODO, C).order, 3072);
    assert.deepEqual(project.titles(), ['B', 'A', 'C', 'D']);
  });

  it('puts a card where it was asked to go, whatever the ranks were', async () => {
    const order = fc.constantFrom(
      '1',
      '1',
      '1.0000000000000002',
      '-5',
      '1e308',
      '9007199254740993',
      'null',
      '.nan',
      '1e-9',
    );
    const moves = fc.array(fc.tuple(fc.nat(3), fc.nat(4)), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(
      fc.array(order, { minLength: 4, maxLength: 4 }),
      moves,
      async (orders, steps) => {
        const project = new Kanban(
          Object.fromEntries(orders.map((rank, n) => [`${TODO}/${uuid(n)}`, card('x', rank)])),
        );
        const listed = () => project.board().tasks.map(({ id }) => id);
        for (const [from, to] of steps.filter(([a, b]) => a !== b)) {
          const [id, before] = [uuid(from), to === 4 ? undefined : uuid(to)];
          const others = listed().filter((other) => other !== id);
          await project.do('reorder', { id, before });
          assert.deepEqual(listed(), others.toSpliced(before ? others.indexOf(before) : 3, 0, id));
        }
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 40 });
  });
});

describe('Lanework: labels', () => {
  const config = `config:
  labels:
    - {type: stage, text: Stage, color: fern, icon: {glyph: flag}, single: true, values: [{text: Alpha, rank: 1, icon: {glyph: a.circle}}, {text: Beta, color: coral}]}`;
  const STAGE = { type: 'stage', text: 'Stage', color: 'fern', icon: { glyph: 'flag' } };

  it('writes whole entries, keeps those that stay as written, and drops the key with the last', async () => {
    const project = three({
      [`${TODO}/${A}`]: card('A', 1024, "labels: [{text: 'a, b',  kind: {type: x}, mine: 1}]"),
    });
    await project.do('set', { id: A, fields: { labels: 'a, b, docs, DOCS' } });
    assert.match(
      project.text(TODO, A),
      /^labels: \[\{text: 'a, b', {2}kind: \{type: x\}, mine: 1\}, \{text: "docs", kind: \{type: text, text: Text, icon: \{glyph: tag\}\}\}\]$/m,
    );
    await project.do('set', { id: A, fields: { labels: '' } });
    assert.doesNotMatch(project.text(TODO, A), /labels/);
  });

  it("copies from the board's kinds, keeps a closed kind closed, and a single kind single", async () => {
    const project = three({ 'index.md': root(config) });
    await project.do('set', { id: A, fields: { labels: 'stage:alpha' } });
    assert.deepEqual(project.keys(TODO, A).labels, [
      { text: 'Alpha', rank: 1, color: 'fern', icon: { glyph: 'a.circle' }, kind: STAGE },
    ]);
    await project.do('set', { id: A, fields: { labels: 'Alpha, Beta' } });
    assert.deepEqual(project.keys(TODO, A).labels, [{ text: 'Beta', color: 'coral', kind: STAGE }]);
    await project.refuses(/Choose from: Alpha, Beta/, 'set', { id: A, fields: { labels: 'stage:Gamma' } });
  });

  it('stores a priority as a label, and offers the most urgent card first', async () => {
    const project = three();
    await project.do('set', { id: A, fields: { priority: 'urgent' } });
    await project.do('set', { id: A, fields: { priority: 'low' } });
    await project.do('set', { id: C, fields: { priority: 'High' } });
    assert.deepEqual(project.keys(TODO, A).labels, [
      { text: 'Low', rank: 3, kind: { type: 'priority', text: 'Priority' } },
    ]);
    assert.deepEqual(ids(await project.do('next')), [C, B, A]);
  });

  it("gives a lane's default labels to a new card, and never to one that moves in", async () => {
    const project = three({
      [DONE]: lane('Done', 3072, 'card-defaults: {labels: [plain, {text: full, kind: {type: x, text: X}}]}'),
    });
    assert.deepEqual((await project.do('add', { title: 'New', status: 'Done' })).labels, ['plain', 'full']);
    assert.deepEqual((await project.do('status', { id: A, status: 'Done' })).labels, []);
  });
});

describe('Lanework: claims and dependencies', () => {
  it('claims into the first active lane, renews, refuses others, and releases to the ready lane', async () => {
    const project = three();
    const { id, status, claimed_by } = await project.do('claim', {}, { as: 'ann' });
    assert.deepEqual([id, status, claimed_by], [A, 'Doing', 'ann']);
    const minutesLeft = () =>
      Math.round((Date.parse(project.keys(DOING, A).claimed.until) - Date.now()) / 600_000) * 10;
    assert.equal(minutesLeft(), 30);
    await project.do('renew', { id, lease: '2h' }, { as: 'ann' });
    assert.equal(minutesLeft(), 120);
    await project.refuses(/claimed by ann/, 'claim', { id }, { as: 'ann' });
    await project.refuses(/claimed by ann/, 'status', { id, status: 'Done' }, { as: 'bob' });
    await project.refuses(/claimed by ann/, 'removeLane', { lane: 'Doing' }, { as: 'bob' });
    assert.equal((await project.do('release', { id }, { as: 'ann' })).state, 'ready');
    assert.deepEqual([project.keys(TODO, A).claimed, project.titles()], [undefined, ['A', 'B', 'C']]);
  });

  it('claims in place where no lane is active, and ends the claim with the work', async () => {
    const project = three({ [DOING]: undefined });
    const { status, state } = await project.do('claim', { id: B });
    assert.deepEqual([status, state], ['To Do', 'active']);
    await project.do('status', { id: B, status: 'Done', evidence: 'It opens' });
    assert.equal(project.keys(DONE, B).claimed, undefined);
    assert.equal((await project.do('show', { id: B })).comments[0].text, 'Evidence: It opens');
    await project.refuses(/nothing to claim/, 'claim', { id: B });
  });

  it('offers a card again once its lease has run out, and says why', async () => {
    const project = new Kanban({ [`${DOING}/${A}`]: card('A', 1, `claimed: {by: ann, until: ${THEN}}`) });
    assert.deepEqual(await project.findings(), [`info lease-expired ${DOING}/${A}`]);
    assert.equal((await project.do('claim', {}, { as: 'bob' })).claimed_by, 'bob');
  });

  it('finishes a move that stopped before it could end the claim', async () => {
    const claimed = 'claimed: {by: tester, until: 2999-01-01T00:00:00Z}';
    const project = new Kanban({
      [`${DONE}/${A}`]: card('A', 1, claimed),
      [`${TODO}/${B}`]: card('B', 1, claimed),
    });
    await project.do('status', { id: A, status: 'Done' });
    await project.do('release', { id: B });
    assert.deepEqual([project.keys(DONE, A).claimed, project.keys(TODO, B).claimed], [undefined, undefined]);
  });

  it('warns of an old claim with no lease', async () => {
    const project = three({ [`${TODO}/${A}`]: card('A', 1, `claimed: {by: ann}\n${SIGNED}`) });
    assert.deepEqual(await project.findings(), [`warning stale-claim ${TODO}/${A}`]);
    await project.do('release', { id: A, force: true });
    assert.deepEqual(await project.findings(), []);
  });

  it('keeps a dependency as a relation, refuses a cycle, and trashes a removed one', async () => {
    const project = three();
    assert.equal((await project.do('dependencies', { id: B, add: [A.slice(0, 8)] })).state, 'blocked');
    const [relation] = project.names(TODO, B, 'relations');
    const { created, modified, ...keys } = project.keys(TODO, B, 'relations', relation);
    assert.deepEqual(keys, {
      schema: 1,
      kind: 'relation',
      rel: 'depends-on',
      to: `lanework://${BOARD_ID}/${A}`,
    });
    assert.ok(isRecent(created.at) && isRecent(modified.at));
    assert.equal(project.text(TODO, B), card('B', 2048));
    await project.refuses(/cycle/, 'dependencies', { id: A, add: [B] });
    await project.refuses(/itself/, 'dependencies', { id: A, add: [A.slice(0, 8)] });
    await project.refuses(/no task/, 'dependencies', { id: A, add: [D] });
    await project.refuses(/left waiting/, 'remove', { id: A });
    assert.equal((await project.do('dependencies', { id: B, remove: [A] })).state, 'ready');
    assert.deepEqual(project.names(TODO, B, 'relations', '.trash'), [relation]);
  });
});

describe('Lanework: lanes and the trash', () => {
  const lanes = (project) => project.board().statuses.map(({ name }) => name);

  it('adds, renames, styles and reorders lanes from the command line', () => {
    const project = three();
    const { id } = project.ok('kanban', 'lane', 'add', 'Next', '--before', 'Doing');
    project.ok(
      'kanban',
      'lane',
      'set',
      'Next',
      'width=2',
      'collapsed=true',
      'color=#aabbcc',
      'body=At most two',
    );
    project.ok('kanban', 'lane', 'rename', 'Next', 'Up', 'next');
    const { title, order, width, collapsed, background } = project.keys(id);
    assert.deepEqual(
      [title, order, width, collapsed, background],
      ['Up next', 1536, 2, true, { color: '#aabbcc' }],
    );
    project.ok('kanban', 'lane', 'reorder', 'Done', 'To Do');
    assert.equal(project.text(DONE), lane('Done', 0));
    project.refused(4, 'kanban', 'lane', 'add', 'Done');
    project.ok('kanban', 'set', 'title=Barn');
    assert.equal(project.board().name, 'Barn');
  });

  it('reverses each change of a lane by the verbs that it returns', async () => {
    const project = three();
    const view = () => project.board().statuses.map(({ name, width, collapsed }) => [name, width, collapsed]);
    const before = view();
    const gestures = {
      addLane: { title: 'X' },
      setLane: { lane: 'Doing', fields: { title: 'Y', width: '3', collapsed: 'true' } },
      reorderLane: { lane: 'To Do' },
      removeLane: { lane: 'To Do' },
    };
    for (const [verb, input] of Object.entries(gestures)) {
      const { undo } = await project.do(verb, input);
      assert.notDeepEqual(view(), before);
      for (const step of undo) await project.do(step.verb, step.input);
      assert.deepEqual(view(), before);
    }
    assert.doesNotMatch(project.text(DOING), /width|collapsed/);
  });

  it('trashes a lane with its cards untouched, marks its kind, and restores it', async () => {
    const project = three({ [TODO]: file('title: To Do\norder: 1024') });
    await project.do('removeLane', { lane: 'To Do' });
    assert.equal(
      undated(project.text('.trash', TODO)),
      file('title: To Do\norder: 1024\nkind: lane\nmodified: {at: NOW}'),
    );
    assert.equal(project.text('.trash', TODO, A), card('A', 1024, SIGNED));
    assert.deepEqual(ids(await project.do('list', { archived: true })), [A, B, C]);
    await project.do('restore', { id: B, status: 'Done' });
    await project.do('restoreLane', { lane: 'To Do' });
    assert.deepEqual(
      [lanes(project), project.titles()],
      [
        ['To Do', 'Doing', 'Done'],
        ['A', 'C', 'B'],
      ],
    );
  });

  it('restores a card to a chosen place, and erases only what is in the trash', async () => {
    const project = three({
      [`.trash/${D}`]: card('D'),
      [`.trash/${uuid(5)}`]: card('E'),
      [`.trash/${uuid(6)}`]: card('F'),
    });
    project.ok('kanban', 'restore', D, '--before', B);
    assert.deepEqual(project.titles(), ['A', 'D', 'B', 'C']);
    project.refused(3, 'kanban', 'empty-trash', A);
    assert.deepEqual(await project.touchedBy(() => project.do('purge', {}, { dryRun: true })), []);
    await project.do('purge', { ids: [uuid(5)] });
    assert.deepEqual(project.names('.trash'), [uuid(6)]);
    project.ok('kanban', 'empty-trash');
    assert.deepEqual(project.names('.trash'), []);
    assert.equal((await project.do('purge')).message, 'The trash is empty.');
  });

  it('never overwrites what the trash holds', async () => {
    const project = three({ [`.trash/${A}`]: card('Ghost') });
    assert.equal((await project.do('remove', { id: A })).title, 'A');
    assert.deepEqual(
      project
        .board()
        .shelved()
        .map(({ title }) => title),
      ['A', 'Ghost'],
    );
  });
});

describe('Lanework: comments and attachments', () => {
  it('signs a comment, leaves the card unstamped, and removes into the trash of its thread', async () => {
    const project = three({ [`${TODO}/${A}/comments/${D}`]: comment(THEN, 'Old', 'author: ann') });
    const { comment: id } = project.ok('kanban', 'comment', A, 'Yes', '--reply-to', D.slice(0, 8));
    assert.equal(
      undated(project.text(TODO, A, 'comments', id)),
      file(
        `schema: 1\nkind: comment\nin-reply-to: ${D}\ncreated: {at: NOW, by: {name: tester, kind: human}}\nmodified: {at: NOW}`,
        'Yes\n',
      ),
    );
    await project.do('editComment', { id: A, comment: D, text: 'New' });
    const [{ text, edited, by }] = project.ok('kanban', 'comments', A).comments;
    assert.deepEqual([text, edited, by], ['New', true, 'ann']);
    await project.do('removeComment', { id: A, comment: D });
    assert.deepEqual(project.names(TODO, A, 'comments', '.trash'), [D]);
    await project.do('restoreComment', { id: A, comment: D });
    assert.equal((await project.do('show', { id: A })).comments.length, 2);
    assert.equal(project.text(TODO, A), card('A', 1024, SIGNED));
  });

  it('keeps comments that are made within one second in their order', async () => {
    const project = three();
    const texts = Array.from({ length: 12 }, (_, n) => `Step ${n}`);
    for (const text of texts) await project.do('note', { id: A, text });
    const { comments } = await project.do('show', { id: A });
    assert.deepEqual(
      comments.map(({ text }) => text),
      texts,
    );
    for (const { id } of comments) assert.match(id, V4);
  });

  const bytes = Buffer.from([0x89, 0xff, 0, 1]);

  it('erases removed comments and relations only when asked, and nothing else', async () => {
    const kept = `${TODO}/${A}/comments/${uuid(7)}`;
    const removed = [A, B].map((id) => `${TODO}/${id}/comments/.trash/${uuid(8)}`);
    const board = new Kanban({
      [`${TODO}/${A}`]: card('One'),
      [`${TODO}/${B}`]: card('Two'),
      ...Object.fromEntries([kept, ...removed].map((path) => [path, file('schema: 1', 'Said')])),
    });
    assert.deepEqual(await board.touchedBy(() => board.do('heal', { id: A })), []);
    assert.deepEqual(await board.touchedBy(() => board.ok('kanban', 'erase-comments', A)), [removed[0]]);
    assert.equal(board.ok('kanban', 'erase-comments').count, 1);
    assert.deepEqual([board.has(kept), board.has(removed[1])], [true, false]);
  });

  it('gives an attachment a name that Windows can hold', async () => {
    const board = new Kanban({ [`${TODO}/${A}`]: card('One') }, { 'shot.png': 'Pixels' });
    const { attachment } = await board.do('attach', { id: A, file: 'shot.png', name: '10:30?.p*g' });
    assert.equal(attachment.name, '10_30_.p_g');
  });

  it("moves no lane to another board while it has someone else's card", async () => {
    const board = new Kanban({ [`${DOING}/${A}`]: card('One', 1024, 'claimed: {by: other}') });
    await board.run('init', { format: 'kanban', name: 'Other' });
    await board.refuses(/claimed by other/, 'transfer', {
      lanes: ['Doing'],
      to: 'Other.lanework',
      move: true,
    });
  });

  it('undoes an attach only while the file is as it was attached', async () => {
    const project = three().write({ 'notes.txt': 'First' });
    const [kept, undone] = [1, 2].map(() => project.ok('kanban', 'attach', A, 'notes.txt'));
    const edited = project.at(TODO, A, kept.attachment.link);
    project.write({ [edited]: 'Edited since' });
    await assert.rejects(project.run('detach', kept.undo[0].input), /has changed since it was attached/);
    await project.run('detach', undone.undo[0].input);
    assert.equal(project.read(edited), 'Edited since');
    assert.deepEqual(project.names(TODO, A, 'attachments'), [kept.attachment.id]);
  });

  it('attaches into a folder of its own, renames on a collision, and never touches the card', async () => {
    const project = three().write({ 'shot.png': bytes, README: 'x' });
    const [first, second, bare] = ['shot.png', 'shot.png', 'README'].map(
      (name) => project.ok('kanban', 'attach', A, name).attachment,
    );
    assert.deepEqual(
      [first.name, second.name, bare.link],
      ['shot.png', 'shot 2.png', `attachments/${bare.id}/blob`],
    );
    assert.equal(project.snapshot()[project.at(TODO, A, second.link)], bytes.toString('latin1'));
    const { kind, title, extension } = project.keys(TODO, A, 'attachments', second.id);
    assert.deepEqual([kind, title, extension], ['attachment', 'shot 2', 'png']);
    await project.do('detach', { id: A, attachment: 'shot.png' });
    assert.deepEqual(project.names(TODO, A, 'attachments'), [second.id, bare.id].sort());
    assert.equal(project.text(TODO, A), card('A', 1024, SIGNED));
    await project.refuses(/cannot be the name/, 'attach', { id: A, file: 'shot.png', name: '../x' });
    await project.refuses(/no file/, 'attach', { id: A, file: 'gone.png' });
  });

  it('attaches flat files on a board of the first generation', async () => {
    const project = three({
      'index.md': FIRST_GENERATION_ROOT,
      [`${TODO}/${A}/attachments/Shot.png`]: 'old',
    }).write({ 'shot.png': bytes });
    await project.do('attach', { id: A, file: 'shot.png' });
    await project.do('attach', { id: A, file: 'shot.png' });
    assert.deepEqual(project.names(TODO, A, 'attachments'), ['Shot.png', 'shot 2.png', 'shot 3.png']);
  });
});
