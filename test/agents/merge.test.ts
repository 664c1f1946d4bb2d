import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { mergerFor } from '../../src/agents/merge/merge';
import { conflictFindings } from '../../src/core/text/conflict-fixes';
import { applyEdits } from '../../src/core/text/edits';
import { formats } from '../../src/formats/registry';
import { boardOf, shell } from './support/boards';

const MANIFEST = '/p/.claude/TASKS.md';
const CARD = '/p/.tasks/inbox/a.md';
const LEDGER = '/p/.work/published.json';
const clash = (ours, theirs) => `<<<<<<< ours\n${ours}=======\n${theirs}>>>>>>> theirs\n`;
const CLASH = /^<{7} ours\n([^]*?)={7}\n([^]*?)>{7} theirs\n/gm;

describe('merging by task and by field', () => {
  let merge;
  before(async () => {
    const merger = await mergerFor(formats);
    merge = (path, base, ours, theirs) =>
      merger(path, { base, ours, theirs }, { ours: 'ours', theirs: 'theirs' });
  });
  const block = (id, ...lines) => `\n## ${id} [todo] Task\n${lines.map((line) => `${line}\n`).join('')}`;

  it('merges a status with a title, and lists member by member', () => {
    assert.deepEqual(
      merge(
        MANIFEST,
        '## T1 [todo] a\ndeps: T2, T3\n',
        '## T1 [done] a\ndeps: T2, T3, T4\n\nWords\n',
        '## T1 [todo] $& b\ndeps: T3\nwhy: x\n',
      ),
      { text: '## T1 [done] $& b\ndeps: T3, T4\nwhy: x\n\nWords\n', conflicts: 0 },
    );
  });

  it('keeps two new tasks apart that were given one id', () => {
    const [ours, theirs] = ['## T2 [todo] a\nwhy: x\n', '## T2 [todo] b\narea: y\n'];
    assert.equal(
      merge(MANIFEST, '# T\n', `# T\n\n${ours}`, `# T\n\n${theirs}`).text,
      `# T\n\n${clash(ours, theirs)}`,
    );
  });

  it('follows a block that one side moved, and asks where both did', () => {
    const board = (order, edited = '') =>
      `# T\n${[...order].map((id) => block(`T${id}`, `do: ${id === edited}`)).join('')}`;
    assert.equal(
      merge(MANIFEST, board('12345'), board('23451'), board('12435', '1')).text,
      board('24351', '1'),
    );
    assert.equal(merge(MANIFEST, board('12345'), board('23451'), board('23415')).conflicts, 2);
  });

  it('keeps the ending of each line where they are mixed', () => {
    const text = (ends, ...edits) =>
      edits
        .reduce(
          (whole, [from, to]) => whole.replace(from, to),
          ['T1', 'T2', 'T3'].map((id) => block(id, 'effort: M', `do: ${id}`)).join(''),
        )
        .split(/(?<=\n)/)
        .map((line, at) => (ends[at] ? line.replace('\n', '\r\n') : line))
        .join('');
    const [ours, theirs] = [
      ['T1 [todo]', 'T1 [done]'],
      ['T2 [todo] Task', 'T2 [todo] Other'],
    ];
    fc.assert(
      fc.property(fc.array(fc.boolean(), { minLength: 12, maxLength: 12 }), (ends) => {
        const merged = merge(MANIFEST, text(ends), text(ends, ours), text(ends, theirs));
        assert.equal(merged.text, text(ends, ours, theirs));
      }),
      { seed: 11 },
    );
  });

  it('merges archives that both sides began, and keeps CRLF', () => {
    const crlf = (...ids) =>
      `# Tasks Archive: p\n${ids.map((id) => block(id)).join('')}`.replaceAll('\n', '\r\n');
    assert.equal(merge('/p/.claude/TASKS_ARCHIVE.md', '', crlf('T1'), crlf('T2')).text, crlf('T1', 'T2'));
  });

  it('takes the later stamp, and keeps comments and unknown keys', () => {
    const card = (status, day, rest = '') =>
      `---\nid: a\nstatus: ${status}\nupdated: "2026-01-0${day}T00:00:00Z"\n${rest}---\n\n# A\n`;
    const rest = '# ask design\nsprint: 14\n';
    assert.equal(merge(CARD, card('A', 1), card('B', 2), card('A', 3, rest)).text, card('B', 3, rest));
  });

  it('leaves valid JSON whichever side of a clash in published.json is kept', () => {
    const ledger = (url, more = {}) => JSON.stringify({ page: { rev: 1, url }, ...more });
    const { text } = merge(LEDGER, ledger(null), ledger('a', { z: {} }), ledger('b'));
    const choices = conflictFindings(LEDGER, text).flatMap((finding) => finding.choices());
    assert.deepEqual(
      choices.map(({ changes }) => JSON.parse(applyEdits(text, changes[0].edits))),
      ['a', 'b'].map((url) => JSON.parse(ledger(url, { z: {} }))),
    );
  });

  it('leaves valid JSON after any mixture of fixes, also where the last page or key was removed', () => {
    const page = fc.dictionary(fc.constantFrom('rev', 'url'), fc.nat(2));
    const ledger = fc.dictionary(fc.constantFrom('a', 'plan/b', 'z'), page).map((all) => JSON.stringify(all));
    const property = fc.property(ledger, ledger, ledger, fc.infiniteStream(fc.nat()), (...given) => {
      let { text } = merge(LEDGER, ...given.slice(0, 3));
      for (let found; ([found] = conflictFindings(LEDGER, text)), found;) {
        const fixes = found.choices();
        text = applyEdits(text, fixes[given[3].next().value % fixes.length].changes[0].edits);
      }
      assert.doesNotThrow(() => JSON.parse(text), text);
    });
    fc.assert(property, { seed: 2, numRuns: 1000 });
  });

  // A version is a value, or none, for each field of each task. A task with no values is absent.
  const FIELDS = ['do', 'why', 'blocker'];
  const IDS = ['T1', 'T2', 'T3', 'T4'];
  const present = (fields) => Object.entries(fields).filter(([, value]) => value);
  const live = (version) => Object.entries(version).filter(([, fields]) => present(fields).length > 0);
  const lines = (fields) => present(fields).map((field) => field.join(': '));
  const read = (text) =>
    Object.fromEntries([...text.matchAll(/^(\w+): (.*)$/gm)].map((match) => match.slice(1)));
  const KINDS = {
    [MANIFEST]: {
      write: (version) =>
        `# T\n${live(version)
          .map(([id, fields]) => block(id, ...lines(fields)))
          .join('')}`,
      read: (text) =>
        Object.fromEntries(
          text
            .split('## ')
            .slice(1)
            .map((part) => [part.slice(0, 2), read(part)]),
        ),
    },
    [LEDGER]: {
      write: (version) =>
        JSON.stringify(
          Object.fromEntries(live(version).map(([id, f]) => [id, Object.fromEntries(present(f))])),
        ),
      read: (text) => JSON.parse(text),
    },
    [CARD]: {
      write: (version) =>
        `---\n${live(version)
          .flatMap(([id, f]) => lines(f).map((line) => `${id}${line}\n`))
          .join('')}---\n`,
      read: (text) =>
        Object.fromEntries(IDS.map((id) => [id, read(text.replace(new RegExp(`^${id}|^T.*`, 'gm'), ''))])),
    },
  };
  const keyed = (keys, value) =>
    fc.record(Object.fromEntries(keys.map((key) => [key, value])), { noNullPrototype: true });
  const changes = (name) =>
    keyed(IDS, keyed(FIELDS, fc.constantFrom(...Array(5).fill('keep'), '', name, 'same')));
  const order = fc.oneof(fc.constant(IDS), fc.shuffledSubarray(IDS, { minLength: IDS.length }));

  for (const [path, kind] of Object.entries(KINDS))
    it(`drops no change from either side of ${path}, and marks only true clashes`, () => {
      const start = keyed(IDS, keyed(FIELDS, fc.constantFrom('', 'base')));
      const property = fc.property(
        start,
        changes('mine'),
        changes('other'),
        order,
        (base, mine, other, ids) => {
          const apply = (made, inOrder) =>
            Object.fromEntries(
              inOrder.map((id) => [
                id,
                Object.fromEntries(
                  FIELDS.map((f) => [f, made[id][f] === 'keep' ? base[id][f] : made[id][f]]),
                ),
              ]),
            );
          const sides = [apply(mine, IDS), apply(other, ids)];
          const { text, conflicts } = merge(path, ...[base, ...sides].map(kind.write));
          assert.equal(text.match(CLASH)?.length ?? 0, conflicts);
          let mayClash = false;
          sides.forEach((side, index) => {
            const kept = kind.read(text.replace(CLASH, `$${index + 1}`));
            for (const id of IDS) {
              const isWhole =
                path !== CARD && [base, ...sides].some((version) => present(version[id]).length === 0);
              const differ = (a, b) => lines(a[id]).join() !== lines(b[id]).join();
              const isDisputed =
                isWhole && differ(base, sides[0]) && differ(base, sides[1]) && differ(...sides);
              for (const field of FIELDS) {
                const [was, own, rival] = [base, side, sides[1 - index]].map((version) => version[id][field]);
                mayClash ||= isDisputed || new Set([was, own, rival]).size === 3;
                assert.equal(kept[id]?.[field] ?? '', own !== was || isDisputed ? own : rival, text);
              }
            }
          });
          assert.equal(conflicts > 0, mayClash, text);
        },
      );
      fc.assert(property, { seed: 4, numRuns: 600 });
    });
});

describe('the merge driver, in git', () => {
  /** Makes two branches, and merges theirs into ours. */
  async function merged(project, ours, theirs) {
    project.commit().ok('setup', 'merge-driver');
    project.commit().git('checkout', '-qb', 'topic');
    await theirs();
    project.commit('Theirs').git('checkout', '-q', 'main');
    await ours();
    return shell(project.commit('Ours'), 'git merge --no-edit topic');
  }
  const set = (project, id, fields) => project.run('set', { id, fields });

  const OTHER_FIELD = {
    manifest: { why: 'Squeaks' },
    dottasks: { body: 'Squeaks' },
    kanban: { due: '2030-01-01' },
  };
  for (const [format, fields] of Object.entries(OTHER_FIELD)) {
    it(`merges different ${format} tasks and fields cleanly`, async () => {
      const {
        project,
        ids: [id, first],
      } = await boardOf(format, 'Oil hinge', 'Buy oil');
      const { status, stdout } = await merged(
        project,
        async () => {
          await set(project, id, { title: 'Oil the hinge' });
          await project.run('add', { title: 'Ours' });
        },
        async () => {
          await set(project, id, fields);
          await project.run('dependencies', { id, add: [first] });
          await project.run('add', { title: 'Theirs' });
        },
      );
      assert.equal(status, 0, stdout);
      const task = await project.run('show', { id });
      assert.deepEqual(task, { ...task, ...fields, title: 'Oil the hinge', depends_on: [first] });
      assert.equal((await project.run('list')).count, 4);
      assert.deepEqual((await project.run('lint')).findings, []);
    });

    for (const field of ['title', 'body'])
      it(`marks only a ${format} ${field} that both changed, and offers each side as a fix`, async () => {
        const {
          project,
          ids: [id],
        } = await boardOf(format, 'Oil hinge');
        await set(project, id, { body: 'Words' });
        const { path } = await project.run('show', { id });
        const { status } = await merged(
          project,
          () => set(project, id, { [field]: 'Mine' }),
          () => set(project, id, { [field]: 'Yours' }),
        );
        assert.equal(status, 1);
        const text = project.read(path.slice(project.root.length));
        assert.match(text.match(CLASH).join(), /^<{7} ours\n.*Mine"?\n={7}\n.*Yours"?\n>{7} theirs\n$/);
        const session = project.session();
        const location = session.location();
        const [finding] = session
          .inspect(location)
          .findings()
          .filter(({ kind }) => kind === 'merge-conflict');
        await session.commit({ location, plan: () => finding.choices()[1] });
        assert.equal((await project.run('show', { id }))[field], 'Yours');
        assert.deepEqual((await project.run('lint')).findings, []);
      });
  }

  it('merges published.json, and reports a clash in it', async () => {
    for (const key of ['other', 'first']) {
      const { project } = await boardOf('worklog');
      project.write({ 'a.md': 'A', '.work/published.json': '{}\n' });
      const register = (key, title) => () =>
        project.ok('worklog', 'wiki-add', 'a.md', '--key', key, '--title', title);
      const { status } = await merged(project, register('first', 'Mine'), register(key, 'Yours'));
      assert.equal(status, key === 'other' ? 0 : 1);
      if (status === 0)
        assert.deepEqual(Object.keys(JSON.parse(project.read('.work/published.json'))), ['first', 'other']);
      else assert.ok((await project.run('lint')).findings.some(({ kind }) => kind === 'merge-conflict'));
    }
  });

  const BREAKAGES = {
    'is gone': (project, launcher) => rmSync(launcher),
    crashes: (project) =>
      project.write({ 'broken.js': 'throw new Error()' }) &&
      (project.env.NODE_OPTIONS = `-r ${project.path('broken.js')}`),
  };
  for (const [what, breakIt] of Object.entries(BREAKAGES))
    it(`falls back to git's own merge when Plainboard ${what}`, async () => {
      const { project } = await boardOf('manifest', 'Oil hinge');
      const ours = async () => {
        await project.run('add', { title: 'Mine' });
        breakIt(project, `${project.env.XDG_DATA_HOME}/plainboard/bin/plainboard`);
      };
      assert.equal((await merged(project, ours, () => project.run('add', { title: 'Yours' }))).status, 1);
      assert.match(project.read('.claude/TASKS.md'), /<{7} ours[^]*Mine[^]*Yours[^]*>{7} theirs/);
    });

  it('installs once, and takes out only its own', async () => {
    const { project } = await boardOf('dottasks');
    project.write({ '.gitattributes': '*.png binary\r\n' }).commit();
    const state = () => [project.snapshot(), project.read('.git/config')];
    const before = state();
    project.ok('setup', 'merge-driver', '--dry-run');
    assert.deepEqual(state(), before);
    project.ok('setup', 'merge-driver');
    const installed = state();
    project.ok('setup', 'merge-driver');
    assert.deepEqual(state(), installed);
    project.ok('setup', 'merge-driver', '--remove');
    assert.deepEqual(state(), before);
  });
});
