import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG, TestBoard } from '../../board/support/boards';
import { driver } from '../../board/support/driver';
import { Project, temporaryFolder } from '../../support/project';
import { openWorkbench, until } from '../support/workbench';

const SHIFT = 8;

describe('the board in VS Code, in a folder with an awkward name', () => {
  let code, project, board, id, frame, page;
  const attachments = async () => (await board.show(id)).attachments ?? [];
  const previews = (count) =>
    until(async () => {
      const widths = await frame
        .locator('.preview img')
        .evaluateAll((all) => all.map((each) => each.naturalWidth));
      assert.deepEqual(widths, Array(count).fill(1));
    });
  const open = async (test, settings) => {
    code = await openWorkbench(test, project.root, settings);
    await code.command('Plainboard: Open Board');
    frame = code.webview();
    page = driver(frame, code.page);
    await page.card(id).click();
    await frame.locator('.fields').waitFor();
  };

  before(async () => {
    project = new Project({}, join(temporaryFolder(), 'C# at 100%25 (new)'));
    project.write({ 'grain #2 50%.png': Buffer.from(PNG, 'base64'), 'notes.txt': 'Fine paper.' });
    board = await TestBoard.create('kanban', project, 'Wood #1');
    id = await board.addReady('Sand the door');
  });

  describe('when trusted', () => {
    before(function () {
      return open(this);
    });
    after(() => code?.close());

    /** As the system hands the browser a file, with Shift held so that VS Code leaves it to the page. */
    async function drop(name, target) {
      const devTools = await code.page.context().newCDPSession(code.page);
      const { x, y, width } = await target.boundingBox();
      const data = { items: [], files: [project.path(name)], dragOperationsMask: 1 };
      const send = (type) =>
        devTools.send('Input.dispatchDragEvent', {
          type,
          x: x + width / 2,
          y: y + 20,
          data,
          modifiers: SHIFT,
        });
      await send('dragEnter');
      await until(async () => {
        await send('dragOver');
        assert.match(await target.getAttribute('class'), /aimed/);
      });
      await send('drop');
      await page.announced(`Done: Attach ${name}`);
    }

    it('attaches a file that is dropped on the editor or on a card', async () => {
      await drop('grain #2 50%.png', frame.locator('.editor'));
      await previews(1);
      await drop('notes.txt', page.card(id));
      const notes = (await attachments()).find(({ name }) => name === 'notes.txt');
      assert.equal(readFileSync(notes.file, 'utf8'), 'Fine paper.');
    });

    it('attaches a picture from the clipboard, and puts an id that the command line takes on it', async () => {
      await code.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
      await code.page.evaluate(async (base64) => {
        const bytes = Uint8Array.from(atob(base64), (mark) => mark.charCodeAt(0));
        await navigator.clipboard.write([
          new ClipboardItem({ 'image/png': new Blob([bytes], { type: 'image/png' }) }),
        ]);
      }, PNG);
      await page.card(id).click();
      await page.press('ControlOrMeta+v');
      await previews(2);

      await page.press('i');
      await page.toast('Copied').waitFor();
      const copied = await code.page.evaluate(() => navigator.clipboard.readText());
      assert.equal(copied, await page.card(id).locator('.id').innerText());
      assert.deepEqual([copied.length, project.ok('show', copied).id], [8, id]);
    });

    it("undoes a format's own action, and exports the board", async () => {
      await page.button('More actions').click();
      await page.choose('Rename Board');
      await code.answer('Rename Board', 'Timber');
      await frame.getByRole('heading', { name: 'Timber' }).waitFor();
      await page.button(/^Undo: Rename Board/).click();
      await frame.getByRole('heading', { name: 'Wood #1' }).waitFor();

      await page.button('More actions').click();
      await page.choose('Export as HTML');
      await code.chooseFile('Export the board', project.path('wood.html'));
      await code.notification('Exported 1 task').waitFor();
      assert.ok(project.read('wood.html').includes(PNG));
    });
  });

  it('shows everything and offers no change in Restricted Mode', async function () {
    const before = project.snapshot();
    await open(this, {
      'security.workspace.trust.enabled': true,
      'security.workspace.trust.startupPrompt': 'never',
    });
    try {
      await frame.getByText('Read-only. In Restricted Mode').waitFor();
      await page.card(id).dragTo(page.column(board.status('active')));
      await page.card(id).focus();
      await page.press('c', 'Delete', 'Alt+ArrowRight', 'Shift+F10');
      await frame.getByRole('menu').waitFor();
      assert.deepEqual(await frame.locator('.menu-label').allInnerTexts(), [
        ...['Open', 'Open in a Tab', 'Open as Text', 'Show in Graph', 'Copy Id'],
      ]);
      assert.equal(await page.box('Title').isEditable(), false);
      assert.deepEqual(project.snapshot(), before);
    } finally {
      await code.close();
    }
  });
});
