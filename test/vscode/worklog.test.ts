import assert from 'node:assert/strict';
import {
  A,
  append,
  B,
  C,
  close,
  create,
  D,
  dispute,
  initialised,
  itemOf,
  TODO,
  update,
} from '../worklog/support/log';
import { openWorkbench, until } from './support/workbench';

const FUSED_LINE = 7;

describe('a worklog in VS Code', () => {
  let project;
  let code;

  before(async function () {
    project = await initialised(
      create(1, A, 'Billing', { level: 'epic', priority: 'P1' }),
      create(2, B, 'Invoices', { parent: A, body: 'Send them **monthly**.' }),
      create(3, C, 'Rounding bug', { unplanned: true, discovered_during: B }),
      create(4, D, 'Receipts', { parent: A, depends_on: [B] }),
      update(5, B, { priority: 'P1' }, { note: 'Finance asked' }),
      dispute(6, B, 'priority', 'P1', 'P0'),
    );
    project.write({ 'draft.md': '# Refunds\n\n## Tasks\n- [ ] (P1) Reverse a charge\n' });
    code = await openWorkbench(this, project.root);
    await code.showSidebar();
  });

  after(() => code?.close());

  it('shows the epics, unplanned work and conflicts, and opens an item as a page with its history', async () => {
    for (const section of ['Conflicts', 'Unplanned work']) await code.row(section).waitFor();
    await code.command('Plainboard: Group Tasks By');
    await code.pick('Hierarchy');
    const depthOf = async (title) => Number(await code.row(title).getAttribute('aria-level'));
    await until(async () => assert.equal(await depthOf('Receipts'), (await depthOf('Billing')) + 1));
    await code.row('Invoices').click();
    const page = code.webview().locator('body');
    await page.getByText('Finance asked').waitFor();
    await page.locator('strong', { hasText: 'monthly' }).waitFor();
    await code.screenshot('worklog-page');
  });

  it('resolves a conflict from the palette', async () => {
    await code.command('Plainboard: Resolve Conflict');
    await code.pick("take the tracker's priority");
    await until(() =>
      assert.deepEqual([itemOf(project, B).priority, itemOf(project, B)._conflicts], ['P0', undefined]),
    );
    await code.row('Conflicts').waitFor({ state: 'detached' });
  });

  it('explains a line on hover, and recovers a fused one with a quick fix', async () => {
    const fused = JSON.stringify(close(7, C)) + JSON.stringify(update(8, D, { title: 'Till receipts' }));
    const lines = project.read(TODO).split('\n');
    project.write({ [TODO]: lines.toSpliced(FUSED_LINE - 1, 0, fused).join('\n') });
    await code.openFile(project.path(TODO));
    await code.moveCursor(5, 3);
    await until(async () => {
      await code.command('Show or Focus Hover');
      await code.page.locator('.monaco-hover', { hasText: 'priority → P1' }).waitFor({ timeout: 3000 });
    });
    await code.screenshot('worklog-hover');
    await code.page.keyboard.press('Escape');
    await code.moveCursor(FUSED_LINE, 3);
    await code.quickFix('Split the line, recovering 2 events');
    await code.row('Till receipts').waitFor();
    await code.save();
    await until(() => assert.equal(itemOf(project, C).status, 'done'));
  });

  it('captures a plan from the palette', async () => {
    await code.command('Plainboard: Capture Plan');
    await code.chooseFile('The draft', project.path('draft.md'));
    await code.answer('A short name', '');
    await code.row('Reverse a charge').waitFor();
    assert.match(project.list('docs/plans').join(), /^\d{4}-\d\d-\d\d-refunds\.md$/);
  });

  it('writes a report from the palette, and warns whoever edits it', async () => {
    append(project, close(9, D));
    await code.command('Plainboard: Write Status Report');
    await code.pick('Weekly');
    await code.pick('Write Only');
    await code.page.locator('.tab.active', { hasText: 'weekly.md' }).waitFor();
    await code.expectText(/## Shipped/);
    await code.page.keyboard.type('x');
    await code.command('Problems: Focus on Problems View');
    await code.page
      .locator('.markers-panel .monaco-list-row', { hasText: 'A status report is frozen' })
      .waitFor();
    await code.theme('dark');
    await code.screenshot('worklog-frozen');
    await code.command('File: Revert File');
  });
});
