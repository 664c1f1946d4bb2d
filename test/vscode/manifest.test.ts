import assert from 'node:assert/strict';
import { ARCHIVE, Board, MANIFEST } from '../manifest/support/board';
import { openWorkbench, until } from './support/workbench';

const TEXT = `# Tasks: shed

## T1 [todo] Mend the roof
done-when: The floor stays dry.

## T2 [todo] Hang the door
verify: echo ran > ran.txt

## T3 [todo] Paint the shed
do: Two coats.

## T4 [todo] Paint it green

## T5 [todo] Buy a gnome
do: Pick a cheerful one.

## R01 [recurring] Sweep the floor
every: 7d
do: Sweep.
`;

describe('a manifest in VS Code', () => {
  let board;
  let window;
  const shown = (id) => board.run('show', { id, archived: true });
  const expectField = (id, field, value) => until(async () => assert.equal((await shown(id))[field], value));

  before(async function () {
    board = new Board(TEXT, {
      '.claude/tasks/T3.md': '## Intent\nKeep the wood from rotting.\n',
      '.local/tasks/drafts/draft-gutter-1-1.md': '# Clear the gutter\n',
    });
    window = await openWorkbench(this, board.root, { 'window.dialogStyle': 'custom' });
    await window.showSidebar();
    await window.openFile(board.path(MANIFEST));
  });

  after(() => window?.close());

  it('finishes with evidence, shows the stale header, and reconciles it in one click', async () => {
    await window.onTask('Mend the roof', 'Finish with Evidence');
    await window.answer('The floor stays dry', 'Dry after a storm');
    await window.expectText(/T1 \[todo\]\s*now done/);
    const lens = window.page.locator('.codelens-decoration a', { hasText: 'Reconcile' });
    await lens.waitFor();
    await window.screenshot('manifest-stale-header');
    await lens.click();
    await window.expectText(/T1 \[done\] Mend the roof[^]*evidence: Dry after a storm/);
  });

  it('asks before it runs a verify command', async () => {
    const finish = async () => {
      await window.onTask('Hang the door', 'Finish with Evidence');
      await window.answer('What did you observe', 'It swings');
      await window.dialog.getByText('echo ran > ran.txt').waitFor();
    };
    await finish();
    await window.screenshot('manifest-consent');
    await window.dialog.getByRole('button', { name: 'Cancel' }).click();
    await finish();
    assert.equal(board.exists('ran.txt'), false);
    await window.dialog.getByRole('button', { name: 'Run Once' }).click();
    await expectField('T2', 'status', 'done');
    assert.equal(board.read('ran.txt'), 'ran\n');
  });

  it('blocks, unblocks, records a failure and opens the brief', async () => {
    await window.onTask('Paint the shed', 'Block Task');
    await window.answer('waiting for', 'No paint');
    await window.answer('Who can lift it', '');
    await window.expectText(/blocker: No paint/);
    await window.command('Plainboard: Unblock Task');
    await window.pick('Paint the shed');
    await expectField('T3', 'state', 'ready');
    await window.command('Plainboard: Record Failed Attempt');
    await window.pick('Paint the shed');
    await window.answer('Why did the attempt fail', 'It rained');
    await window.command('Plainboard: Open Brief');
    await window.pick('Paint the shed');
    await window.expectText(/from rotting[^]*## Attempts[^]*It rained/);
  });

  it('offers to erase a task that cannot be archived', async () => {
    const refusal = window.notification('archives only done tasks');
    await window.onTask('Buy a gnome', 'Remove Task', () => refusal.isVisible());
    await refusal.getByRole('button', { name: 'Drop Task' }).waitFor();
    assert.doesNotMatch(await refusal.innerText(), /plainboard manifest/);
  });

  it('merges a duplicate, and shows what a drop erases before it does', async () => {
    await window.onTask('Paint it green', 'Merge Duplicate Into');
    await window.pick('Paint the shed');
    await expectField('T4', 'duplicate-of', 'T3');
    await window.onTask('Buy a gnome', 'Drop Task');
    await window.answer('Why is it dropped', 'Too cheerful');
    await window.dialog.getByText('Pick a cheerful one.').waitFor();
    await window.screenshot('manifest-drop');
    assert.match(board.text, /gnome/);
    await window.dialog.getByRole('button', { name: 'Drop Task' }).click();
    await until(() => assert.doesNotMatch(board.text, /gnome/));
  });

  it('archives, and has the archive, the drafts and the due chores in the tree', async () => {
    await window.command('Plainboard: Archive Done Tasks');
    await until(() => assert.match(board.read(ARCHIVE), /## T1 \[done\][^]*## T2 \[done\]/));
    await window.row(/^Done\s*0/).waitFor();
    for (const [section, item] of [
      ['Archive', 'Mend the roof'],
      ['Drafts', 'Clear the gutter'],
      ['Due chores', 'Sweep the floor'],
    ]) {
      await window.expand(window.row(new RegExp(`^${section}`)));
      await window.row(item).waitFor();
    }
    await window.command('Plainboard: Show Timeline');
    await window.page.locator('.tab.active', { hasText: 'Timeline' }).waitFor();
    await window.theme('dark');
    await window.screenshot('manifest-tree-dark');
  });
});
