import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { Clone } from '../sync/support/clone';
import { isCreate } from '../sync/support/loopback';
import { github, MOCK_TOKEN } from '../sync/support/trackers';
import { A, B, C, create } from '../worklog/support/log';
import { openWorkbench, until } from './support/workbench';

describe('in VS Code: sync', () => {
  let tracker, clone, code;

  before(async function () {
    tracker = await github();
    const items = [
      create(0, A, 'Sand the door'),
      create(1, B, 'Oil the hinge'),
      create(2, C, 'Fit the lock'),
    ];
    clone = await Clone.of(tracker, items, 'sync:\n  push_on_capture: true\n');
    code = await openWorkbench(this, clone.project.root);
    await code.showSidebar();
    await code.row('Sand the door').waitFor();
  });
  after(() => Promise.all([code?.close(), tracker?.close()]));

  const press = (text, button) =>
    code.notification(text).getByRole('button', { name: button, exact: true }).click();
  const agreeTo = async (summary) => {
    await code.page.getByPlaceholder(summary).waitFor();
    await code.pick('Sync');
  };
  const pageShows = (text) => until(() => code.webview().getByText(text).first().waitFor({ timeout: 2000 }));

  it('asks about the host and for a token, shows what will change, and can be cancelled', async () => {
    await code.command('Plainboard: Sync');
    await code.dialog.getByText(`Sync with ${tracker.server.origin}?`).waitFor();
    assert.deepEqual(tracker.server.requests, []);
    await code.dialog.getByRole('button', { name: 'Allow' }).click();
    await code.answer('Sign in to GitHub', MOCK_TOKEN);
    await pageShows('Tickets to create');
    await code.screenshot('sync-preview');
    assert.equal(tracker.writes(), 0);

    // The second create meets a limit, which holds the sync until it is cancelled.
    const limit = { status: 429, json: {}, headers: { 'retry-after': '100' } };
    tracker.server.intercept = (request, proceed) =>
      isCreate(request) && tracker.server.repo.issues.length > 0 ? limit : proceed();
    await agreeTo('Preview: 3 to create.');
    await code.notification('limiting requests').waitFor();
    await code.screenshot('sync-progress');
    await press('limiting requests', 'Cancel');
    await pageShows('Deferred to the next sync');
    assert.equal(clone.item(A).external.key, '1');
    tracker.server.intercept = (_request, proceed) => proceed();
  });

  it('shows a conflict in the tree and on its card, and settles it side by side', async () => {
    await clone.set(A, { title: 'Sand the front door' });
    await tracker.edit('1', { title: 'Sand the back door' });
    await code.command('Plainboard: Sync');
    await agreeTo('Preview: 1 conflicted, 2 to create.');
    // The first sync's report says the same, and the second would open over the board.
    await code.notification('1 conflicted').waitFor();
    await pageShows('Tickets created');
    await code.row(/Sand the front door.*conflict.*#1/).waitFor();
    await code.screenshot('sync-report');

    await code.command('Plainboard: Open Board');
    const card = code.webview().locator(`[data-task-id="${A}"]`);
    await until(() => card.locator('[title="Open Ticket #1"]').waitFor({ timeout: 2000 }));
    await code.screenshot('sync-card');
    await card.getByText('Conflict: title').click();
    await code.page.locator('.monaco-diff-editor', { hasText: /back\sdoor/ }).waitFor();
    await code.screenshot('sync-conflict');
    await code.page.locator('.editor-actions').getByLabel("Take the Tracker's Value").click();
    await until(() =>
      assert.deepEqual([clone.item(A).title, clone.item(A)._conflicts], ['Sand the back door', undefined]),
    );
  });

  it('pushes a captured plan with the stored token, which is in no file of the project', async () => {
    clone.project.write({ 'draft.md': '# Windows\n\n## Tasks\n\n- [ ] Putty the frame\n' });
    await code.command('Plainboard: Capture Plan');
    await code.pick('draft.md');
    await code.answer('A short name', '');
    await code.notification('Synced: 2 created').waitFor();
    assert.ok(!JSON.stringify(clone.project.snapshot()).includes(MOCK_TOKEN));
  });

  it('runs an adapter once when told to, and asks again the next time', async () => {
    const { project } = clone;
    project.write({
      adapter: '#!/bin/sh\necho Out of order >&2\nexit 1\n',
      '.work/sync-state.json': JSON.stringify({ adapter_path: project.path('adapter') }),
    });
    chmodSync(project.path('adapter'), 0o755);
    await code.command('Plainboard: Sync');
    await code.dialog.getByRole('button', { name: 'Run Once' }).click();
    await code.notification('Out of order').waitFor();
    await code.command('Plainboard: Sync');
    await code.dialog.getByRole('button', { name: 'Cancel' }).click();
  });
});
