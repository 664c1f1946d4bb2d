import assert from 'node:assert/strict';
import { tree } from '../support/dottasks';
import { Project } from '../support/project';
import { until } from '../vscode/support/until';
import { PNG } from './support/boards';
import { scenes } from './support/scene';
import { showcase } from './support/showcase';

const AGENT = { as: 'robo' };

describe('the card editor', () => {
  const open = scenes();

  it('edits fields, labels and dependencies with fitting controls', async function () {
    const project = await showcase();
    const { page, card, button, choose, box, press, announced } = await open(this, project);
    await card('k2n6j').click();
    await button('Priority: p1').click();
    await choose('p0');
    await button('Add a label').click();
    await page.keyboard.type('push');
    await press('Enter');
    await box('Done when').fill('A phone buzzes.');
    await press('Enter');
    await button('Add a dependency').click();
    await page.keyboard.type('tide turns');
    await page.getByText('That would close a cycle').waitFor();
    await page.getByRole('combobox').fill('feet');
    await press('Enter');
    await announced('Done: Add a dependency');
    const task = await project.run('show', { id: 'k2n6j' });
    assert.deepEqual(
      [task.priority, task.labels, task['done-when'], task.depends_on],
      ['p0', ['app', 'push'], 'A phone buzzes.', ['k9e7t']],
    );
  });

  it('ticks the box that was clicked, and changes no other byte of the body', async function () {
    const body = '# Sand\n\n```\n- [ ] code\n```\n\n- [ ] coarse  \n  - [ ] edges\n> 1. [X] fine\n';
    const [[name, text]] = Object.entries(tree({ sand: { body } }));
    const project = new Project({ [name]: text.replaceAll('\n', '\r\n') });
    const { page, card } = await open(this, project);
    await card('sand').click();
    await page.getByRole('checkbox', { name: 'edges' }).click();
    await page.getByRole('checkbox', { name: 'fine' }).click();
    const expected = body.replace('[ ] edges', '[x] edges').replace('[X]', '[ ]').replaceAll('\n', '\r\n');
    await until(() => assert.equal(project.read(name).slice(-expected.length), expected));
  });

  it('keeps typed text through updates, closing and a reload, and lets the person choose in a clash', async function () {
    const project = new Project(tree({ sand: { body: '# Sand\n\nCoarse.\n' }, oil: {} }));
    const { page, card, button, box, press } = await open(this, project);
    const body = async () => (await project.run('show', { id: 'sand' })).body.trim();
    await card('sand').click();
    await button('Edit the description').click();
    await box('Description').fill('Coarse, then fine.');
    await card('oil').click();
    await card('sand').click();
    await page.reload();
    assert.equal(await box('Description').inputValue(), 'Coarse, then fine.');

    await project.run('set', { id: 'sand', fields: { body: 'With the grain.' } }, AGENT);
    await page.getByRole('alert').getByText('With the grain.').waitFor();
    await box('Description').press('ControlOrMeta+Enter');
    assert.equal(await body(), 'With the grain.');
    await button('Take Theirs').click();
    await page.locator('.prose', { hasText: 'With the grain.' }).waitFor();

    await box('Title').fill('Sand it well');
    await project.run('remove', { id: 'sand' }, AGENT);
    await page.getByText('no longer on the board').waitFor();
    await press('Enter');
    await page.locator('.toast.warning').waitFor();
    assert.equal(await box('Title').inputValue(), 'Sand it well');
  });

  it('keeps HTML and command links as text, and loads no image from outside the board', async function () {
    const title = '<img src=x onerror="document.title=1"> [a](command:x)';
    const lines = [
      '<script>document.title = 1</script> <b onclick="x">bold</b>',
      '[run](command:workbench.action.quit) <vscode://x/y> [js](javascript:alert(1)) [file](file:///x)',
      '![far](https://example.test/a.png) ![data](data:image/png;base64,AAAA) ![near](a.png) ![out](../../b.png)',
    ];
    const pixel = Buffer.from(PNG, 'base64');
    const body = `# ${title}\n\n${lines.join('\n\n')}\n`;
    const project = new Project({ ...tree({ sand: { body } }), '.tasks/build/a.png': pixel, 'b.png': pixel });
    const { page, host, card } = await open(this, project);
    const prose = page.locator('.prose');
    assert.equal(await card('sand').locator('.card-title').innerText(), title);
    await card('sand').click();
    await prose.locator('img[alt=near][src^="data:image/png"]').waitFor();
    await prose.locator('img[alt=out].unavailable:not([src])').waitFor();
    assert.deepEqual((await prose.locator('p').allInnerTexts()).slice(0, 2), lines.slice(0, 2));
    assert.deepEqual(await prose.locator('a').allInnerTexts(), ['far']);
    assert.equal(await page.locator('img').count(), 2);
    await prose.locator('a').click();
    await until(() => assert.deepEqual(host.effects, [['openWeb', 'https://example.test/a.png']]));
    assert.equal(await page.title(), 'Plainboard');
  });

  it("shows a task's brief and history, as the editor of that one task", async function () {
    const project = (await showcase()).write({
      '.claude/tasks/k6t4w.md': '# k6t4w\n\n## Goal\n\nNobody is cut off.\n',
    });
    const { page, host, button } = await open(this, project, { subject: { card: 'k6t4w' } });
    await page.locator('section', { hasText: 'Brief' }).getByText('Nobody is cut off.').waitFor();
    await page.locator('.history', { hasText: 'claude' }).waitFor();
    await button('Open as Text').click();
    await until(() =>
      assert.deepEqual(host.effects, [['openText', { board: host.boardAt().path, key: 'k6t4w' }]]),
    );
  });
});
