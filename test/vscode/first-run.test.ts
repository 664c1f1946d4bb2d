import assert from 'node:assert/strict';
import { tree } from '../support/dottasks';
import { Project } from '../support/project';
import { openWorkbench, until } from './support/workbench';

describe('in VS Code: a workspace with no board', () => {
  let code;
  after(() => code?.close());

  async function open(test, project) {
    await code?.close();
    code = await openWorkbench(test, project.root);
    await code.showSidebar();
    await code.page.getByRole('button', { name: 'Create Board' }).waitFor();
  }

  it('starts no language server until a board appears', async function () {
    const project = new Project({ '.claude/TASKS.md': "# Another tool's list\n\n- [ ] Buy nails\n" });
    await open(this, project);
    await code.openFile(project.path('.claude/TASKS.md'));
    assert.equal(await code.hasLanguageServer(), false);
    project.write(tree({ dig: {} }));
    await code.row('Title of dig').waitFor();
    assert.equal(await code.hasLanguageServer(), true);
  });

  it('creates a board from the welcome view, and the walkthrough follows along', async function () {
    const project = new Project().commit();
    await open(this, project);
    await code.page.getByRole('button', { name: 'Create Board' }).click();
    await code.pick('Task manifest');
    await code.pick('Only on this machine');
    await code.notification('Created').getByRole('button', { name: 'Add Task' }).click();
    await code.answer('Title', 'Paint the shed');
    await code.row('Paint the shed').waitFor();
    assert.match(project.read('.local/tasks/ACTIVE.md'), /\[todo\] Paint the shed/);

    await code.command('Plainboard: Get Started');
    const steps = code.page.locator('.getting-started-step');
    await until(async () => assert.equal(await steps.count(), 5));
    await steps.filter({ hasText: 'Add a task' }).locator('.codicon-getting-started-step-checked').waitFor();
    await steps.filter({ hasText: 'Claim the next task' }).click();
    await steps.getByRole('button', { name: 'Claim Next Task', exact: true }).click();
    await until(() => assert.equal(project.ok('list').tasks[0].state, 'active'));
  });
});

describe('in VS Code: Restricted Mode', () => {
  let code;
  after(() => code?.close());

  it('reads and checks, and writes only once the workspace is trusted', async function () {
    const project = new Project(tree({ dig: {}, sow: { deps: ['digg'] } }));
    const untouched = project.snapshot();
    code = await openWorkbench(this, project.root, {
      'security.workspace.trust.enabled': true,
      'security.workspace.trust.startupPrompt': 'never',
    });
    await code.showSidebar();
    await code.page.getByText('Restricted Mode: boards are read-only.').waitFor();
    await code.row('Title of sow').click();
    await code.page.locator('.squiggly-error, .squiggly-warning').waitFor();
    await code.row('Title of dig').dragTo(code.row('Active'));
    await code.notification('Restricted Mode').waitFor();
    await code.page.locator('.command-center-center').click();
    await code.input.fill('>Plainboard: ');
    await code.choices.filter({ hasText: 'Go to Task' }).waitFor();
    assert.doesNotMatch((await code.choices.allInnerTexts()).join(), /Claim|Add Task/);
    await code.input.press('Escape');
    assert.deepEqual(project.snapshot(), untouched);

    await code.command('Workspaces: Manage Workspace Trust');
    await code.page
      .getByRole('button', { name: /^Trust/ })
      .first()
      .click();
    await code.page.getByText('You trust this folder').waitFor();
    await code.page.locator('.monaco-modal-editor-block .codicon-close').first().click();
    await code.command('Plainboard: Claim Next Task');
    await until(() => assert.equal(project.ok('show', 'dig').claimed_by, 'tester'));
  });
});
