import assert from 'node:assert/strict';
import { Project } from '../support/project';
import { openWorkbench, until } from './support/workbench';

const TODO =
  '# Shed\n\n## Roof\n\n- [ ] Buy felt | nails\n- [x] Measure\n\n## Walls\n\n- [ ] Paint\n  - [ ] Choose a colour\n';

describe('VS Code: newcomers and agents', () => {
  let project, editor;
  before(async function () {
    this.timeout(180_000);
    project = new Project({ 'TODO.md': TODO });
    editor = await openWorkbench(this, project.root, {
      'chat.disableAIFeatures': false,
      'chat.agentsControl.enabled': 'hidden',
      'chat.unifiedAgentsBar.enabled': false,
    });
  });
  after(() => editor?.close());

  it('recommends a format, and imports a checklist after a preview', async () => {
    await editor.command('Plainboard: Create Board');
    await editor.choices.first().getByText('Recommended').waitFor();
    assert.equal(await editor.choices.count(), 4);
    await editor.screenshot('choose-format');
    await editor.pick('Recommended');
    await editor.pick('Import TODO.md');
    await editor.webview().getByRole('cell', { name: 'Buy felt | nails' }).waitFor();
    assert.equal(project.exists('.tasks'), false);
    await editor.screenshot('import-preview');
    await editor.pick('Import 4 tasks');
    await editor.notification('Created .tasks').waitFor();
    assert.deepEqual(project.list('.tasks/roof'), ['buy-felt-nails.md', 'measure.md']);
    assert.equal(project.read('TODO.md'), TODO);
  });

  it("shows another worktree's claim, with its branch, in the tree and the board", async () => {
    await project.commit().worktree('fix-walls').run('claim', { id: 'paint' }, { as: 'ana' });
    await editor.showSidebar();
    await editor.row('ana, on fix-walls').waitFor();
    await editor.command('Plainboard: Open Board');
    await editor.webview().locator('[data-task-id="paint"]').getByText('fix-walls').waitFor();
    await editor.screenshot('worktree-claim');
    await editor.theme('dark');
    await editor.screenshot('worktree-claim-dark');
  });

  it('registers an MCP server that VS Code can start', async () => {
    await editor.command('MCP: List Servers');
    await editor.pick('Plainboard');
    await editor.pick('Start Server');
    await until(async () => {
      await editor.command('MCP: List Servers');
      await editor.choices.filter({ hasText: 'Plainboard' }).getByText('Running').waitFor({ timeout: 5000 });
    });
  });
});
