import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { Project } from '../support/project';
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
  Kanban,
  lane,
  root,
  THEN,
  TODO,
  uuid,
} from './support';

const withKeys = (keys) => new Kanban({ [`${TODO}/${A}`]: file(keys) });

describe('Lanework: finding boards', () => {
  it('finds both suffixes below the project, and leaves other tools alone', () => {
    const project = new Project({
      ...boardFiles({}, 'Lanework/My Board.lanework'),
      ...boardFiles({}, 'Old.kanban'),
      ...boardFiles({}, 'plain'),
      'Other.kanban/index.md': '# Board\n\n## Todo\n',
      '.kanban/board.json': '{}',
      'file.kanban': '{}',
      'Recipe.lanework-template': 'lanes: []',
    });
    const found = project
      .ok('boards')
      .boards.map(({ format, path }) => `${format} ${path.slice(project.root.length + 1)}`);
    assert.deepEqual(found.sort(), ['kanban Lanework/My Board.lanework', 'kanban Old.kanban']);
    assert.equal(project.ok('--board', 'plain', 'list').board.path, project.path('plain'));
    assert.equal(
      project.ok('-C', `Old.kanban/${TODO}`, '--board', '..', 'list').board.path,
      project.path('Old.kanban'),
    );
    project.refused(3, '--board', 'Other.kanban', 'lint', '--fix');
  });

  it('finds a board that is a git repository of its own, from inside it', () => {
    const project = new Kanban({ [`${TODO}/${A}`]: card('A') });
    project.git('-C', BOARD, 'init', '-q');
    assert.equal(project.ok('-C', `${BOARD}/${TODO}`, 'claim').id, A);
    assert.deepEqual(project.ok('-C', BOARD, 'lint').findings, []);
  });

  it('offers the frontmatter for a card whose folder was made by hand', async () => {
    const project = new Kanban({ [`${TODO}/${A}`]: card('A') });
    const name = project.at(TODO, B, 'index.md');
    const snippet = project.board().snippet(project.path(name));
    project.write({ [name]: snippet.replace('${1:Title}', 'New').replace('$0', '') });
    assert.deepEqual([project.titles(), await project.findings()], [['A', 'New'], []]);
    assert.equal(project.board().snippet(project.path(name)), undefined);
  });

  it("falls back to the folder's name for a board with no title", () => {
    assert.equal(new Kanban({ 'index.md': file('schema: 1') }).board().name, 'Shed');
  });
});

describe('Lanework: structure', () => {
  it('takes the level from position, whatever `kind` says', () => {
    const board = new Kanban({
      [DONE]: card('Was a card', 9999),
      [`${DONE}/${A}`]: lane('Was a lane', 1),
    }).board();
    assert.deepEqual(
      board.tasks.map(({ title, status }) => [title, status]),
      [['Was a lane', 'Was a card']],
    );
  });

  it('accepts any case and version of UUID, compares by value, and never renames', async () => {
    const upper = '0A0B0C0D-ABCD-7000-0000-00000000000F';
    const project = new Kanban({ [`${TODO}/${upper}`]: card('Upper') });
    assert.equal((await project.do('status', { id: upper, status: 'Done' })).id, upper.toLowerCase());
    assert.deepEqual(project.names(DONE), [upper, 'index.md']);
    await project.refuses(/already used/, 'add', { title: 'Again', id: upper.toLowerCase() });
  });

  it('finds a card by its id or the start of it in either case, also in the trash', async () => {
    const [live, trashed] = [uuid(0xabcdef01), uuid(0xfedcba01)];
    const project = new Kanban({ [`${TODO}/${live}`]: card('Live'), [`.trash/${trashed}`]: card('Old') });
    assert.equal((await project.do('show', { id: 'ABCDEF' })).title, 'Live');
    await project.refuses(/is trashed/, 'set', { id: trashed.toUpperCase(), fields: { title: 'x' } });
    await project.do('transfer', { ids: [trashed.toUpperCase()] });
    await project.do('restore', { id: trashed.toUpperCase() });
    assert.deepEqual(project.titles(), ['Live', 'Old', 'Old']);
  });

  it('takes no other shape of name for an id', async () => {
    const names = [A.replaceAll('-', ''), `{${A}}`, `${A} copy`, A.slice(1), A.replace('abcd', 'abcg')];
    const project = new Kanban(
      Object.fromEntries(names.map((name) => [`${TODO}/${name}/index.md`, card('x')])),
    );
    assert.deepEqual([project.titles(), (await project.findings()).length], [[], names.length]);
  });

  it('shows strays and links as hints, follows none, and keeps them all', async () => {
    const project = new Kanban(
      {
        'todo/index.md': 'not: [yaml',
        [`${TODO}/notes.txt`]: 'x',
        [`${TODO}/${A}`]: card('Real'),
        [`${TODO}/${A}/clone/index.md`]: 'x',
        [`${TODO}/${B}/`]: '',
        [`${TODO}/${D}/`]: '',
      },
      { 'outside/index.md': card('Outside'), [`outside/${B}/index.md`]: dependsOn(D) },
    );
    symlinkSync(project.path('outside'), project.path(project.at(TODO, C)));
    symlinkSync(project.path('outside/index.md'), project.path(project.at(TODO, D, 'index.md')));
    symlinkSync('.', project.path(project.at(uuid(9))));
    assert.deepEqual(project.titles(), ['Real']);
    const strays = [
      uuid(9),
      `${TODO}/${A}/clone`,
      `${TODO}/${B}`,
      `${TODO}/${C}`,
      `${TODO}/${D}`,
      `${TODO}/notes.txt`,
      'todo',
    ];
    assert.deepEqual(
      await project.findings(),
      strays.map((path) => `hint stray ${path}`),
    );
    assert.deepEqual(await project.touchedBy(() => project.do('lint', { fix: true })), []);

    symlinkSync(project.path('outside'), project.path(project.at(TODO, A, 'relations')));
    assert.deepEqual(project.board().tasks[0].dependencies, []);
  });

  it("reports neither the app's own files, nor locks and temporary files, nor what .gitignore names", async () => {
    const own = [
      'CLAUDE.md',
      'AGENTS.md',
      'CLAUDE.user.md',
      '.schema/VERSION',
      '.log/today',
      '.tracker.nosync/x',
      'art/sky.png',
    ];
    const project = new Kanban({
      ...Object.fromEntries(own.map((name) => [name, 'x'])),
      'index.md': root('background: {image: art/sky.png}'),
      '.gitignore': '*.bak\n',
      '.plainboard.lanework-lock/owner': '',
      [`${TODO}/${A}`]: card('A'),
      [`${TODO}/${A}/old.bak`]: '',
      [`${TODO}/${A}/.index.md.lanework-1`]: '',
    });
    assert.deepEqual(await project.findings(), []);
  });
});

describe('Lanework: values', () => {
  const titles = {
    'title: 2048': '2048',
    'title: 1.50': '1.50',
    'title: True': 'True',
    'title: [a]': 'Untitled',
    'title: {a: b}': 'Untitled',
    'title:': 'Untitled',
    'title: null': 'Untitled',
    '': 'Untitled',
    'schema: 2\nschema: 1\ntitle: a': 'a',
    'schema:\ntitle: a': 'a',
    'title: old\ntitle: new': 'new',
    'title: Fix: the thing': 'Fix: the thing',
    'title: Ends with:': 'Ends with:',
    'title: a: b: c # d\nnote: x: y': 'a: b: c # d',
    'title: a # b: c\nnote: x: y': 'a',
    'title: |\n  two\n  lines': 'two lines',
  };
  for (const [keys, title] of Object.entries(titles)) {
    it(`reads ${JSON.stringify(keys)} as ${title}`, () => assert.deepEqual(withKeys(keys).titles(), [title]));
  }

  it('reads a width of any shape as a whole number from 1', () => {
    const widths = ['3', '"2"', '0', '-4', '1.5', 'wide', '[2]', 'null', '4000'];
    const lanes = Object.fromEntries(
      widths.map((width, n) => [uuid(n + 1), lane(`L${n}`, n, `width: ${width}`)]),
    );
    assert.deepEqual(
      new Kanban(lanes)
        .board()
        .statuses.slice(0, 9)
        .map(({ width }) => width),
      [3, 2, 1, 1, 1, 1, 1, 1, 4000],
    );
  });

  it('orders by rank, then by lowercase name, with unusable ranks last', () => {
    const cards = {
      0xb: '5',
      0xa: '5',
      1: '.nan',
      2: 'soon',
      3: 'null',
      4: '.inf',
      5: '-1.5',
      6: '"4"',
      7: '1\norder: 9',
    };
    const files = Object.entries(cards).map(([n, order]) => [
      `${TODO}/${n === '11' ? uuid(+n).toUpperCase() : uuid(+n)}`,
      card(n, order),
    ]);
    assert.deepEqual(new Kanban(Object.fromEntries(files)).titles(), [
      '5',
      '6',
      '10',
      '11',
      '7',
      '1',
      '2',
      '3',
      '4',
    ]);
  });

  it('orders lanes as it does cards', () => {
    const board = new Kanban({
      [TODO]: lane('Unranked', 'soon'),
      [DOING]: lane('Tied first', 5),
      [DONE.toUpperCase()]: lane('Tied second', 5),
      [DONE]: undefined,
    }).board();
    assert.deepEqual(
      board.statuses.map(({ name }) => name),
      ['Tied first', 'Tied second', 'Unranked'],
    );
  });

  it('falls back where a value has no reading, and says so', async () => {
    for (const keys of ['icon: [a]', 'iconColor: [a]', 'background: {color: [a]}', 'due: soon']) {
      const project = new Kanban({ [`${TODO}/${A}`]: card('A', 1, keys) });
      const { icon, iconColor, color, due } = project.board().facts(project.board().tasks[0]);
      assert.deepEqual([icon, iconColor, color, due], Array(4).fill(undefined));
      assert.deepEqual(await project.findings(), [`hint coerced-value ${TODO}/${A}`], keys);
    }
  });

  it("shows a label as its entry has it, whatever the board's definitions say", () => {
    const board = new Kanban({
      'index.md': root('config: {labels: [{type: size, color: fern, values: [{text: Big, color: mint}]}]}'),
      [`${TODO}/${A}`]: card(
        'A',
        1,
        'labels: [{text: Big, kind: {type: size}}, {text: Odd, color: coral, kind: {type: size}}]\ncite-as: S-1',
      ),
    }).board();
    const { labelColors, citeAs } = board.facts(board.tasks[0]);
    assert.deepEqual([board.tasks[0].labels, labelColors, citeAs], [['Big', 'Odd'], { Odd: 'coral' }, 'S-1']);
  });

  it('reads both generations of stamps and icons, value by value', () => {
    const read = (keys) => {
      const board = withKeys(keys).board();
      const { created, icon, iconColor, color } = board.facts(board.tasks[0]);
      return [created, board.history(board.tasks[0]).at(-1)?.by, icon, iconColor, color];
    };
    const later = '2026-03-02T09:00:00+01:00';
    assert.deepEqual(
      read(
        `created: ${THEN}\nmodified: ${later}\nmodified-by: old\nicon: star\niconColor: fern\nbackground: mint`,
      ),
      [Date.parse(THEN), 'old', 'star', 'fern', undefined],
    );
    assert.deepEqual(
      read(
        `created: {at: ${THEN}}\nmodified: {at: ${later}, by: new}\nmodified-by: old\nicon: {glyph: star, color: fern}\nbackground: {color: mint}`,
      ),
      [Date.parse(THEN), 'new', 'star', 'fern', 'mint'],
    );
    assert.equal(read('created: 2026-02-30T00:00:00Z')[0], undefined);
    assert.equal(read('created: last 1')[0], undefined);
  });

  it('shows the labels that the app no longer does', () => {
    const [task] = withKeys(
      'labels: [bug, {text: bare}, {text: docs, kind: {type: text}}]\npriority: high\ncomponent: door',
    ).board().tasks;
    assert.deepEqual([task.labels, task.priority], [['bug', 'bare', 'docs', 'door'], 'high']);
  });

  it("reads a due date as the end of that day in the reader's zone", () => {
    const board = withKeys('due: 2026-07-04').board();
    assert.equal(board.facts(board.tasks[0]).due, new Date(2026, 6, 4, 23, 59, 59).getTime());
    const timed = withKeys('due: 2026-07-04T09:00:00+02:00').board();
    assert.equal(timed.facts(timed.tasks[0]).due, Date.parse('2026-07-04T07:00:00Z'));
  });

  it('tells lanes with one title apart', () => {
    const project = new Kanban({ [DONE]: lane('Doing', 3072), [uuid(9)]: file('order: 9999') });
    assert.deepEqual(
      project.board().statuses.map(({ name }) => name),
      ['To Do', 'Doing', 'Doing (2)', 'Untitled'],
    );
  });
});

describe('Lanework: the trash', () => {
  it('sorts newest first, then by title, then by name', () => {
    const { items } = new Kanban({
      [`.trash/${A}`]: card('old', 1, `modified: ${THEN}`),
      [`.trash/${B}`]: card('Zebra', 2, 'modified: {at: 2026-04-01T00:00:00Z}'),
      [`.trash/${C}`]: card('apple', 3, 'modified: {at: 2026-04-01T00:00:00Z}'),
      [`.trash/${D}`]: card('Apple', 0, 'modified: {at: 2026-04-01T00:00:00Z}'),
      [`.trash/${uuid(5)}`]: card('undated'),
    }).ok('kanban', 'trash');
    assert.deepEqual(
      items.map(({ title }) => title),
      ['apple', 'Apple', 'Zebra', 'old', 'undated'],
    );
  });

  it('trusts `kind`, and goes by shape without it', () => {
    const { items } = new Kanban({
      [`.trash/${A}`]: file('title: a\nkind: lane'),
      [`.trash/${B}`]: file('title: b\nkind: card'),
      [`.trash/${B}/${uuid(7)}`]: card('x'),
      [`.trash/${C}`]: file('title: c\nkind: shelf'),
      [`.trash/${C}/${uuid(8)}`]: card('y'),
      [`.trash/${D}`]: file('title: d'),
      [`.trash/${D}/${uuid(9)}/`]: '',
    }).ok('kanban', 'trash');
    assert.deepEqual(
      items.map(({ kind }) => kind),
      ['lane', 'card', 'lane', 'card'],
    );
  });
});

describe('Lanework: comments and attachments', () => {
  const thread = `${TODO}/${A}/comments`;
  const project = () =>
    new Kanban({
      [`${TODO}/${A}`]: card('A'),
      [`${thread}/${uuid(1)}`]: file('schema: 1', 'undated'),
      [`${thread}/${uuid(2)}`]: file(
        'schema: 1\ncreated: 2026-05-01T00:00:00Z\nmodified: 2026-05-02T00:00:00Z\nauthor: old',
        'second',
      ),
      [`${thread}/${uuid(3)}`]: file(
        `schema: 1\ncreated: {at: ${THEN}, by: {name: new}}\nauthor: old`,
        'first hinge',
      ),
      [`${thread}/${uuid(4)}`]: file('broken: ['),
      [`${thread}/.draft/index.md`]: comment(THEN, 'draft'),
      [`${thread}/.trash/${uuid(5)}`]: comment(THEN, 'removed'),
    });

  it('sorts a thread by time, without drafts, removed comments or broken ones', async () => {
    const { comments } = await project().do('show', { id: A });
    assert.deepEqual(
      comments.map(({ text, by, edited }) => [text, by, edited]),
      [
        ['first hinge', 'new', false],
        ['second', 'old', true],
        ['undated', undefined, false],
      ],
    );
    assert.deepEqual(await project().findings(), [`hint stray ${thread}/${uuid(4)}`]);
    for (const [text, count] of Object.entries({ hinge: 1, draft: 0, removed: 0 }))
      assert.equal((await project().do('search', { text })).count, count, text);
  });

  it('breaks ties by name, and loads whatever is wrong with a comment', async () => {
    const { comments } = await new Kanban({
      [`${TODO}/${A}`]: card('A'),
      [`${thread}/${uuid(0xb).toUpperCase()}`]: comment(THEN, 'second', `in-reply-to: ${D}`),
      [`${thread}/${uuid(0xa)}`]: comment(THEN, 'first'),
      [`${thread}/${uuid(1)}`]: comment('someday', 'badly dated'),
      [`${thread}/${uuid(2)}`]: file('schema: 2', 'newer'),
      [`${thread}/${uuid(3)}/`]: '',
      [`${thread}/notes/index.md`]: comment(THEN, 'stray'),
    }).do('show', { id: A });
    assert.deepEqual(
      comments.map(({ text }) => text),
      ['first', 'second', 'badly dated'],
    );
  });

  it('loads no comment with the board', () => {
    const session = project().session();
    const board = session.read(session.location());
    board.findings();
    assert.equal(board.facts(board.tasks[0]).comments, 4);
    assert.deepEqual(
      session.host.files.known().filter((path) => path.includes('/comments/')),
      [],
    );
  });

  it('lists both layouts in Finder order, without subfolders', async () => {
    const files = `${TODO}/${A}/attachments`;
    const { attachments } = await new Kanban({
      [`${TODO}/${A}`]: card('A'),
      [`${files}/shot 10.png`]: '',
      [`${files}/Shot 2.png`]: '',
      [`${files}/sub/x.png`]: '',
      [`${files}/${B}`]: file('title: shot 3\nextension: png'),
      [`${files}/${B}/blob.png`]: '',
      [`${files}/${B}/thumb.64.png`]: '',
      [`${files}/${C}`]: file('title: LICENSE'),
      [`${files}/${C}/blob`]: '',
    }).do('show', { id: A });
    assert.deepEqual(
      attachments.map(({ name }) => name),
      ['LICENSE', 'Shot 2.png', 'shot 3.png', 'shot 10.png'],
    );
    assert.equal(attachments[2].link, `attachments/${B}/blob.png`);
  });
});

describe('Lanework: state', () => {
  const ASKED = uuid(0xa4);
  const live = 'claimed: {by: ann, until: 2999-01-01T00:00:00Z}';
  const expired = `claimed: {by: ann, until: ${THEN}}`;
  const waiting = 'waiting: {for: ann}';
  const cases = [
    [TODO, '', 'ready'],
    [DOING, '', 'active'],
    [DONE, live, 'done'],
    [ASKED, '', null],
    [TODO, live, 'active'],
    [ASKED, live, 'active'],
    [TODO, expired, 'ready'],
    [DOING, expired, 'ready'],
    [ASKED, waiting, 'waiting'],
    [DONE, waiting, 'done'],
  ];

  it('comes from the lane, the claim and `waiting`', () => {
    const files = cases.map(([place, keys], n) => [`${place}/${uuid(n + 1)}`, card('x', n, keys)]);
    const board = new Kanban({ [ASKED]: lane('Asked', 4096), ...Object.fromEntries(files) }).board();
    for (const [n, [, keys, state]] of cases.entries()) {
      const task = board.find(uuid(n + 1));
      assert.deepEqual(
        [n, task.state, task.claim?.by],
        [n, state, keys === live && state === 'active' ? 'ann' : undefined],
      );
    }
  });

  it('knows titles however they are decorated, and takes overrides from a setting', () => {
    const project = new Kanban({ [DOING]: lane('🚧 IN-PROGRESS', 2048), [ASKED]: lane('Asked', 4096) });
    const states = () => project.ok('kanban', 'lanes').lanes.map(({ state }) => state);
    assert.deepEqual(states(), ['ready', 'active', 'done', null]);
    for (const setting of ['asked=waiting, Done=none', '{"Asked": "waiting", "Done": null}']) {
      project.env = { PLAINBOARD_KANBAN_LANE_STATES: setting };
      assert.deepEqual(states(), ['ready', 'active', null, 'waiting']);
    }
  });

  it('follows a link by a name with an accent, however the disk composes it', () => {
    const project = new Project(
      boardFiles(
        {
          'index.md': file('schema: 1'),
          [`${TODO}/${A}`]: card('A'),
          [`${TODO}/${A}/relations/${D}`]: dependsOn(B, encodeURIComponent('Caf\u00e9')),
          [`${DONE}/${B}`]: card('B'),
        },
        'Cafe\u0301.lanework',
      ),
    );
    assert.equal(project.ok('show', A).state, 'ready');
  });

  it('follows links by id, by prefix, by name and into another board', () => {
    const other = uuid(0xb1);
    const links = [
      dependsOn(`${B}/${uuid(7)}`),
      dependsOn(C.slice(0, 8), BOARD_ID.slice(0, 8)),
      dependsOn(D.toUpperCase(), 'Sh%65d'),
      dependsOn(uuid(9)),
      dependsOn(B, other),
      dependsOn(B, 'nowhere'),
      dependsOn(A).replace('depends-on', 'see-also'),
    ];
    const project = new Kanban(
      {
        [`${TODO}/${A}`]: card('A'),
        [`${DONE}/${B}`]: card('B'),
        [`${DOING}/${C}`]: card('C'),
        [`.trash/${D}`]: card('D'),
        ...Object.fromEntries(links.map((text, n) => [`${TODO}/${A}/relations/${uuid(n + 16)}`, text])),
        [`${TODO}/${A}/relations/.trash/${uuid(32)}`]: dependsOn(uuid(10)),
      },
      boardFiles({ 'index.md': root('', other), [`${TODO}/${B}`]: card('Theirs') }, 'Yard.lanework'),
    );
    const { state, dependencies } = project.ok('--board', BOARD, 'show', A);
    assert.equal(state, 'blocked');
    assert.deepEqual(
      dependencies.map(({ ref, reason }) => [ref, reason]),
      [
        [B, null],
        [C, 'not-done'],
        [D, 'archived'],
        [uuid(9), 'missing'],
        [`lanework://${other}/${B}`, 'not-done'],
        [`lanework://nowhere/${B}`, 'unresolved-project'],
      ],
    );
  });
});
