import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { until } from '../vscode/support/until';
import { PNG, TestBoard } from './support/boards';
import { seriousViolations } from './support/browser';
import { becomes, scenes } from './support/scene';

describe('a board with lanes of its own', () => {
  const open = scenes();
  let board, ids, lane;
  const titles = async (from = board) => (await from.tasks()).map(({ title }) => title);
  const lanes = () => board.statuses.map(({ name }) => name);

  beforeEach(async () => {
    board = await TestBoard.create('kanban');
    lane = board.status('ready');
    ids = [await board.addReady('Sand'), await board.addReady('Prime'), await board.addReady('Paint')];
  });

  it('reorders cards by drag and by key', async function () {
    const { page, card, carry, press, announced } = await open(this, board.project);
    await carry(ids[2], card(ids[0]), 0.2);
    await page.mouse.up();
    await announced('Done: Move "Paint"');
    assert.deepEqual(await titles(), ['Paint', 'Sand', 'Prime']);
    await press('Alt+ArrowDown');
    await becomes(titles, ['Sand', 'Paint', 'Prime']);
    await press('ControlOrMeta+z', 'ControlOrMeta+z');
    await becomes(titles, ['Sand', 'Prime', 'Paint']);
  });

  it('adds, renames, styles, reorders, trashes and restores lanes', async function () {
    const { page, button, box, press, choose, point, tab, column, shows } = await open(this, board.project, {
      viewport: { width: 1800, height: 800 },
    });
    const original = lanes();
    const menu = async (name, ...entries) => {
      await column(name).locator('header').click({ button: 'right' });
      for (const entry of entries) await choose(entry);
    };
    await button('Add lane').click();
    await box('Title of the new lane').fill('Dry');
    await press('Enter');
    await menu('Dry', 'Rename');
    await box('Title of the lane').fill('Drying');
    await press('Enter');
    await menu('Drying', 'Icon', 'Flame');
    await menu('Drying', 'Colour', 'Green');
    await menu('Drying', 'Wider');
    await column('Drying').locator('.codicon-flame').waitFor();
    const stored = () => (({ icon, iconColor, width }) => [icon, iconColor, width])(board.statuses.at(-1));
    await becomes(stored, ['flame', 'fern', 2]);

    await column('Drying').locator('h2').hover();
    await page.mouse.down();
    await point(column(original[0]).locator('header > .codicon'));
    await page.mouse.up();
    await becomes(lanes, ['Drying', ...original]);
    await menu('Drying', 'Collapse');
    await becomes(() => board.statuses[0].collapsed, true);

    await menu(lane, 'Move Lane to Trash');
    await becomes(titles, []);
    await tab('Trash');
    await button(`Restore the lane "${lane}"`).click();
    await tab('Board');
    await shows(ids[0], lane);
    assert.deepEqual(lanes(), ['Drying', ...original]);
  });

  it('trashes a card, restores it, and erases only after asking', async function () {
    const { host, card, press, tab, button, page } = await open(this, board.project);
    await card(ids[0]).focus();
    await press('Delete');
    await card(ids[0]).waitFor({ state: 'detached' });
    await press('ControlOrMeta+z');
    await becomes(titles, ['Sand', 'Prime', 'Paint']);

    for (const id of ids.slice(0, 2)) await board.run('remove', { id });
    await tab('Trash');
    await button('Restore "Prime"').click();
    await becomes(async () => (await titles()).sort(), ['Paint', 'Prime']);
    host.confirms = false;
    await button('Empty Trash…').click();
    await until(() => assert.match(host.effects.join(), /erases 1 item/));
    assert.equal((await board.show(ids[0])).shelf, 'trashed');
    host.confirms = true;
    await button('Empty Trash…').click();
    await page.getByText('The trash is empty').waitFor();
  });

  it('copies and cuts cards between boards, and undoes it', async function () {
    const other = await TestBoard.create('kanban', board.project, 'Other');
    const source = await open(this, board.project, { board: board.path });
    const target = await open(this, board.project, { board: other.path });
    const carry = async (id, keys) => {
      await source.card(id).press(keys);
      await source.toast(keys.endsWith('x') ? 'Cut' : 'Copied').waitFor();
      await target.button(`Add card to ${lane}`).press('ControlOrMeta+v');
    };
    await carry(ids[0], 'ControlOrMeta+c');
    await becomes(() => titles(other), ['Sand']);
    await carry(ids[1], 'ControlOrMeta+x');
    await becomes(() => titles(other), ['Sand', 'Prime']);
    await becomes(titles, ['Sand', 'Paint']);
    await target.press('ControlOrMeta+z', 'ControlOrMeta+z');
    await becomes(() => titles(other), []);
    assert.deepEqual(await titles(), ['Sand', 'Prime', 'Paint']);
  });

  it('copies and cuts a lane with its cards between boards, and undoes it', async function () {
    const other = await TestBoard.create('kanban', board.project, 'Other');
    await board.run('setLane', { lane, fields: { title: 'Shed' } });
    const source = await open(this, board.project, { board: board.path });
    const target = await open(this, board.project, { board: other.path });
    const state = async () => [
      lanes(),
      await titles(),
      other.statuses.map(({ name }) => name),
      await titles(other),
    ];
    const before = await state();
    for (const how of ['Copy', 'Cut']) {
      await source.column('Shed').locator('header').click({ button: 'right' });
      await source.choose(`${how} Lane`);
      await source.toast(how === 'Cut' ? 'Cut the lane' : 'Copied the lane').waitFor();
      await target.column(lane).locator('header').click({ button: 'right' });
      await target.choose('Paste Lane');
      const left = how === 'Cut' ? [before[0].slice(1), []] : before.slice(0, 2);
      await becomes(state, [...left, before[2].toSpliced(1, 0, 'Shed'), before[1]]);
      await target.button(/^Undo: Paste 1 lane/).click();
      await target.announced('Undone');
      assert.deepEqual(await state(), before);
    }
  });

  it('attaches pasted and dropped files with previews, and holds a thread of comments', async function () {
    const { page, card, box, press, button, announced } = await open(this, board.project);
    await card(ids[0]).click();
    const give = (type, name) =>
      page.locator('.editor').evaluate(
        (editor, [type, name, base64]) => {
          const data = new DataTransfer();
          data.items.add(new File([Uint8Array.from(atob(base64), (mark) => mark.charCodeAt(0))], name));
          editor.dispatchEvent(
            type === 'paste'
              ? new ClipboardEvent(type, { clipboardData: data, bubbles: true })
              : new DragEvent(type, { dataTransfer: data }),
          );
        },
        [type, name, PNG],
      );
    await give('paste', 'grain.png');
    await page.locator(`.attachments img[src="data:image/png;base64,${PNG}"]`).waitFor();
    await give('drop', 'notes.bin');
    await card(ids[0]).getByLabel('2 attachments').waitFor();
    await button(/^Undo/).click();
    await card(ids[0]).getByLabel('1 attachment', { exact: true }).waitFor();
    await button(/^Redo/).click();
    await card(ids[0]).getByLabel('2 attachments').waitFor();

    await box('New comment').fill('Use **fine** paper.');
    await press('ControlOrMeta+Enter');
    await page.locator('.comment strong', { hasText: 'fine' }).waitFor();
    await button('Reply').click();
    await box('Reply').fill('Will do.');
    await press('ControlOrMeta+Enter');
    await announced('Done: Reply');
    await card(ids[0]).getByLabel('2 comments').waitFor();
    assert.deepEqual(await seriousViolations(page), []);
  });

  it('follows a link from one card to another', async function () {
    await board.run('set', {
      id: ids[0],
      fields: { body: `See [the primer](lanework://demo/${ids[1].slice(0, 8)}).` },
    });
    const { page, host, card, box } = await open(this, board.project);
    await card(ids[0]).click();
    await page.getByRole('link', { name: 'the primer' }).click();
    await becomes(() => box('Title').inputValue(), 'Prime');
    assert.deepEqual(host.effects, []);
  });

  describe('that will not load', () => {
    const BROKEN = '---\ntitle: [unclosed\n---\n';
    const breakCard = async (id) => {
      const { path } = await board.show(id);
      const sound = readFileSync(path, 'utf8');
      return [() => writeFileSync(path, BROKEN), () => writeFileSync(path, sound), path];
    };

    it('lists its defects by class, and opens once they are repaired or skipped', async function () {
      const [spoil, mend, path] = await breakCard(ids[1]);
      const root = join(board.path, 'index.md');
      spoil();
      const { page, host, button, card, toast } = await open(this, board.project);
      await page.getByText(`${dirname(path).slice(board.path.length + 1)}/index.md`).waitFor();
      assert.deepEqual(await seriousViolations(page), []);
      await button('Re-check').click();
      await toast('still does not load').waitFor();
      await button('Cancel').click();
      await until(() => assert.deepEqual(host.effects, [['close']]));

      writeFileSync(root, readFileSync(root, 'utf8').replace('schema: 1\n', ''));
      await becomes(() => page.locator('.defects').count(), 2);
      await page.locator('.defects', { hasText: ids[1] }).getByRole('combobox').selectOption('skip');
      await button('Repair and Open').click();
      await card(ids[0]).waitFor();
      await page.getByText('which you skipped').waitFor();
      assert.match(readFileSync(root, 'utf8'), /^schema: 1$/m);
      assert.equal(readFileSync(path, 'utf8'), BROKEN);
      mend();
      await card(ids[1]).waitFor();
    });

    it('keeps its last good state when a file breaks while it is open', async function () {
      const [spoil, mend] = await breakCard(ids[1]);
      const { page, idsIn } = await open(this, board.project);
      const banner = page.getByText('Showing the board as it last loaded');
      spoil();
      await banner.waitFor();
      assert.deepEqual(await idsIn(lane), ids);
      await (await open(this, board.project)).button('Re-check').waitFor();
      mend();
      await banner.waitFor({ state: 'detached' });
    });
  });
});
