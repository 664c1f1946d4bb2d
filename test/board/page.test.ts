import assert from 'node:assert/strict';
import { tree } from '../support/dottasks';
import { Project } from '../support/project';
import { until } from '../vscode/support/until';
import { becomes, scenes } from './support/scene';
import { showcase } from './support/showcase';

const field = async (project, id, name) => (await project.run('show', { id }))[name];

/** A manifest of `count` ready tasks, T1 onwards, in fifty areas. */
function largeBoard(count) {
  const block = (number) =>
    `## T${number} [todo] Task ${number}${' with a longer title'.repeat(number % 3)}\neffort: S\narea: a${number % 50}\ndo: x\ndone-when: y\n`;
  const blocks = Array.from({ length: count }, (_, index) => block(index + 1));
  return new Project({ '.claude/TASKS.md': ['# Tasks: large\n', ...blocks].join('\n') });
}

describe('the board page', () => {
  const open = scenes();

  it('shows what matters on each card, and filters as the person types', async function () {
    const project = await showcase();
    await project.run('note', { id: 'k6t4w', text: 'See rule:margin' });
    const { page, card, idsIn, column, box } = await open(this, project);
    assert.match(
      await card('k6t4w').innerText(),
      /Serve safe walking windows[^]*k6t4w[^]*p0[^]*api[^]*2\/4[^]*claude[^]*2\d min left/,
    );
    assert.match(await card('k7b8n').innerText(), /Blocked by k6t4w, k2n6j/);
    assert.match(await card('k9g5s').innerText(), /Waiting: an API key/);

    await page.keyboard.press('/');
    await page.keyboard.type('label:app -state:blocked');
    await becomes(() => idsIn('todo'), ['k2n6j']);
    assert.equal(await column('todo').locator('.count').innerText(), '1 of 5');
    // This is only in a body, and is no key although it has a colon.
    await box('Filter cards').fill('rule:margin');
    await becomes(
      () => page.locator('.card').evaluateAll((cards) => cards.map(({ dataset }) => dataset.taskId)),
      ['k6t4w'],
    );
  });

  it('says during a drag why a column is closed, and writes nothing on a drop there or on Escape', async function () {
    const project = await showcase();
    const { page, column, carry, toast, announced, idsIn } = await open(this, project);
    const before = project.snapshot();
    await carry('k7b8n', column('doing'));
    await column('doing').getByText('k7b8n is blocked by k6t4w, k2n6j').waitFor();
    assert.equal(await page.locator('.refusal').count(), 1);
    await page.mouse.up();
    await toast('blocked by').waitFor();

    await carry('k2n6j', column('done'));
    await page.keyboard.press('Escape');
    await page.mouse.up();
    await announced('Move cancelled');
    assert.ok((await idsIn('todo')).includes('k2n6j'));
    assert.deepEqual(project.snapshot(), before);
  });

  it('drags several cards as one gesture, which one undo takes back', async function () {
    const project = await showcase();
    const { card, column, press, announced, shows } = await open(this, project);
    const statuses = () =>
      Promise.all(['k5m1a', 'k8z4r', 'k6w2b', 'k9e7t'].map((id) => field(project, id, 'status')));
    await card('k5m1a').click({ modifiers: ['ControlOrMeta'] });
    await card('k8z4r').click({ modifiers: ['Shift'] });
    await card('k6w2b').dragTo(column('todo'));
    await announced('Done: Move 3 cards to todo');
    assert.deepEqual(await statuses(), ['todo', 'todo', 'todo', 'backlog']);
    await press('ControlOrMeta+z');
    await announced('Undone');
    await shows('k5m1a', 'backlog');
    assert.deepEqual(await statuses(), Array(4).fill('backlog'));

    await card('k9e7t').dragTo(column('doing'));
    await becomes(() => field(project, 'k9e7t', 'claimed_by'), 'tester');
  });

  it('reorders a manifest within a column, but leaves a block in place when only its status changes', async function () {
    const project = await showcase();
    const { page, card, column, carry, announced, idsIn } = await open(this, project);
    const before = project.read('.claude/TASKS.md');
    await card('k9e7t').dragTo(column('todo'));
    await announced('Done: Move "Show heights in feet"');
    assert.equal(project.read('.claude/TASKS.md'), before);
    await carry('k8z4r', card('k5m1a'), 0.2);
    await page.mouse.up();
    await announced('Done: Move "Release the public beta"');
    await becomes(() => idsIn('backlog'), ['k8z4r', 'k5m1a', 'k6w2b']);
    assert.match(project.read('.claude/TASKS.md'), /## k8z4r[^]*## k5m1a/);
  });

  it('groups by swimlane, and changes the field when a card crosses one or is added in one', async function () {
    const project = await showcase();
    const { page, button, choose, card, column, idsIn, press, box } = await open(this, project);
    await button(/^Swimlanes/).click();
    await choose('Area');
    await becomes(() => idsIn('todo', 'api'), ['k7b8n', 'k8f3q']);
    assert.ok((await idsIn('todo', 'app')).includes('k7b8n'));
    await card('k5m1a').dragTo(column('backlog', 'api'));
    await becomes(() => field(project, 'k5m1a', 'labels'), ['api']);

    await button('Add card to backlog, api').click();
    await box('Title of a new card in backlog').fill('Limit the rate');
    await press('Enter');
    await column('backlog', 'api').getByText('Limit the rate').waitFor();
    const [added] = (await project.run('search', { text: 'Limit the rate' })).tasks;
    assert.deepEqual([added.status, added.labels], ['backlog', ['api']]);

    const width = async () => Math.round((await column('todo', 'api').boundingBox()).width);
    const { x, y } = await page.locator('[data-column=todo] .sash').boundingBox();
    const wider = (await width()) + 60;
    await page.mouse.move(x + 2, y + 10);
    await page.mouse.down();
    await page.mouse.move(x + 62, y + 10);
    await page.mouse.up();
    await button('Collapse done').click();
    await button('Expand done').waitFor();
    await page.reload();
    assert.ok(Math.abs((await width()) - wider) <= 2);
    await button('Swimlanes: Area').waitFor();
    await button('Expand done').waitFor();
  });

  it('is worked by keyboard alone, and says what happens', async function () {
    const project = new Project(tree({ hang: {}, oil: {}, sand: {} }));
    const { page, press, announced, shows, box } = await open(this, project);
    const focused = () => page.evaluate(() => document.activeElement.dataset.taskId);
    await press('ArrowDown', 'ArrowDown');
    await becomes(focused, 'oil');
    await press('Space');
    await announced('Picked up "Title of oil"');
    await page.locator('.refusal').waitFor();
    await press('ArrowRight', 'ArrowRight');
    await announced('DONE, not allowed');
    await press('ArrowLeft', 'Space');
    await announced('Done: Move "Title of oil" to IN_PROGRESS');
    await becomes(focused, 'oil');

    await press('m', 'End', 'Enter');
    await announced('to DONE');
    await press('ArrowLeft', 'n');
    await box('Title of a new card in IN_PROGRESS').pressSequentially('Fit latch');
    await press('Enter');
    await shows('fit-latch', 'IN_PROGRESS');
    await press('Escape', 'ArrowLeft', 'Home', 'Shift+ArrowDown', 'Delete');
    await announced('Archived 2 cards');
    assert.deepEqual(project.list('.tasks/.archive'), ['hang.md', 'sand.md']);
    assert.equal(await field(project, 'oil', 'status'), 'DONE');
    assert.equal(await field(project, 'fit-latch', 'claimed_by'), 'tester');
  });

  it("draws only the cards in view, and an agent's changes disturb neither scroll, focus nor a drag", async function () {
    const project = largeBoard(1500);
    const { page, card, column, press, carry, button, choose, shows } = await open(this, project);
    const drawn = () => page.locator('[data-task-id]').count();
    const top = async (id) => Math.round((await card(id).boundingBox()).y);
    await press('ArrowDown', 'End', 'PageUp', 'PageUp', 'x');
    assert.ok((await drawn()) < 40);
    const place = await top('T1484');

    for (const id of ['T3', 'T700', 'T1470']) await project.run('claim', { id }, { as: 'robo' });
    await shows('T1470', 'doing');
    assert.equal(await top('T1484'), place);
    assert.equal(await page.locator('.card:focus[aria-selected=true]').getAttribute('data-task-id'), 'T1484');

    await carry('T1484', column('done'));
    await project.run('set', { id: 'T1484', fields: { title: 'Changed in mid-air' } }, { as: 'robo' });
    await card('T1484').getByText('Changed in mid-air').waitFor();
    await page.mouse.up();
    await becomes(() => field(project, 'T1484', 'status'), 'done');

    await button(/^Swimlanes/).click();
    await choose('Area');
    await until(async () => {
      await page.locator('.board').evaluate((board) => (board.scrollTop = board.scrollHeight));
      return card('T1499').isVisible();
    });
    assert.ok((await drawn()) < 60);
  });

  it('warns of a move with no way back before it is made, and asks before it strands a task', async function () {
    const config = 'version: 1\ntransitions: [[PENDING, IN_PROGRESS], [IN_PROGRESS, DONE]]\n';
    const project = new Project({
      '.tasks/config.yml': config,
      ...tree({ dig: {}, pour: { deps: ['dig'] } }),
    });
    const { page, card, press, announced, shows, toast, button } = await open(this, project);
    await card('dig').press('c');
    await button('Claim Anyway').waitFor();
    await card('dig').press('Alt+ArrowRight');
    await page.locator('.caution', { hasText: 'no way back to PENDING' }).waitFor();
    await announced('Cannot be undone');
    assert.equal(await field(project, 'dig', 'status'), 'PENDING');
    await press('Space');
    await announced('Done: Move');
    await shows('dig', 'IN_PROGRESS');

    await press('Delete');
    assert.equal(await toast('waiting').locator('p').innerText(), 'pour would be left waiting for dig.');
    await button('Archive Anyway').click();
    await announced('Archived');
    assert.deepEqual(project.list('.tasks/.archive'), ['dig.md']);
  });

  it('shows the graph, its cycles and what finishing a task frees', async function () {
    const tasks = {
      dig: {},
      pour: { deps: ['dig'] },
      frame: { deps: ['pour'] },
      egg: { deps: ['hen'] },
      hen: { deps: ['egg'] },
    };
    const { page, tab, button } = await open(this, new Project(tree(tasks)));
    const nodes = (kind) =>
      page.locator(`.node${kind}`).evaluateAll((all) => all.map(({ dataset }) => dataset.nodeId));
    const dig = page.locator('[data-node-id=dig]');
    await tab('Graph');
    await becomes(() => nodes('.cycle'), ['egg', 'hen']);
    assert.deepEqual(await nodes('.critical'), ['dig', 'frame', 'pour']);

    const start = await dig.boundingBox();
    await page.mouse.move(20, 700);
    await page.mouse.down();
    await page.mouse.move(60, 680);
    await page.mouse.up();
    await becomes(async () => Math.round((await dig.boundingBox()).x - start.x), 40);
    await button('Zoom in').click();
    await becomes(async () => Math.round((await dig.boundingBox()).width), start.width * 1.25);

    await dig.click();
    await page.getByText('Finishing it unblocks 1 task: Title of pour').waitFor();
    await button('Focus').click();
    await becomes(async () => (await nodes('')).sort(), ['dig', 'frame', 'pour']);
  });

  it('shows a neighbourhood of a large graph, and says so', async function () {
    const chain = Array.from({ length: 130 }, (_, index) => [
      `t${index}`,
      { deps: index ? [`t${index - 1}`] : [] },
    ]);
    const { page, tab } = await open(this, new Project(tree(Object.fromEntries(chain))));
    await tab('Graph');
    await page.getByText('Showing a neighbourhood: 120 of 130 linked tasks').waitFor();
    assert.equal(await page.locator('.node').count(), 120);
  });
});
