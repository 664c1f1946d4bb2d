import assert from 'node:assert/strict';
import { A, B, card, dependsOn, DOING, file, Kanban, lane, TODO, uuid } from '../kanban/support';
import { openWorkbench } from './support/workbench';

describe('in VS Code: a Lanework board', () => {
  const inA = `${TODO}/${A}`;
  let project, untouched, code;

  before(async function () {
    project = new Kanban({
      [inA]: card('Sand the door'),
      [`${inA}/notes.txt`]: 'Loose',
      [`${TODO}/${B}`]: card('Hang the door', 2048),
      [`${TODO}/${B}/relations/${uuid(16)}`]: dependsOn(A),
      [DOING]: lane('Building', 2048),
    });
    untouched = project.snapshot();
    code = await openWorkbench(this, project.root, {
      'plainboard.kanban.laneStates': { Building: 'active' },
    });
  });
  after(() => code?.close());

  it('shows lanes and cards by title, and changes no byte', async () => {
    await code.showSidebar();
    await code.expectRows([
      /^Shed /,
      /^To Do 2/,
      /^Sand the door/,
      /^Hang the door needs Sand the door/,
      /^Building 0/,
      /^Done 0/,
      /^Trash/,
    ]);
    assert.doesNotMatch((await code.rows().allTextContents()).join(), /-abcd-|0000000/);
    assert.deepEqual(project.snapshot(), untouched);
  });

  it('keeps the last good board while a card is broken, and mends it by a quick fix', async () => {
    await code.row('Hang the door').click();
    await code.expectText(/Hang the door/);
    project.write({ [project.at(TODO, B, 'index.md')]: file('title: "Hang the gate\norder: 2048') });
    await code.expectText(/Hang the gate/);
    await code.page.locator('.squiggly-error').first().waitFor();
    await code.screenshot('kanban-broken');
    assert.ok(await code.row('Hang the door').isVisible());
    await code.page.locator('.view-line', { hasText: 'title' }).click();
    await code.quickFix('Add the closing');
    await code.page.locator('.tab.active.dirty').waitFor();
    await code.save();
    await code.row('Hang the gate').waitFor();
  });

  it('adds a lane, and claims into the lane that a setting calls active, from the palette', async () => {
    await code.command('Plainboard: Add Lane');
    await code.answer('Title of the lane', 'Painted');
    await code.row('Painted').waitFor();
    await code.command('Plainboard: Claim Next Task');
    await code.notification('Claimed "Sand the door"').waitFor();
    assert.ok(project.keys(DOING, A).claimed);
  });

  it('names cards by title when it refuses', async () => {
    await code.command('Plainboard: Claim Task');
    await code.pick('Hang the gate');
    await code.notification('"Hang the gate" is blocked by "Sand the door".').waitFor();
  });

  it('heals when a person opens the board, and says so', async () => {
    assert.ok(project.has(DOING, A, 'notes.txt'));
    await code.command('Plainboard: Open Board');
    await code.webview().locator(`[data-status="Building"] [data-task-id="${A}"]`).waitFor();
    await code
      .webview()
      .getByText(/Moved "notes.txt" into the attachments/)
      .first()
      .waitFor();
    await code.screenshot('kanban-healed');
    assert.deepEqual(
      project
        .board()
        .attachments(project.board().find(A))
        .map(({ name }) => name),
      ['notes.txt'],
    );
  });
});
