import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { everyFormat, FORMATS, layeredTasks } from '../../board/support/boards';
import { seriousViolations } from '../../board/support/browser';
import { driver } from '../../board/support/driver';
import { becomes } from '../../board/support/scene';
import { tree } from '../../support/dottasks';
import { openWorkbench, until } from '../support/workbench';

const AGENT = 'robo';

/** What each format's files say once a task is held, read without Plainboard. */
const SHOWS_CLAIM = {
  manifest: (text) => /^lease: \S*tester\S* \d+$/m.test(text),
  dottasks: (text) => /^status: IN_PROGRESS$[^]*^claimed_by: tester$/m.test(text),
  kanban: (text) => /^claimed: \{by: .*tester/m.test(text),
  worklog: (text) => /"assignee":"tester"/.test(text.trim().split('\n').at(-1)),
};

describe('the board in VS Code', () => {
  let code, project, boards;
  const ids = {};

  /** The one visible page. */
  const page = () => ({ frame: code.webview(), ...driver(code.webview(), code.page) });
  const tabs = () => code.page.locator('.tabs-container .tab');
  const titleButton = (name) => code.page.locator(`.editor-actions a[aria-label^="${name}"]`).click();
  const entry = (name) => code.page.locator('.explorer-folders-view .monaco-list-row', { hasText: name });
  const closeAll = async () => {
    await code.command('View: Close All Editors');
    await tabs().first().waitFor({ state: 'detached' });
  };
  async function openBoard(format) {
    await code.command('Plainboard: Open Board');
    await code.pick(boards[format].path.slice(project.root.length + 1));
    await page().card(ids[format]).waitFor();
    return page();
  }

  before(async function () {
    ({ project, boards } = await everyFormat());
    for (const format of FORMATS) ids[format] = await boards[format].addReady('Sand the door');
    project.write({ 'notes/TASKS.md': '# Shopping\n\n- eggs\n' });
    code = await openWorkbench(this, project.root);
  });
  after(() => code?.close());
  beforeEach(closeAll);

  for (const format of FORMATS) {
    it(`moves a ${format} card by drag and by keyboard, and undoes both`, async () => {
      const [board, id] = [boards[format], ids[format]];
      const [ready, active] = ['ready', 'active'].map(board.status);
      const before = project.snapshot();
      const { frame, card, column, press, announced, shows } = await openBoard(format);
      assert.deepEqual(project.snapshot(), before);
      const expect = async (said, status) => {
        await announced(said);
        await shows(id, status);
        const task = await board.show(id);
        assert.deepEqual(
          [task.status, SHOWS_CLAIM[format](readFileSync(task.path, 'utf8'))],
          [status, status === active],
        );
      };

      await card(id).dragTo(column(active));
      await expect('Done: Move', active);
      await press('ControlOrMeta+z');
      await expect('Undone', ready);
      await press('Space', 'ArrowRight', 'Space');
      await expect('Done: Move', active);
      await press('ControlOrMeta+z');
      await expect('Undone', ready);
      await press('ControlOrMeta+Shift+z');
      await expect('Redone', active);

      assert.equal(await code.page.locator('.tab.dirty').count(), 0);
      await press('Enter');
      await frame.locator('.fields').waitFor();
      assert.deepEqual(await seriousViolations(frame), []);
    });
  }

  it('keeps typed text, cursor and focus while an agent changes another task and then this one', async () => {
    const [board, id] = [boards.dottasks, ids.dottasks];
    const { frame, card, box, button, press } = await openBoard('dottasks');
    const caret = () =>
      box('Title').evaluate((area) => [area.value, area.selectionStart, area.matches(':focus')]);
    await card(id).click();
    await box('Title').click();
    await press('End');
    await code.page.keyboard.type(' smoth');
    await press('ArrowLeft', 'ArrowLeft');
    const typed = ['Sand the door smoth', 17, true];

    await card(await board.add('Oil the hinge')).waitFor();
    assert.deepEqual(await caret(), typed);
    await board.run('set', { id, fields: { body: 'With the grain.' } }, AGENT);
    await frame.getByText('With the grain.').waitFor();
    assert.deepEqual(await caret(), typed);
    assert.equal(await frame.locator('.clash').count(), 0);
    await board.run('set', { id, fields: { title: 'Plane the door' } }, AGENT);
    await frame.locator('.clash', { hasText: 'Plane the door' }).waitFor();
    assert.deepEqual(await caret(), typed);

    // Undo within a text box is the box's own.
    await press('x', 'ControlOrMeta+z', 'o');
    await button('Keep Mine').click();
    await until(async () => {
      const { title, body } = await board.show(id);
      assert.deepEqual([title, body.trim()], ['Sand the door smooth', 'With the grain.']);
    });
  });

  it('takes keys as soon as it opens, and opens a card in a tab of its own', async () => {
    const { frame, press } = await openBoard('worklog');
    await press('ArrowDown', 'Shift+F10');
    await frame.getByRole('menu').waitFor();
    await press('ArrowDown', 'Enter');
    await code.page.locator('.tab.active', { hasText: 'Sand the door' }).waitFor();
    await page().frame.locator('.sole .fields').waitFor();
  });

  it('opens TASKS.md as text, and switches with one click either way', async () => {
    await code.command('View: Show Explorer');
    if (!(await entry('TASKS.md').isVisible())) await entry('.claude').click();
    await entry('TASKS.md').click();
    await code.expectText(/Sand the door/);
    await titleButton('Open Board');
    await page().card(ids.manifest).waitFor();
    await titleButton('Open as Text');
    await code.page.locator('.editor-group-container.active .view-lines').waitFor();
  });

  it('is restored on reload, and heals a board only when a person opens it', async () => {
    const stray = join(dirname((await boards.kanban.show(ids.kanban)).path), 'sketch.txt');
    await (await openBoard('kanban')).box('Filter cards').fill('sand');
    writeFileSync(stray, 'A loose file, which belongs among the attachments.');
    await Promise.all([code.page.waitForEvent('load'), code.command('Developer: Reload Window')]);
    const { frame, card, box, announced, tab } = page();
    await card(ids.kanban).waitFor();
    assert.equal(await box('Filter cards').inputValue(), 'sand');
    // The server answers in turn, so any heal would have run before the trash is listed.
    await tab('Trash');
    await frame.getByText('The trash is empty').waitFor();
    await tab('Board');
    assert.equal(existsSync(stray), true);

    await openBoard('kanban');
    await announced('sketch.txt');
    assert.equal(existsSync(stray), false);
  });

  it("is reached from the Explorer and the tree, and a task's file opens as a card", async () => {
    await code.command('View: Show Explorer');
    await code.contextMenu(entry('.work'), 'Open Board');
    await page().card(ids.worklog).waitFor();
    await closeAll();
    await code.showSidebar();
    await code.contextMenu(code.row('Demo'), 'Open Board');
    await page().card(ids.kanban).waitFor();
    await closeAll();

    const reopenWith = async (editor) => {
      await code.page.locator('.editor-group-container.active .view-lines').waitFor();
      await code.command('View: Reopen Editor With');
      await code.pick(new RegExp(`^${editor}`));
    };
    await code.openFile((await boards.dottasks.show(ids.dottasks)).path);
    await reopenWith('Card');
    await until(async () => assert.match(await page().box('Title').inputValue(), /^Sand the door/));
    await closeAll();
    await code.command('View: Show Explorer');
    await entry('notes').click();
    await code.page
      .locator('.explorer-folders-view .monaco-list-row:has([aria-label*="notes/TASKS.md"])')
      .click();
    await reopenWith('Board');
    await page().frame.getByText('TASKS.md is not part of a board').waitFor();
  });

  it('draws forty layers of shared dependencies, and then the cycle that one edge makes', async () => {
    const layers = layeredTasks();
    project.write(tree(layers));
    await code.command('Plainboard: Open Dependency Graph');
    await code.pick('.tasks');
    const { frame, button } = page();
    await button('Critical path: 40 tasks').waitFor();
    // The files arrive one by one.
    const counts = () =>
      Promise.all(['.node', '.edge', '.node.cycle'].map((kind) => frame.locator(kind).count()));
    await becomes(counts, [80, 156, 0]);
    project.write(tree({ a0: { deps: ['a39'] } }));
    await button('1 cycle').waitFor();
    await becomes(counts, [80, 157, 78]);
    assert.deepEqual(await seriousViolations(frame), []);
  });
});
