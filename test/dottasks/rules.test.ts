import assert from 'node:assert/strict';
import { OverlayFiles } from '../../src/core/files/overlay';
import { taskFile, tree } from '../support/dottasks';
import { marked } from '../support/marked';
import { Project } from '../support/project';

const TIMES = 'created: "2026-03-01T08:00:00Z"\nupdated: "2026-03-01T08:00:00Z"';

/** A task file from its telling lines. The fields that they leave out follow them. */
function file(name, lines, { body = '# Title', omit = [] } = {}) {
  const [phase, id] = name.split('/');
  const rest = [`id: ${id}`, `phase: ${phase}`, 'status: PENDING', ...TIMES.split('\n')].filter((line) => {
    const key = line.split(':')[0];
    return !omit.includes(key) && !lines.some((given) => given.startsWith(`${key}:`));
  });
  return [`=== .tasks/${name}.md`, '---', ...lines, ...rest, '---', body].join('\n');
}
const board = (...files) => marked(files.join('\n'));
const isClean = (project) => assert.deepEqual(project.ok('lint').findings, []);

describe('.tasks: a board after some files change', () => {
  it('is what a new reading gives, and leaves the earlier board as it was', () => {
    const project = new Project(tree({ a: {}, b: { deps: ['a'] }, c: { deps: ['gone'] } }));
    const session = project.session();
    const before = session.read(session.location());
    const shape = (board) => [
      board.tasks.map(({ id, title, state, dependencies }) => [
        id,
        title,
        state,
        dependencies.map(({ target }) => target?.status),
      ]),
      board.findings().map(({ kind, task }) => [kind, task]),
    ];
    const old = shape(before);
    for (const [name, text] of [
      ['build/a.md', taskFile('a', { status: 'DONE' })],
      ['build/a.md', taskFile('gone', { deps: ['c'] })],
      ['build/a.md', 'Not a task any more'],
      ['build/gone.md', taskFile('gone')],
      ['config.yml', 'statuses: [DONE, PENDING]'],
    ]) {
      const files = new OverlayFiles(session.host.files, Date.now);
      const [path, host] = [project.path(`.tasks/${name}`), { ...session.host, files }];
      files.setText(path, text);
      assert.deepEqual(
        shape(before.afterChanges([path], host)),
        shape(session.inspect(before.location, host)),
      );
      assert.notDeepEqual(shape(before.afterChanges([path], host)), old);
    }
    assert.deepEqual(shape(before), old);
  });
});

describe('.tasks findings and fixes', () => {
  it('unknown-field: takes the nearest name, moves into the body, or goes', async () => {
    const fixture = board(
      file('p/a', ['depends: [b]', '^^^^^^^ unknown-field', 'depends_on: []']),
      file('p/b', []),
    );
    fixture.expectMarkedFindings();
    await fixture.expectFix('Change to "depends_on"', file('p/a', ['depends_on: [b]']));
    await fixture.expectFix(
      'Move "depends" into the body',
      file('p/a', ['depends_on: []'], { body: '# Title\n\ndepends: [b]' }),
    );
    await fixture.expectFix('Remove "depends"', file('p/a', ['depends_on: []']));
  });

  it('unknown-field: a comment moves into the body without becoming a heading', async () => {
    const fixture = board(
      file('p/a', ['status: PENDING # ask first', '                ^^^^^^^^^^^ unknown-field']),
    );
    fixture.expectMarkedFindings();
    await fixture.expectFix(
      'Move the comment into the body',
      file('p/a', ['status: PENDING'], { body: '# Title\n\nask first' }),
    );
  });

  it('unknown-status: offers the likeliest status first', async () => {
    const fixture = board(file('p/a', ['status: "Done"', '         ^^^^ unknown-status']));
    assert.equal(fixture.expectMarkedFindings()[0].choices()[0].title, 'Change the status to "DONE"');
    await fixture.expectFix('Change the status to "DONE"', file('p/a', ['status: DONE']));
  });

  it('cycle: underlines each member, spells the path, and offers each edge', async () => {
    const fixture = board(
      file('p/a', ['depends_on: [c, b]', '                ^ cycle']),
      file('p/b', ['depends_on:', '  - c', '  - a', '    ^ cycle']),
      file('p/c', []),
    );
    assert.deepEqual(
      fixture.expectMarkedFindings().map(({ message }) => message),
      ['Dependency cycle: a → b → a', 'Dependency cycle: b → a → b'],
    );
    await fixture.expectFix('Drop the dependency of a on b', file('p/a', ['depends_on: [c]']));
    await fixture.expectFix('Drop the dependency of b on a', file('p/b', ['depends_on:', '  - c']));
  });

  it('dependency-missing: offers the id that was probably meant', async () => {
    const fixture = board(
      file('p/a', ['depends_on: [oil-hnige]', '             ^^^^^^^^^ dependency-missing']),
      file('p/oil-hinge', []),
    );
    fixture.expectMarkedFindings();
    await fixture.expectFix('Change to oil-hinge', file('p/a', ['depends_on: [oil-hinge]']));
    await fixture.expectFix('Remove the dependency on oil-hnige', file('p/a', ['depends_on: []']));
  });

  it('malformed: mends one broken line', async () => {
    const cases = [
      ['depends_on: [b', 'Add the closing ]', 'depends_on: [b]'],
      ['claimed_by: "x', 'Add the closing "', 'claimed_by: "x"'],
      ['note: see: this', 'Quote the value', 'note: "see: this"'],
      ['status:PENDING', 'Add a space after the colon', 'status: PENDING'],
      ['depends_on: b', 'Make it a list', 'depends_on: [b]'],
      [
        'created: 2026-03-01T10:00:00+02:00',
        'Change to 2026-03-01T08:00:00Z',
        'created: "2026-03-01T08:00:00Z"',
      ],
    ];
    for (const [broken, title, mended] of cases) {
      const pair = broken.startsWith('claimed_by') ? ['claimed_at: "2026-03-01T08:00:00Z"'] : [];
      await board(file('p/a', [broken, ...pair]), file('p/b', [])).expectFix(
        title,
        file('p/a', [mended, ...pair]),
      );
    }
    await board(file('p/2048', [])).expectFix('Quote the value', file('p/2048', ['id: "2048"']));
  });

  it('malformed: points at the line that is broken', () => {
    board(file('p/a', ['id: a', 'depends_on: [b', '^^^^^^^^^^^^^^ malformed'])).expectMarkedFindings();
    board(file('p/a', ['id: a', 'note: see: this', '^^^^^^^^^^^^^^^ malformed'])).expectMarkedFindings();
  });

  it('malformed: adds a missing delimiter', async () => {
    const whole = file('p/a', []);
    const unclosed = whole.replace('---\n# Title', '# Title');
    board(unclosed.replace('---\n', '---\n^^^ malformed\n')).expectMarkedFindings();
    await board(unclosed).expectFix('Add the closing "---"', whole);
    await board(`${unclosed}\n\nSome text\n\n---\n\nMore`).expectFix(
      'Add the closing "---"',
      `${whole}\n\nSome text\n\n---\n\nMore`,
    );
    await board(whole.replace('---\n# Title', '--\n# Title')).expectFix('Add the closing "---"', whole);
    await board(whole.replace('---\n', '')).expectFix('Add the opening "---"', whole);
    await board(file('p/b', []), '=== .tasks/p/a.md\n# Only a body').expectFix('Add frontmatter', isClean);
  });

  it('malformed: adds or respells a missing field, and drops a repeated one', async () => {
    await board(file('p/a', [], { omit: ['status'] })).expectFix('Add "status"', file('p/a', []));
    await board(file('p/a', [], { omit: ['created', 'updated'] })).expectFix(
      'Add "created", "updated"',
      isClean,
    );
    await board(file('p/a', ['staus: DONE'], { omit: ['status'] })).expectFix(
      'Change "staus" to "status"',
      file('p/a', ['status: DONE']),
    );
    await board(file('p/a', ['status: DONE', 'status: PENDING'])).expectFix(
      'Remove "status: DONE"',
      file('p/a', ['status: PENDING']),
    );
  });

  it('malformed: a bad id or folder name leaves the task visible, and can be mended', async () => {
    const badId = board(
      file('p/Oil_Hinge', ['id: Oil_Hinge', '    ^^^^^^^^^ malformed']),
      file('p/b', ['depends_on: [Oil_Hinge]']),
    );
    badId.expectMarkedFindings();
    await badId.expectFix(
      'Change the id to "oil-hinge"',
      `${file('p/oil-hinge', ['id: oil-hinge'])}\n${file('p/b', ['depends_on: [oil-hinge]'])}`,
    );
    await board(file('Sprint 1/a', [])).expectFix('Move the file to sprint-1/', file('sprint-1/a', []));
  });

  it('filename-mismatch: renames the file, or changes the id and its references', async () => {
    const fixture = board(
      file('p/a', ['id: b', '    ^ filename-mismatch']),
      file('p/c', ['depends_on: [b]']),
    );
    fixture.expectMarkedFindings();
    await fixture.expectFix('Rename the file to b.md', file('p/b', ['id: b']));
    await fixture.expectFix(
      'Change the id to "a"',
      `${file('p/a', ['id: a'])}\n${file('p/c', ['depends_on: [a]'])}`,
    );
  });

  it('phase-drift: changes the field, or moves the file', async () => {
    const fixture = board(file('p/a', ['phase: q', '       ^ phase-drift']));
    fixture.expectMarkedFindings();
    await fixture.expectFix('Change the phase to "p"', file('p/a', ['phase: p']));
    await fixture.expectFix('Move the file to q/', file('q/a', ['phase: q']));
  });

  it('duplicate-id: marks both, and gives one a free id', async () => {
    const fixture = board(...['p/a', 'q/a'].map((name) => file(name, ['id: a', '    ^ duplicate-id'])));
    fixture.expectMarkedFindings();
    await fixture.expectFix('Give this task the id "a-2"', file('p/a-2', ['id: a-2']));
  });

  it('marks an old claim, a leftover one, and a merge conflict', () => {
    const claim = (kind) => [
      'claimed_by: agent',
      `            ^^^^^ ${kind}`,
      'claimed_at: "2026-03-01T08:00:00Z"',
    ];
    board(
      file('p/a', ['status: IN_PROGRESS', ...claim('stale-claim')]),
      file('p/b', claim('leftover-claim')),
      file('p/c', [
        '<<<<<<< HEAD',
        '^^^^^^^^^^^^ merge-conflict',
        'status: DONE',
        '=======',
        'status: PENDING',
        '>>>>>>> topic',
      ]),
    ).expectMarkedFindings();
  });
});
