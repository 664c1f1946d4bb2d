import assert from 'node:assert/strict';
import { marked } from '../../support/marked';
import { Project } from '../../support/project';

const MANIFEST = '.claude/TASKS.md';
const file = (...lines) => [`=== ${MANIFEST}`, ...lines].join('\n');

describe('manifest findings and fixes', () => {
  it('ghost-id: gets a fresh id, which its references and its brief follow', async () => {
    const fixture = marked(
      file(
        '## k1l0o [todo] Ghost',
        '   ^^^^^ ghost-id',
        '## T2 [todo] User',
        'deps: k1l0o',
        '      ^^^^^ malformed-ref',
        '=== .claude/tasks/k1l0o.md',
        'Brief',
      ),
    );
    fixture.expectMarkedFindings();
    await fixture.expectFix(/fresh id/, (project) => {
      const [ghost, user] = project.ok('list').tasks;
      assert.deepEqual([user.depends_on, project.list('.claude/tasks')], [[ghost.id], [`${ghost.id}.md`]]);
    });
  });

  it('ghost-id: leaves the choice to a person when others name an id much like it', async () => {
    const fixture = marked(file('## k7m2 [todo] Ghost', '## T2 [todo] User', 'deps: k7m2q'));
    await fixture.expectFix(
      /^Change to k7m2q/,
      file('## k7m2q [todo] Ghost', '## T2 [todo] User', 'deps: k7m2q'),
    );
    assert.equal(
      (
        await new Project({ [MANIFEST]: '## k7m2 [todo] Ghost\n## T2 [todo] User\ndeps: k7m2q\n' }).run(
          'lint',
          { fix: true },
        )
      ).fixed,
      0,
    );
  });

  it('unknown-field: takes the nearest name or an x- prefix, or goes', async () => {
    const fixture = marked(
      file(
        '## T1 [todo] One',
        'priorty: p0',
        '^^^^^^^ unknown-field',
        'x-team: red',
        'https://example.test/page',
      ),
    );
    fixture.expectMarkedFindings();
    const after = (...lines) =>
      file('## T1 [todo] One', ...lines, 'x-team: red', 'https://example.test/page');
    await fixture.expectFix('Change to "priority"', after('priority: p0'));
    await fixture.expectFix(/"x-priorty"/, after('x-priorty: p0'));
    await fixture.expectFix('Remove "priorty"', after());
  });

  it('cycle: underlines each member and offers each edge', async () => {
    const fixture = marked(
      file(
        '## T1 [todo] a',
        'deps: T2',
        '      ^^ cycle',
        '## T2 [todo] b',
        'deps: T4, T3',
        '          ^^ cycle',
        '## T3 [todo] c',
        'deps: T1',
        '      ^^ cycle',
        '## T4 [todo] d',
      ),
    );
    const [first] = fixture.expectMarkedFindings();
    assert.deepEqual(
      [first.message, first.repair, first.choices().length],
      ['Dependency cycle: T1 → T2 → T3 → T1', undefined, 3],
    );
    await fixture.expectFix(
      'Drop the dependency of T2 on T3',
      file(
        '## T1 [todo] a',
        'deps: T2',
        '## T2 [todo] b',
        'deps: T4',
        '## T3 [todo] c',
        'deps: T1',
        '## T4 [todo] d',
      ),
    );
  });

  it('unknown-status and near-miss headers', async () => {
    const fixture = marked(
      file(
        '## T1 [wip 2026] a',
        '       ^^^ unknown-status',
        '## T2 [] b',
        '      ^^ unknown-status',
        '## T3  [todo]c',
        '^^^^^^^^^^^^^ malformed',
      ),
    );
    assert.equal(fixture.expectMarkedFindings()[0].choices()[0].title, 'Change the status to "doing"');
    await fixture.expectFix(
      'Change the status to "doing"',
      file('## T1 [doing 2026] a', '## T2 [] b', '## T3  [todo]c'),
    );
    await fixture.expectFix(
      'Correct the spacing',
      file('## T1 [wip 2026] a', '## T2 [] b', '## T3 [todo] c'),
    );
  });

  it('dependency-missing and duplicate-id', async () => {
    const fixture = marked(
      file(
        '## k7m2q [todo] a',
        '## T1 [todo] b',
        '   ^^ duplicate-id',
        'deps: k7m2z',
        '      ^^^^^ dependency-missing',
        '## T1 [todo] c',
        '   ^^ duplicate-id',
      ),
    );
    fixture.expectMarkedFindings();
    await fixture.expectFix(
      'Change to k7m2q (a)',
      file('## k7m2q [todo] a', '## T1 [todo] b', 'deps: k7m2q', '## T1 [todo] c'),
    );
    await fixture.expectFix('Give this task a fresh id', (project) =>
      assert.equal(project.ok('show', 'T1').title, 'c'),
    );
  });

  it('unclosed-fence: closes before the tasks that it hides', async () => {
    const fixture = marked(file('## T1 [todo] a', '~~~', '^^^ unclosed-fence', 'code', '', '## T2 [todo] b'));
    fixture.expectMarkedFindings();
    await fixture.expectFix(
      'Close the fence before the next task',
      file('## T1 [todo] a', '~~~', 'code', '~~~', '', '## T2 [todo] b'),
    );
  });

  it('lint --fix makes every safe repair in one run, and no other', () => {
    const project = new Project({
      [MANIFEST]:
        '## T1 [todo] a\ndeps: T1, bad-1, bad-2\ncolour: red\n## bad-1 [todo] b\n## bad-2 [todo] c\n## T2  [todo] d\n',
    });
    const { fixed, findings, checked } = project.cli('lint', '--fix', '--json').json;
    assert.deepEqual([fixed, checked, findings.map(({ kind }) => kind)], [3, 4, ['cycle', 'unknown-field']]);
  });
});
