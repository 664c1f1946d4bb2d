import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { taskFile, tree } from '../support/dottasks';
import { newBoard } from '../support/every-format';
import { Project, temporaryFolder } from '../support/project';
import { doors, HANG, MANIFEST, PAINT, SAND, SHED, shed } from './support/boards';
import { editors, eventually } from './support/client';

const WITH_TYPO = { 'oil-hinge': { extra: 'sprint: 14\n' } };
const OIL = '.tasks/build/oil-hinge.md';
const TYPO = `${OIL} unknown-field sprint`;

describe('language server: diagnostics', () => {
  const start = editors();

  it('covers files that are not open, links each to the manual, and writes nothing', async () => {
    const project = doors(WITH_TYPO);
    const before = project.snapshot();
    const editor = await start(project);
    await editor.expectProblems(TYPO);
    const link = new URL(editor.diagnostics.get(OIL)[0].codeDescription.href);
    assert.equal(link.hash, '#unknown-field');
    assert.match(fs.readFileSync(fileURLToPath(link), 'utf8'), /^## unknown-field$/m);
    assert.deepEqual(project.snapshot(), before);
  });

  it("links to the entry's line for VS Code, which cannot open a heading", async () => {
    const editor = await start(doors(WITH_TYPO), { views: true });
    await editor.expectProblems(TYPO);
    const link = new URL(editor.diagnostics.get(OIL)[0].codeDescription.href);
    const lines = fs.readFileSync(fileURLToPath(link), 'utf8').split('\n');
    assert.equal(lines[Number(link.hash.slice(2)) - 1], '## unknown-field');
  });

  it('underlines each member of a cycle that an unsaved edit closes, and sends only what changed', async () => {
    const editor = await start(doors(WITH_TYPO));
    await editor.expectProblems(TYPO);
    await editor.type(SAND, '[]', '[paint-door]');
    const cycle = [`${SAND} cycle paint-door`, `${HANG} cycle sand-door`, `${PAINT} cycle hang-door`];
    await editor.expectProblems(TYPO, ...cycle);
    assert.match(editor.diagnostics.get(SAND)[0].message, /sand-door → paint-door → hang-door → sand-door/);
    await editor.type(SAND, 'Sand the door', 'Sand the whole door');
    await editor.ask('hover', SAND, 'sand-door');
    await editor.close(SAND);
    await editor.expectProblems(TYPO);
    assert.equal(editor.all('textDocument/publishDiagnostics').length, 1 + 3 + 3);
  });

  for (const [format, command, page, kind] of [
    ['dottasks', 'reindex', '.tasks/_index.md', 'stale-index'],
    ['worklog', 'roadmap-render', 'docs/roadmap.md', 'stale-roadmap'],
  ]) {
    it(`marks ${page} as stale once a title is edited, whether or not it is open`, async () => {
      const { project, ids } = await newBoard(format, ['Sand the door']);
      project.ok(format, command);
      const { path } = project.ok('show', ids[0]);
      const name = relative(project.root, resolve(project.root, path));
      const editor = await start(project);
      const shows = (...kinds) =>
        eventually(() =>
          assert.deepEqual(
            editor.diagnostics.get(page)?.map(({ code }) => code),
            kinds,
          ),
        );
      for (const isOpen of [false, true]) {
        if (isOpen) await editor.open(page);
        await editor.type(name, 'Sand the door', 'Oil the door');
        await shows(kind);
        await editor.close(name);
        await shows();
      }
    });
  }

  for (const [saved, onDisk, inBuffer] of [
    ['CRLF', (text) => text.replaceAll('\n', '\r\n'), (text) => text],
    ['a byte-order mark that the editor hides', (text) => `\ufeff${text}`, (text) => text],
    ['a byte-order mark that the editor sends', (text) => `\ufeff${text}`, (text) => `\ufeff${text}`],
  ]) {
    it(`places ranges rightly with emoji and ${saved}`, async () => {
      const text =
        '## k4d7e [todoo] 🎨\n\n## k5f8g [todo] 🚪🚪 after k6g9h\ndeps: 🧹, k9999\n\n## k6g9h [todo] Lock\n';
      const editor = await start(shed(onDisk(text)));
      const expected = ['unknown-status todoo', 'dependency-missing k9999'].map(
        (end) => `${MANIFEST} ${end}`,
      );
      const shown = () => editor.problems().filter((problem) => !problem.includes('🧹'));
      await eventually(() => assert.deepEqual(shown(), expected.sort()));
      await editor.open(MANIFEST, inBuffer(editor.text(MANIFEST)));
      await editor.type(MANIFEST, 'k4d7e [todoo]', 'T12 [doin]');
      await eventually(() => assert.deepEqual(shown(), [expected[0], `${MANIFEST} unknown-status doin`]));
      const { range } = await editor.ask('hover', MANIFEST, 'after k6‸g9h');
      assert.equal(editor.document(MANIFEST).getText(range), 'k6g9h');
    });
  }

  it('notices changes on disk by itself, in folders made in one go too', async () => {
    const project = new Project();
    const editor = await start(project);
    await editor.request('workspace/symbol', { query: '' });
    const name = 'apps/web/.tasks/build/login.md';
    project.write({ [name]: taskFile('login', { deps: ['signup'] }) });
    await editor.expectProblems(`${name} dependency-missing signup`);
    project.write({ [name]: taskFile('login', { deps: ['sign-in'] }) });
    await eventually(() => assert.match(editor.diagnostics.get(name)[0].message, /sign-in/));
    fs.renameSync(project.path('apps/web'), project.path('apps/site'));
    await editor.expectProblems(`${name.replace('web', 'site')} dependency-missing sign-in`);
  });

  it('follows a reference into a project outside the workspace', async () => {
    const both = new Project({ 'api/': '' });
    const web = new Project(tree({ login: { deps: ['../api:tokens'] } }), both.path('web'));
    const editor = await start(web);
    await editor.expectProblems('.tasks/build/login.md dependency-unresolved-project ../api:tokens');
    new Project(tree({ other: {} }), both.path('api'));
    await editor.expectProblems('.tasks/build/login.md dependency-missing ../api:tokens');
    new Project(tree({ tokens: {} }), both.path('api'));
    await editor.expectProblems();
  });

  it('keeps unsaved text over a change on disk, and an untouched buffer under it', async () => {
    const project = doors();
    const editor = await start(project);
    await editor.open(HANG);
    await editor.type(SAND, '[]', '[typed]');
    await editor.expectProblems(`${SAND} dependency-missing typed`);
    project.write(tree({ 'sand-door': { deps: ['lost'] }, 'hang-door': { deps: ['written'] } }));
    await eventually(() => assert.match(editor.diagnostics.get(HANG)[0].message, /written/));
    assert.match(editor.diagnostics.get(SAND)[0].message, /typed/);
  });

  it('sends diagnostics again once the editor has reloaded the text that they are about', async () => {
    const project = doors(WITH_TYPO);
    const editor = await start(project);
    await editor.open(OIL);
    await editor.ask('hover', OIL, 'id');
    project.write({ [OIL]: project.read(OIL).replace('phase', '\nphase') });
    const latest = () => editor.all('textDocument/publishDiagnostics').at(-1);
    await eventually(() => assert.equal(latest().diagnostics[0].range.start.line, 10));
    await editor.type(OIL, 'phase', '\nphase');
    await eventually(() => assert.equal(latest().version, 2));
    assert.deepEqual(editor.problems(), [TYPO]);
  });

  it('warns whoever types in a generated file', async () => {
    const project = new Project({ '.git/': '' });
    await project.run('init', { format: 'worklog' });
    project.ok('worklog', 'roadmap-render');
    const editor = await start(project);
    await editor.type('docs/roadmap.md', 'Roadmap', 'My roadmap');
    const frozen = () =>
      editor.problems().filter((problem) => problem.startsWith('docs/roadmap.md frozen-file')).length;
    await eventually(() => assert.equal(frozen(), 1));
    await editor.type('docs/roadmap.md', 'My roadmap', 'Roadmap');
    await eventually(() => assert.equal(frozen(), 0));
  });

  it('checks a file that has never been saved, and one outside every folder', async () => {
    const editor = await start(doors(WITH_TYPO), { folders: [] });
    await editor.open('.tasks/later/new.md', taskFile('new', { phase: 'later', deps: ['nothing'] }));
    await editor.expectProblems(TYPO, '.tasks/later/new.md dependency-missing nothing');
    await editor.close('.tasks/later/new.md');
    await editor.expectProblems();
  });

  it('speaks of files as the editor does when the folder is reached through a link', async () => {
    const link = join(temporaryFolder(), 'link');
    fs.symlinkSync(doors(WITH_TYPO).root, link);
    const editor = await start({ root: link });
    await editor.type(SAND, '[]', '[hang-door]');
    await editor.expectProblems(TYPO, `${SAND} cycle hang-door`, `${HANG} cycle sand-door`);
  });

  it('follows a board that is a link, opened by its real name', async () => {
    const project = new Project({ 'store/plan/build/a.md': taskFile('a') });
    fs.symlinkSync('store/plan', project.path('.tasks'));
    const editor = await start(project);
    await editor.type('store/plan/build/a.md', '[]', '[b]');
    await editor.expectProblems('store/plan/build/a.md dependency-missing b');
  });

  it("leaves other tools' files alone", async () => {
    const foreign = '# Tasks\n\n## Phase 1\n\n- [ ] Paint\ndeps: k4d7e\n';
    const editor = await start(doors(WITH_TYPO).write({ [MANIFEST]: foreign, 'TASKS.md': SHED }));
    for (const name of [MANIFEST, 'TASKS.md']) {
      await editor.open(name);
      for (const feature of ['documentSymbol', 'codeLens', 'semanticTokens/full', 'foldingRange'])
        assert.equal(await editor.askFile(feature, name), null);
    }
    await editor.expectProblems(TYPO);
  });

  it("points from a worktree's copy of a manifest to the board in use", async () => {
    const main = shed().commit();
    const editor = await start(main.worktree('topic'));
    await editor.open(MANIFEST);
    const [found] = await eventually(() => [editor.diagnostics.get(MANIFEST)[0]]);
    assert.deepEqual([found.code, found.severity], ['board-elsewhere', 3]);
    assert.equal(fileURLToPath(found.relatedInformation[0].location.uri), main.path(MANIFEST));
  });

  it('takes severities and quiet fields from the settings, as they change', async () => {
    const project = doors({ 'oil-hinge': { extra: 'sprint: 14\nowner: me\n', deps: ['gone'] } });
    const diagnostics = { quietFields: ['owner'], severity: { 'dependency-missing': 'off' } };
    const editor = await start(project, { settings: { diagnostics } });
    await editor.expectProblems(TYPO);
    const plainboard = { 'diagnostics.severity': { 'unknown-field': 'hint', 'dependency-missing': 7 } };
    await editor.notify('workspace/didChangeConfiguration', { settings: { plainboard } });
    await eventually(() =>
      assert.deepEqual(
        editor.diagnostics.get(OIL).map(({ severity }) => severity),
        [4, 4, 2],
      ),
    );
  });

  it('frees a task when its lease runs out, with no file changed', async () => {
    const project = shed();
    const editor = await start(project, { views: true });
    const board = project.path(MANIFEST);
    await editor.request('plainboard/run', { verb: 'claim', input: { id: 'k4d7e', lease: '2s' }, board });
    const before = project.snapshot();
    const states = () =>
      editor
        .all('plainboard/changed')
        .flatMap(({ changed }) => changed)
        .filter(({ id }) => id === 'k4d7e')
        .map(({ state }) => state);
    await eventually(() => assert.deepEqual(states().slice(-2), ['active', 'ready']));
    assert.deepEqual(project.snapshot(), before);
  });
});
