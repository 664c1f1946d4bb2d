import assert from 'node:assert/strict';
import { Project } from '../support/project';
import { openWorkbench, until } from './support/workbench';

describe('in VS Code: the side bar with lanes, epics and a log', () => {
  let project, code, story;
  const on = (board, ...args) => project.ok('--board', board, ...args);

  before(async function () {
    project = new Project().commit();
    project.ok('init', 'kanban', 'Garden');
    project.ok('init', 'worklog');
    for (const title of ['Dig the bed', 'Sow the beans']) on('kanban', 'add', title);
    const add = (...args) => project.cli('worklog', 'add', ...args).stdout.trim();
    const epic = add('Build the shed', '--level', 'epic');
    story = add(
      'Lay the <b>floor</b>',
      '--level',
      'story',
      '--parent',
      epic,
      '--body',
      'Use **treated** boards.',
    );
    add('Cut the joists', '--parent', story);
    code = await openWorkbench(this, project.root);
    await code.showSidebar();
    await code.row('Dig the bed').waitFor();
  });
  after(() => code?.close());

  const cards = () => on('kanban', 'list', '--all').tasks.map(({ title, status }) => `${status}: ${title}`);

  it('groups cards by lane, and shows no id that is not meant for people', async () => {
    await code.row(cards()[0].split(':')[0]).waitFor();
    assert.doesNotMatch((await code.rows().allTextContents()).join('\n'), /[0-9A-Z]{26}|[0-9a-f]{8}-/i);
  });

  it('reorders a card that is dropped on another', async () => {
    const before = cards();
    await code.row('Sow the beans').dragTo(code.row('Dig the bed'));
    await until(() => assert.deepEqual(cards(), before.toReversed()));
  });

  it('opens a readable page for an item of a log, which follows the item', async () => {
    await code.row(/^Lay the/).click();
    const page = code.webview();
    await page.getByRole('heading', { name: 'Lay the <b>floor</b>' }).waitFor();
    await page.locator('strong', { hasText: 'treated' }).waitFor();
    on('worklog', 'claim', story, '--as', 'agent');
    await page.getByText('claimed by agent').waitFor();
    await page.getByRole('cell', { name: 'agent' }).last().waitFor();
  });

  it('nests items under their epics, and names the epic of one that stands apart', async () => {
    await code
      .row(/^Lay the/)
      .filter({ hasText: 'in Build the shed' })
      .waitFor();
    await code.command('Plainboard: Group Tasks By');
    await code.pick('Hierarchy');
    const levels = () =>
      Promise.all(
        [/^Build the/, /^Lay the/, /^Cut the/].map((title) => code.row(title).getAttribute('aria-level')),
      );
    await until(async () => assert.deepEqual(await levels(), ['2', '3', '4']));
  });

  it('shows what an erasure takes and asks first', async () => {
    // The card has moved a moment before the write lets go of its lock, which a snapshot would hold.
    await code.onTask('Dig the bed', 'Remove Task', () => code.notification('is trashed').isVisible());
    assert.equal(on('kanban', 'list', '--archived').count, 1);
    const before = project.snapshot();
    for (const answer of ['Cancel', 'Empty Trash']) {
      assert.deepEqual(project.snapshot(), before);
      await code.command('Plainboard: Empty Trash');
      await code.dialog.filter({ hasText: 'Dig the bed' }).getByRole('button', { name: answer }).click();
    }
    await until(() => assert.equal(on('kanban', 'list', '--archived').count, 0));
  });
});
