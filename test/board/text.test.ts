import assert from 'node:assert/strict';
import { Project } from '../support/project';
import { TestBoard } from './support/boards';
import { becomes, scenes } from './support/scene';

describe("people's own text and dates on the board", () => {
  const open = scenes();

  it('runs right-to-left text from the right, finds either form of an accent, and takes keys on any layout', async function () {
    const board = await TestBoard.create('worklog');
    const hebrew = await board.add('לצבוע את הדלת!', { body: '- [ ] לשייף\n\nThen paint.' });
    const composed = await board.add('Caf\u00e9 door', { labels: ['d\u00e9cor'] });
    const decomposed = await board.add('Cafe\u0301 sign', { labels: ['de\u0301cor'] });
    const { page, card, box, idsIn, button, choose, shows } = await open(this, board.project);
    const directions = (selector) =>
      page.locator(selector).evaluateAll((all) => all.map((each) => getComputedStyle(each).direction));
    assert.deepEqual(await directions('.card-title'), ['rtl', 'ltr', 'ltr']);
    assert.deepEqual(await page.getByRole('tab').allInnerTexts(), ['Board', 'Graph', 'Flow']);

    for (const query of ['CAF\u00c9', 'cafe\u0301', 'label:de\u0301cor']) {
      await box('Filter cards').fill(query);
      await becomes(() => idsIn('todo'), [composed, decomposed]);
    }
    await box('Filter cards').fill('לשייף');
    await becomes(() => idsIn('todo'), [hebrew]);
    await box('Filter cards').fill('');
    await button(/^Swimlanes/).click();
    await choose('Label');
    await becomes(() => idsIn('todo', 'd\u00e9cor'), [composed, decomposed]);

    await card(hebrew).click();
    await becomes(() => directions('.title textarea, .prose > *'), ['rtl', 'rtl', 'ltr']);
    const devTools = await page.context().newCDPSession(page);
    await devTools.send('Input.dispatchKeyEvent', { type: 'keyDown', key: 'ב', code: 'KeyC' });
    await shows(hebrew, 'in_progress');
  });

  for (const format of ['kanban', 'worklog']) {
    it(`shows a ${format} due day as that day in every zone, and saves a typed one once`, async function () {
      const board = await TestBoard.create(format, new Project());
      if (format === 'worklog')
        board.project.write({ '.work/config.yml': 'work_item_fields:\n  due_date: true\n' });
      const field = format === 'worklog' ? 'due_date' : 'due';
      const id = await board.addReady('Pay', { fields: { [field]: '2031-05-06' } });
      const readers = [
        ['Pacific/Kiritimati', 'de-DE', '06.05.2031'],
        ['Pacific/Pago_Pago', 'en-US', 'May 6, 2031'],
      ];
      let scene;
      for (const [timezoneId, locale, text] of readers) {
        scene = await open(this, board.project, { timezoneId, locale });
        assert.equal(await scene.card(id).getByRole('img').getAttribute('aria-label'), `Due ${text}`);
      }
      const { page, card, press, announced } = scene;
      await card(id).click();
      await page.locator('input[type=date]').focus();
      await press(...'11122032', 'Enter');
      await announced('Done: Edit');
      assert.match((await board.show(id))[field], /^2032-(?:11-12|12-11)$/);
      await scene.button(/^Undo/).click();
      await becomes(async () => (await board.show(id))[field], '2031-05-06');
    });
  }
});
