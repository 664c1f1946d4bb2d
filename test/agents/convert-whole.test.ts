import assert from 'node:assert/strict';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { convert } from '../../src/agents/convert/verbs';
import { taskFile } from '../support/dottasks';
import { Project } from '../support/project';
import { boardOf, FORMATS } from './support/boards';

// Each source has a word of its own, starting with "zz", in every place where its format can keep one.

const edit = (path, change) => writeFileSync(path, change(readFileSync(path, 'utf8')));
const withKeys = (keys) => (text) => text.replace('\n---\n', `\n${keys}\n---\n`);

const SOURCES = {
  async manifest() {
    const project = new Project({
      '.claude/TASKS.md': `# Tasks: shed
zzpreamble

## T1 [todo zzremark] zztitle
area: zzarea
sprint: zzunknown
effort: zzinvalid
created: zznodate
x-team: zzvendor
fork: zzfork
  zzoption

zzprose

## T2 [doing] Second
blocker: zzblocker

## R1 [chore] zzchore
every: 9d
last-done: 2999-01-01

## T3 [zzstatus] zzhidden

## Ideas
zzsection
`,
      '.claude/TASKS_ARCHIVE.md': '# Tasks Archive: shed\n\n## T4 [done] zzarchived\nwhy: zzwhy\n',
      '.claude/tasks/T1.md': 'zzbrief',
      '.claude/tasks/T9.md': 'zzorphan',
      '.claude/tasks/archive/T4.md': 'zzoldbrief',
      '.claude/journal/2026-01-02.jsonl':
        '{"ts":"2026-01-02T10:00:00Z","kind":"note","id":"-","title":"zzjournal"}\n',
      '.local/tasks/drafts/draft-a.md': '# zzdraft',
    });
    await project.run('status', { id: 'T1', status: 'done', evidence: 'zzevidence' }, { as: 'zzagent' });
    return project;
  },

  dottasks: () =>
    new Project({
      '.tasks/zzphase/a.md': taskFile('a', {
        ...{ phase: 'zzphase', status: 'DONE', by: 'zzholder', deps: ['zzother/task'] },
        ...{ extra: '# zzcomment\nsprint: zzunknown\n', body: '# zztitle\n\nzzbody' },
      }),
      '.tasks/zzphase/sketch.txt': 'zzstray',
      '.tasks/zzphase/broken.md': '---\nid: [zzbroken\nphase: x\n---\n',
      '.tasks/.archive/old.md': taskFile('old', { status: 'DONE', body: '# zzarchived\n\nzzoldbody' }),
      '.tasks/.set-aside/a.yml': 'owner: zzaside\n',
    }),

  async kanban() {
    const { project, ids } = await boardOf('kanban', 'zztitle', 'zztrashed', 'Other');
    const [id, trashed, other] = ids;
    project.write({ 'a.txt': 'zzfile', 'b.txt': 'zzcommentfile' });
    await project.run('setBoard', { fields: { body: 'zzboard' } });
    await project.run('setLane', { lane: 'Done', fields: { body: 'zzlane' } });
    await project.run('attach', { id, file: 'a.txt', name: 'zzname.txt' });
    await project.run('note', { id, text: 'zzcomment' }, { as: 'zzauthor' });
    await project.run('note', { id: trashed, text: 'zzoldcomment' });
    await project.run('dependencies', { id, add: [other] });
    await project.run('remove', { id: trashed });
    const { path, comments } = await project.run('show', { id });
    await project.run('attach', { id, file: 'b.txt', comment: comments[0].id });
    const keys = '# zzremark\nsprint: zzunknown\nwaiting: {for: zzperson, note: zzwait}';
    edit(path, withKeys(`${keys}\nlabels: [{text: zzlabel, kind: zzkind, color: zzcolor}]`));
    const card = new Project({ 'loose.txt': 'zzloose' }, dirname(path));
    edit(card.path(join('relations', card.list('relations')[0], 'index.md')), (text) =>
      text.replace('depends-on', 'zzrelation'),
    );
    return project;
  },

  async worklog() {
    const { project, ids } = await boardOf('worklog', 'zzfirst');
    const [id] = ids;
    await project.run(
      'set',
      { id, fields: { title: 'zztitle', milestone: 'zzmilestone' } },
      { as: 'zzactor' },
    );
    await project.run('note', { id, text: 'zznote' });
    await project.run('worklog.capturePlan', { draft: '# Doors\n\nzzplan\n\n## Tasks\n\n- [ ] zzstep\n' });
    return project.write({ 'docs/status/2026-01-02-daily.md': 'zzreport' });
  },
};

const wordsIn = (project) =>
  new Set(
    Object.entries(project.snapshot())
      .join()
      .match(/zz[a-z]{3,}(?![\w-])/g),
  );

describe('convert loses nothing', () => {
  for (const [from, make] of Object.entries(SOURCES))
    it(`of a ${from} board, and names every file that it adds`, async () => {
      const source = await make();
      for (const to of FORMATS.filter((format) => format !== from)) {
        const target = new Project();
        const { notes } = await convert.run({ to, folder: target.root }, source.session());
        const kept = wordsIn(target);
        assert.deepEqual(
          [...wordsIn(source)].filter((word) => !kept.has(word)),
          [],
          to,
        );
        assert.equal((await target.run('lint')).ok, true);
        const told = notes.join('\n') + JSON.stringify(target.snapshot()).replaceAll('"docs/imported', '');
        for (const name of target.list(`docs/imported/from-${from}`))
          assert.ok(told.includes(`docs/imported/from-${from}/${name}`), name);
      }
    });

  it("points a task at the copy of its plan, and leaves a project's own plans in place", async () => {
    const source = await SOURCES.worklog();
    const target = new Project();
    await convert.run({ to: 'dottasks', folder: target.root }, source.session());
    const { body } = await target.run('show', { id: 'zzstep' });
    assert.match(target.read(/- plan: (\S+)/.exec(body)[1]), /zzplan/);
    assert.match(target.read(/- history: (\S+)/.exec(body)[1]), /## zztitle: zztitle\n\n.*zzfirst/);
    const { notes } = await convert.run({ to: 'dottasks', folder: '.' }, source.session());
    assert.match(notes.join(), /Left in place in this project: 1 plan, 1 status report/);
  });

  it('copies nothing through a link that leads out of the source, and writes through none', async () => {
    const outside = new Project({ 'private.md': 'zzprivate' });
    const { project } = await boardOf('worklog', 'One');
    symlinkSync(outside.root, project.write({ 'docs/': '' }).path('docs/status'));
    const target = new Project();
    await convert.run({ to: 'kanban', folder: target.root }, project.session());
    assert.deepEqual(wordsIn(target), new Set());
    symlinkSync(outside.root, project.path('docs/imported'));
    await assert.rejects(
      convert.run({ to: 'kanban', folder: '.' }, project.session()),
      /outside the project/,
    );
    assert.deepEqual(outside.list(''), ['private.md']);
  });
});
