import assert from 'node:assert/strict';
import { tree } from '../support/dottasks';
import { Project } from '../support/project';
import { openWorkbench, until } from './support/workbench';

const MANIFEST = '.claude/TASKS.md';
const WORKSPACE = 'both.code-workspace';
const workspaceOf = (...paths) => JSON.stringify({ folders: paths.map((path) => ({ path })) });
const backlog = Array.from({ length: 130 }, (_, index) => `## T${index + 1} [backlog] Idea ${index + 1}\n`);
const TASKS = `# Tasks: shed

## k4d7e [todo] Paint the shed
area: paint

## k5f8g [todo] Hang the door
deps: k4d7e

## k7k2m [todo] Lay the path
priority: p0
do: Use the old bricks.

${backlog.join('\n')}`;

describe('in VS Code: the side bar of a multi-root workspace', () => {
  let top, shed, garden, code;

  before(async function () {
    top = new Project({ [WORKSPACE]: workspaceOf('garden', 'shed') });
    shed = new Project({ [MANIFEST]: TASKS }, top.path('shed'));
    garden = new Project(tree({ dig: {}, sow: {}, weed: {}, fence: { archived: true } }), top.path('garden'));
    code = await openWorkbench(this, top.path(WORKSPACE));
    await code.showSidebar();
    await code.row('Paint the shed').waitFor();
  });
  after(() => code?.close());

  const filter = async (query) => {
    await code.command('Plainboard: Filter Tasks');
    await code.answer('Filter Tasks', query);
  };
  const groupBy = async (title) => {
    await code.command('Plainboard: Group Tasks By');
    await code.pick(new RegExp(`^\\s*${title}`));
  };
  const statusOf = (id) => garden.ok('show', id, '--archived').status;

  it('ranks ready work across boards, and says why', () =>
    code.expectRows(
      [
        /^Lay the path priority p0 · shed/,
        /^Paint the shed unblocks 1/,
        /^Title of dig first on its board · garden/,
        /^Title of sow next in board order/,
        /^Title of weed/,
      ],
      'Up next',
    ));

  it('explains a task in its tooltip', async () => {
    const tooltip = code.page.locator('.monaco-hover', { hasText: 'Needs k4d7e Paint the shed (ready)' });
    // This gives the row the focus, and opens no file.
    await code.row('Hang the door').click({ modifiers: ['ControlOrMeta'] });
    await until(async () => {
      for (const key of ['ControlOrMeta+k', 'ControlOrMeta+i']) await code.page.keyboard.press(key);
      await tooltip.waitFor({ timeout: 3000 });
    });
    await code.page.keyboard.press('Escape');
    await tooltip.waitFor({ state: 'hidden' });
  });

  it("filters with the command line's syntax, looking in bodies too", async () => {
    await filter('state:ready bricks');
    await code.expectRows([
      /garden/,
      /No task matches/,
      /Archive/,
      /shed/,
      /^Ready 1/,
      /^Lay the path/,
      /Archive/,
    ]);
  });

  it('groups by label where a board has labels', async () => {
    await filter('paint');
    await groupBy('Label');
    await code.row(/^paint\s*1/).waitFor();
    await groupBy('Automatic');
    await code.command('Plainboard: Clear Task Filter');
  });

  it('claims several selected tasks by dragging them to Active', async () => {
    await code.row('Title of dig').click();
    await code.row('Title of sow').click({ modifiers: ['ControlOrMeta'] });
    await code.row('Title of sow').dragTo(code.row('Active'));
    await until(() =>
      assert.deepEqual(
        ['dig', 'sow'].map((id) => garden.ok('show', id).claimed_by),
        ['tester', 'tester'],
      ),
    );
  });

  it('refuses a drag that the format forbids, and says why', async () => {
    await code.row(/^Active\s*2/).waitFor();
    await code.row('Title of weed').dragTo(code.row('Done'));
    await code.notification(/PENDING.*DONE/).waitFor();
    assert.equal(statusOf('weed'), 'PENDING');
  });

  it('finishes several selected tasks from the context menu', async () => {
    await code.row('Title of dig').click();
    await code.row('Title of sow').click({ modifiers: ['ControlOrMeta'] });
    await code.onTask('Title of sow', 'Finish Task', () =>
      assert.deepEqual(['dig', 'sow'].map(statusOf), ['DONE', 'DONE']),
    );
  });

  it("runs a format's own action, with its prompt", async () => {
    await code.row(/^Done\s*2/).waitFor();
    await code.onTask('Title of weed', 'Move to Phase');
    await code.answer('Phase', 'summer');
    await code.notification('Moved weed to summer.').waitFor();
    assert.ok(garden.exists('.tasks/summer/weed.md'));
  });

  it('shows the archive, and restores from it with the inline action', async () => {
    await code.expand(code.row('Archive'));
    await code.row('Title of fence').hover();
    await code.row('Title of fence').getByRole('button', { name: 'Restore Task' }).click();
    await until(() => garden.exists('.tasks/build/fence.md'));
    // The rows below it move when it does.
    await code.row('Title of fence', 'Up next').waitFor();
  });

  it('sets a status, adds a dependency and edits a field', async () => {
    await code.onTask('Lay the path', 'Add Dependency');
    await code.pick('Hang the door');
    await code.row('Lay the path').filter({ hasText: 'needs k5f8g' }).waitFor();
    await code.onTask('Lay the path', 'Edit Field');
    await code.pick(/^effort/);
    await code.pick(/^L/);
    await until(() => assert.equal(shed.ok('show', 'k7k2m').effort, 'L'));
    await code.onTask('Paint the shed', 'Set Status');
    await code.pick('doing');
    await until(() => assert.match(shed.ok('show', 'k4d7e').claimed_by, /^tester/));
  });

  it('follows the cursor, also to a task beyond the first page of its group', async () => {
    await code.openFile(shed.path(MANIFEST));
    for (const id of ['k5f8g', 'T125']) {
      const { line, title } = shed.ok('show', id);
      await code.moveCursor(line);
      await code.rows().and(code.page.locator('.selected')).filter({ hasText: title }).waitFor();
    }
    await code.row('Idea 125').hover();
    await code.page.mouse.wheel(0, 200);
    await code.row('Show 29 more').click();
    await code.row('Idea 102').waitFor();
  });

  it('finishes a task that was never started, says what that freed, and takes a removal back', async () => {
    await garden.run('dependencies', { id: 'fence', add: ['weed'] });
    await filter('fence');
    await code.row('needs weed').waitFor();
    await code.command('Plainboard: Finish Task');
    await code.input.fill('weed');
    await code.pick('Title of weed');
    await code.notification('"Title of fence" is ready now').waitFor();
    assert.equal(statusOf('weed'), 'DONE');
    const removed = code.notification('is archived');
    await code.onTask('Title of fence', 'Remove Task', () => removed.isVisible());
    await removed.getByRole('button', { name: 'Undo' }).click();
    await until(() => garden.exists('.tasks/build/fence.md'));
    await code.command('Plainboard: Clear Task Filter');
  });

  it('offers to cancel a write that waits for a slow program', async () => {
    await shed.run('set', { id: 'k4d7e', fields: { verify: 'sleep 600' } });
    await code.command('Plainboard: Finish Task');
    await code.pick('Paint the shed');
    await code.answer('What shows that it is done?', '');
    await code.dialog.getByRole('button', { name: 'Run Once' }).click();
    const progress = code.notification('Running sleep 600');
    await progress.getByRole('button', { name: 'Cancel' }).click();
    await progress.waitFor({ state: 'detached' });
    assert.notEqual(shed.ok('show', 'k4d7e').status, 'done');
  });

  it('follows the folders of the workspace, also after the server is restarted', async () => {
    // An open file would keep its board in view.
    await code.command('View: Close All Editors');
    await code.command('Plainboard: Restart Language Server');
    const pond = new Project(tree({ dredge: {} }), top.path('pond'));
    // VS Code restarts its extensions if the first folder changes.
    top.write({ [WORKSPACE]: workspaceOf('garden', 'pond') });
    await code.row('Title of dredge').waitFor();
    await code.expectRows([/^Title of fence/, /^Title of dredge/], 'Up next');
    await code.onTask('Title of dredge', 'Claim Task', () =>
      assert.equal(pond.ok('show', 'dredge').claimed_by, 'tester'),
    );
  });
});
