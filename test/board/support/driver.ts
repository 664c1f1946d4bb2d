import assert from 'node:assert/strict';
import { until } from '../../vscode/support/until';

/** Finds and works the parts of a board, in a browser page or in a webview's frame. */
export function driver(frame, page = frame) {
  const card = (id) => frame.locator(`[data-task-id="${id}"]`);
  const column = (status, row) =>
    frame.locator(`[data-status="${status}"]${row === undefined ? '' : `[data-row="${row}"]`}`);
  const point = async (locator, down = 0.5) => {
    const { x, y, width, height } = await locator.boundingBox();
    await page.mouse.move(x + width / 2, y + height * down, { steps: 3 });
  };
  return {
    card,
    column,
    point,
    button: (name) => frame.getByRole('button', { name, exact: typeof name === 'string' }),
    box: (name) => frame.getByRole('textbox', { name, exact: true }),
    tab: (name) => frame.getByRole('tab', { name }).click(),
    choose: (text) => frame.locator('.menu-item', { hasText: text }).first().click(),
    toast: (text) => frame.locator('.toast', { hasText: text }),
    /** With its case, or "Undone: Move" would pass for "Done: Move". */
    announced: (text) =>
      until(async () => {
        const said = await frame.locator('.unseen[role=status]').textContent();
        assert.ok(said.includes(text), `Announced "${said}", not "${text}"`);
      }),
    idsIn: (status, row) =>
      column(status, row)
        .locator('[data-task-id]')
        .evaluateAll((cards) => cards.map(({ dataset }) => dataset.taskId)),
    shows: (id, status) => column(status).locator(`[data-task-id="${id}"]`).waitFor(),
    /** Presses on a card and carries it over a place, without letting go. */
    async carry(id, to, down) {
      await card(id).hover();
      await page.mouse.down();
      await point(to, down);
    },
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key);
    },
  };
}
