import assert from 'node:assert/strict';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { tree } from '../support/dottasks';
import { Project } from '../support/project';
import { everyFormat, FORMATS, PNG, TestBoard } from './support/boards';
import { seriousViolations } from './support/browser';
import { driver } from './support/driver';
import { becomes, sharedBrowser } from './support/scene';
import { showcase } from './support/showcase';

describe('plainboard export', () => {
  it('writes one page that shows the board, its cards, graph and flow, and fetches nothing', async function () {
    const project = await showcase();
    const title = '</script><!-- <script>document.title=1</script>';
    await project.run('set', { id: 'k9e7t', fields: { title } });
    const before = project.snapshot();
    assert.equal(project.ok('export').count, 16);
    const { 'board.html': html, ...others } = project.snapshot();
    assert.deepEqual(others, before);
    assert.ok(!html.includes(project.root));

    const page = await (await sharedBrowser(this)).newPage();
    const seen = [];
    page.on('request', (request) => request.url().startsWith('data:') || seen.push(request.url()));
    page.on('pageerror', (error) => seen.push(error));
    page.on('console', (message) => seen.push(message.text()));
    const address = pathToFileURL(project.path('board.html')).href;
    await page.goto(address);
    const { card, column, tab, idsIn, button } = driver(page);
    assert.equal(await card('k9e7t').locator('.card-title').innerText(), title);
    await card('k2n6j').dragTo(column('done'));
    assert.ok((await idsIn('todo')).includes('k2n6j'));
    assert.equal(await button(/Add card/).count(), 0);
    await card('k6t4w').click();
    assert.equal(await page.getByRole('checkbox', { name: /Merge spans/ }).isDisabled(), true);
    await tab('Graph');
    await page.locator('.node.critical').first().waitFor();
    await tab('Flow');
    await page.getByText('25 in 12 weeks').waitFor();
    assert.deepEqual(seen, [address]);
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      assert.deepEqual(await seriousViolations(page), []);
    }
    await page.close();
  });

  it("holds a card's pictures and attachments, but no file from outside the board", async function () {
    const pixel = Buffer.from(PNG, 'base64');
    const project = new Project({
      'a #1.png': pixel,
      'notes.txt': 'Fine paper.',
      'private.png': 'Not for sharing',
    });
    const board = await TestBoard.create('kanban', project, 'C# 50%');
    const id = await board.add('Sand');
    const { attachment } = await board.run('attach', { id, file: 'a #1.png' });
    await board.run('attach', { id, file: 'notes.txt' });
    writeFileSync(project.path('film.mp4'), Buffer.alloc(11 * 2 ** 20));
    await board.run('attach', { id, file: 'film.mp4' });
    symlinkSync(project.path('private.png'), join(dirname((await board.show(id)).path), 'linked.png'));
    const body = `![grain](${attachment.link}) ![up](../../../private.png) ![link](linked.png)`;
    await board.run('set', { id, fields: { body } });
    assert.match(project.ok('export').notes.join(), /Left out 1 file/);
    assert.ok(!project.read('board.html').includes(btoa('Not for sharing')));
    assert.ok(!project.read('board.html').includes(project.root));

    const page = await (await sharedBrowser(this)).newPage();
    await page.goto(pathToFileURL(project.path('board.html')).href);
    await driver(page).card(id).click();
    const widths = () =>
      page.locator('.editor img').evaluateAll((all) => all.map((each) => each.naturalWidth));
    await becomes(widths, [1, 0, 0, 1]);
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByTitle('notes.txt').click(),
    ]);
    assert.equal(download.suggestedFilename(), 'notes.txt');
    assert.equal(readFileSync(await download.path(), 'utf8'), 'Fine paper.');
    await page.close();
  });

  it('replaces an earlier export, but no other file unless forced', () => {
    const project = new Project({ ...tree({ sand: {} }), 'index.html': '<p>Mine</p>' });
    assert.equal(project.ok('export', '--out', 'site/a.html', '--dry-run').dry_run, true);
    assert.ok(!project.exists('site'));
    project.ok('export', '--out', 'site/a.html');
    project.write(tree({ oil: {} }));
    project.ok('export', '--out', 'site/a.html');
    assert.match(project.read('site/a.html'), /Title of oil/);
    assert.match(project.refused(4, 'export', '--out', 'index.html').message, /--force/);
    project.refused(4, 'export', '--out', 'site');
    project.ok('export', '--out', 'index.html', '--force');
    assert.match(project.read('index.html'), /Title of sand/);
  });

  it('works on every format, and leaves out the trash and the paths of this machine', async () => {
    const { project, boards } = await everyFormat();
    await boards.kanban.run('remove', { id: await boards.kanban.add('Thrown away') });
    for (const format of FORMATS) {
      await boards[format].add(`A ${format} task`);
      project.ok('--board', format, 'export');
      const html = project.read('board.html');
      assert.deepEqual(
        [`A ${format} task`, 'Thrown away', project.root].map((text) => html.includes(text)),
        [true, false, false],
      );
    }
  });
});
