import assert from 'node:assert/strict';
import { utimesSync } from 'node:fs';
import fc from 'fast-check';
import { Block } from '../../../src/formats/manifest/block';
import { parseDocument } from '../../../src/formats/manifest/document';
import { mintId } from '../../../src/formats/manifest/ids';
import { thisHostname } from '../../../src/store/node-host';
import { ids, Project } from '../../support/project';

const MANIFEST = '.claude/TASKS.md';
const FLIPS = '.local/tasks/status.d';
const board = (text, files = {}) => new Project({ [MANIFEST]: text, ...files });
const statuses = (project) => project.ok('list', '--all').tasks.map(({ status }) => status);
const undated = (text) => text.replace(/\d{4}-\d\d-\d\d/g, 'DAY');

describe('manifest: the overlay', () => {
  it('records a status in one flip file, and leaves the manifest alone', () => {
    const project = board('## T1 [todo] One\n');
    project.env = { TZ: 'Asia/Kolkata', NF_TASKS_AGENT: 'night shift' };
    project.ok('status', 'T1', 'done', '--evidence', 'tests\tpass:\n12');
    const [name, ...others] = project.list(FLIPS);
    assert.match(name, /^\d{13}-\d+-0000\.log$/);
    assert.match(
      project.read(`${FLIPS}/${name}`),
      /^\d{10}\tnight_shift\tT1\tdone\ttz:\+05:30 evidence:tests pass: 12\n$/,
    );
    assert.deepEqual([others, project.read(MANIFEST)], [[], '## T1 [todo] One\n']);
  });

  it('replays line by line across both generations, then by file time', () => {
    const project = board('## T1 [todo] a\n## T2 [todo] b\n## T3 [todo] c\n## T4 [todo] d\n', {
      '.local/tasks/status.log': '100\tx\tT1\tdone\r\n300\tx\tT2\tdone\r\n',
      '.local/tasks/status.log.snap.1.1': 'soon\tx\tT4\tbacklog\n',
      [`${FLIPS}/1-1-0000.log`]:
        '200\tx\tT1\tbacklog\n200\tx\tT2\tdoing\n500\tx\tT3\tdone\n900\tx\tT4\tdone\n',
      [`${FLIPS}/2-1-0000.log`]: '500\tx\tT3\tdoing\n',
      [`${FLIPS}/.tmp.1.0001`]: '999\tx\tT1\tdone\n',
    });
    utimesSync(project.path(`${FLIPS}/2-1-0000.log`), 1000, 1000);
    assert.deepEqual(statuses(project), ['backlog', 'done', 'done', 'backlog']);
  });

  it('shows a task as blocked when a flip reopens its finished dependency', () => {
    const project = board('## k4d7e [done] First\n\n## k5f8g [todo] Second\ndeps: k4d7e\n', {
      [`${FLIPS}/1-1-0000.log`]: '100\tx\tk4d7e\ttodo\n',
    });
    assert.deepEqual(
      [project.ok('list').tasks[1].blocked_by, project.ok('show', 'k5f8g').state, ids(project.ok('next'))],
      [['k4d7e'], 'blocked', ['k4d7e']],
    );
    assert.deepEqual(project.refused(4, 'claim', 'k5f8g').details.blocked_by, ['k4d7e']);
  });

  it('keeps a tombstone until it is returned to todo, and skips an unknown status', () => {
    const project = board('## T1 [forbidden] a\nreason: no\n## T2 [todo] b\n', {
      [`${FLIPS}/1-1-0000.log`]: '1\tx\tT1\tdone\n1\tx\tT2\twip\n',
    });
    assert.deepEqual(statuses(project), ['forbidden', 'todo']);
    assert.ok(
      project.ok('lint').findings.some(({ kind, task }) => kind === 'unknown-status' && task === 'T2'),
    );
    project.refused(4, 'status', 'T1', 'done');
    assert.equal(project.ok('status', 'T1', 'todo').state, 'ready');
  });

  it('outranks a flip from a machine whose clock is ahead', () => {
    const project = board('## T1 [todo] a\n', { [`${FLIPS}/1-1-0000.log`]: '9999999999\tx\tT1\tdoing\n' });
    project.ok('status', 'T1', 'done');
    assert.deepEqual(statuses(project), ['done']);
  });

  it('refuses promotion when the environment forbids it', () => {
    const project = board('## T1 [backlog] a\n## T2 [todo] b\n');
    project.env = { CYBERINE_TASKS_NO_PROMOTE: '1' };
    project.refused(2, 'status', 'T1', 'todo');
    project.refused(2, 'claim');
  });
});

describe('manifest: leases', () => {
  it('stamps the owner and the expiry, extends it, and clears it', () => {
    const project = board('## T1 [todo] One\ndo: It.\n');
    project.env = { NF_TASKS_SESSION: 'shift-1' };
    const minutesLeft = () => {
      const [, owner, until] = /^## T1 \[todo\] One\ndo: It.\nlease: (\S+) (\d+)\n$/.exec(
        project.read(MANIFEST),
      );
      assert.equal(owner, `shift-1@${thisHostname()}`);
      return Math.ceil((until - Date.now()) / 600_000) * 10;
    };
    project.ok('claim');
    assert.equal(minutesLeft(), 30);
    project.ok('renew', 'T1', '--lease', '2h');
    assert.equal(minutesLeft(), 120);
    project.ok('release', 'T1');
    assert.equal(project.read(MANIFEST), '## T1 [todo] One\ndo: It.\n');
  });

  it('reclaims every lapsed lease at the next claim, naming its owner in the journal', () => {
    const project = board(
      '## T1 [doing] a\nlease: gone@far 1000\n\n## T2 [doing] b\nlease: lost@far 1000\n\n## T3 [doing] c\nlease: busy@far 9999999999999\n',
    );
    assert.deepEqual(ids(project.ok('next')), ['T1', 'T2']);
    project.refused(4, 'renew', 'T1', '--as', 'gone');
    assert.equal(project.ok('claim').id, 'T1');
    assert.deepEqual(
      project.ok('list').tasks.map(({ status, claimed_by }) => [status, claimed_by]),
      [
        ['doing', 'tester'],
        ['todo', null],
        ['doing', 'busy@far'],
      ],
    );
    assert.doesNotMatch(project.read(MANIFEST), /gone|lost/);
    const events = project
      .read(`.claude/journal/${project.list('.claude/journal')[0]}`)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    assert.deepEqual(
      events.map(({ kind, id, title }) => [kind, id, /\w+@far/.exec(title)[0]]),
      [
        ['note', 'T1', 'gone@far'],
        ['note', 'T2', 'lost@far'],
      ],
    );
  });

  it('counts a lease only while the task is doing, and does not revive an old one', () => {
    const project = board('## T1 [todo] a\n');
    project.ok('claim', '--as', 'first');
    project.ok('status', 'T1', 'todo', '--as', 'first');
    assert.equal(project.ok('status', 'T1', 'doing', '--as', 'second').claimed_by, null);
    assert.match(project.refused(4, 'claim', 'T1').message, /already doing, set by second/);
  });
});

describe('manifest: edits', () => {
  it('writes a new block in the normative order, before the first chore', () => {
    const project = board('## T1 [todo] One\n\n## R01 [recurring] Water\nevery: 7d\n');
    const { id } = project.ok(
      'add',
      'Two',
      '--deps',
      'T1',
      '--priority',
      'p0',
      '--label',
      'web',
      '--label',
      'api',
      '--field',
      'why=Because',
      '--field',
      'path=app',
    );
    assert.match(id, /^k[0-9a-hjkmnp-tv-z]{4}$/);
    assert.equal(
      undated(project.read(MANIFEST)),
      `## T1 [todo] One\n\n## ${id} [todo] Two\ncreated: DAY\ndeps: T1\nexec: agent\nmodel: sonnet\neffort: M\npriority: p0\npath: app\narea: web api\ndo: Two\ndone-when: Two\nwhy: Because\n\n## R01 [recurring] Water\nevery: 7d\n`,
    );
    project.ok('add', 'Three', '--priority', 'p1');
    assert.doesNotMatch(project.read(MANIFEST), /p1\n/);
  });

  it('never reuses an id from the manifest, the archive or a brief', () => {
    const project = board('## k0000 [todo] a\n', {
      '.claude/TASKS_ARCHIVE.md': '## k1111 [done] b\n',
      '.claude/tasks/k2222.md': '',
      '.claude/tasks/archive/k3333.md': '',
    });
    for (const id of ['k0000', 'k1111', 'k2222', 'k3333']) project.refused(4, 'add', 'New', '--id', id);
    const session = project.session();
    let draws = 0;
    const host = { ...session.host, random: () => Math.floor(draws++ / 4) / 32 };
    assert.equal(session.inspect(session.location(), host).freshId(), 'k4444');
    assert.throws(() => mintId(Math.random, () => true), /1000 attempts/);
  });

  it('resolves an unambiguous prefix, and prefers an exact id', () => {
    const project = board(
      '## k7m2q [todo] a\n## k7m3x [todo] b\n## T1 [todo] c\n## T12 [todo] d\n## T20 [todo] e\n',
      { '.claude/TASKS_ARCHIVE.md': '## T2 [done] f\n' },
    );
    assert.deepEqual([project.ok('show', 'k7m2').id, project.ok('show', 'T1').id], ['k7m2q', 'T1']);
    assert.deepEqual(project.refused(2, 'show', 'k7m').details.candidates, ['k7m2q', 'k7m3x']);
    project.refused(3, 'status', 'T2', 'done');
    assert.deepEqual(project.ok('dep', 'add', 'T1', 'k7m3', 'T2').depends_on, ['k7m3x', 'T2']);
  });

  it('changes only the field asked for, never one inside a fence', () => {
    const text =
      '## T1 [todo] One\narea: web\n  and more\nx-team: red\nProse.  \n\n```\nblocker: an example\n```\ndo: It.';
    const project = board(text);
    assert.equal(project.ok('set', 'T1', 'blocker=the key costs $&').state, 'waiting');
    assert.equal(
      project.read(MANIFEST),
      text.replace('more\n', () => 'more\nblocker: the key costs $&\n'),
    );
    project.ok('set', 'T1', 'blocker=');
    assert.equal(project.read(MANIFEST), text);
  });

  it('refuses values and fields that the format does not have', () => {
    const project = board('## T1 [todo] One\nreasoning: high\n\n## T2 [done] Two\n');
    for (const change of [
      'effort=XL',
      'colour=red',
      'exec=manual',
      'path=../out',
      'do=',
      'lease=me 1',
      'do=a\nb',
      'title=Owner: decide this',
    ])
      project.refused(2, 'set', 'T1', change);
    project.refused(4, 'set', 'T2', 'effort=S');
  });

  it('appends nothing inside an unclosed fence', () => {
    assert.match(
      board('## T1 [todo] One\n~~~\n## T2 [todo] Hidden\n').refused(4, 'add', 'Three').message,
      /TASKS\.md:2/,
    );
  });

  it('converts a legacy board on its first edit, after a backup, and keeps the prose', () => {
    const old =
      '# Old\n\n- [DONE] **T1** — One\n* [wip] T2 - Two\n- [parked] T3 – Three\n\nKeep this.\n\n## T4 — Four\n**Done when:** Seen.\n**Depends on:** T2\n\n## T5 — Five\n**Do:** It.\n';
    const project = board(old);
    assert.deepEqual(statuses(project), ['done', 'doing', 'backlog', 'todo', 'todo']);
    assert.match(project.ok('set', 'T5', 'effort=S').notes[0], /Converted 5/);
    assert.equal(
      project.read(MANIFEST),
      '# Old\n\n## T1 [done] One\ndo: One\n\n## T2 [doing] Two\ndo: Two\n\n## T3 [backlog] Three\ndo: Three\n\nKeep this.\n\n## T4 [todo] Four\ndo: Four\ndone-when: Seen.\ndeps: T2\n\n## T5 [todo] Five\neffort: S\ndo: It.\n',
    );
    const backup = project.list('.claude').find((name) => /^TASKS\.md\.pre-migrate-\d{8}-\d{6}$/.test(name));
    assert.equal(project.read(`.claude/${backup}`), old);
  });

  it('parses a changed file from its earlier parse exactly as it does afresh', () => {
    const line = fc.constantFrom(
      ...['## T1 [todo] a', '## T2 [done] b', '## Notes', 'deps: T1', '```', '~~~', '', 'text'],
      ...['- [todo] T3 — c\n- [wip] T4 — d', '<!-- board-format: 1 -->'],
    );
    const lines = fc.array(line, { maxLength: 14 }).map((some) => some.join('\n'));
    const typed = fc.oneof(lines, fc.constantFrom('', '\n', '#', ' ', '`', '\r', '\n## '));
    const edits = fc.array(fc.tuple(fc.nat(150), fc.nat(12), typed), { minLength: 1, maxLength: 4 });
    const shape = ({ sections, preamble, version, unclosedFence, legacy }) => [
      [preamble, version, unclosedFence],
      [...sections, ...legacy()].map(({ block, ...place }) => [
        place,
        block.text,
        block.header,
        block.fields,
      ]),
    ];
    fc.assert(
      fc.property(lines, edits, (first, steps) => {
        let document = parseDocument({ path: MANIFEST, text: first });
        document.legacy();
        for (const [at, length, inserted] of steps) {
          const text = document.text.slice(0, at) + inserted + document.text.slice(at + length);
          document = parseDocument({ path: MANIFEST, text }, document);
          assert.deepEqual(shape(document), shape(parseDocument({ path: MANIFEST, text })));
        }
      }),
      { seed: 5, numRuns: 2000 },
    );
  });

  it('sums up a block as its whole list of fields would', () => {
    const line = fc.constantFrom(
      ...[
        'deps: T1, - T2,-',
        'deps: -',
        'area: a-b -',
        'priority: p0',
        'priority: high',
        'blocker:',
        'blocker: x',
      ],
      ...[
        'effort: M',
        'effort: MM',
        'effort:M ',
        'do: x',
        'dont: x',
        'x-a: b',
        'path: ../a',
        ' deps: T9',
        '```',
      ],
    );
    fc.assert(
      fc.property(fc.array(line), fc.constantFrom('\n', '\r\n'), (lines, eol) => {
        const block = new Block(['## T1 [todo] a', ...lines].join(eol));
        const words = (name) => (block.value(name) ?? '').split(/[ ,]+/).filter((word) => /\w/.test(word));
        const { deps, labels, blocker, priority } = block.summary;
        assert.deepEqual(
          [deps, labels, blocker, priority === 'p0'],
          [words('deps'), words('area'), block.value('blocker'), block.value('priority') === 'p0'],
        );
        const isOdd = ({ name, value }) => name === 'dont' || ['high', 'MM', '../a'].includes(value);
        assert.deepEqual(block.oddFields, block.fields.filter(isOdd));
      }),
      { seed: 5, numRuns: 500 },
    );
  });
});
