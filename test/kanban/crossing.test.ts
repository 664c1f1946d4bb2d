import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, readlinkSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { FAULTS } from '../reliability/support/inject-fault.cjs';
import { IS_LONG, runLater, runWithFault } from '../reliability/support/running';
import { Project } from '../support/project';
import {
  A,
  B,
  BOARD,
  boardFiles,
  card,
  comment,
  DONE,
  Kanban,
  lane,
  root,
  THEN,
  TODO,
  uuid,
} from './support';

const MEMORY = '/dev/shm';
const FAR = 'Far.lanework';
const LATER = uuid(0xa4);

describe('Lanework: a move between file systems', function () {
  this.timeout(IS_LONG ? 0 : 120_000);
  let scratch;

  before(function () {
    if (!existsSync(MEMORY) || statSync(MEMORY).dev === statSync(new Project().root).dev) this.skip();
    scratch = mkdtempSync(`${MEMORY}/plainboard-test-`);
  });
  after(() => scratch && rmSync(scratch, { recursive: true }));

  function twoBoards() {
    const near = new Kanban({
      [`${TODO}/${A}`]: card('Roof'),
      [`${TODO}/${A}/attachments/plan.png`]: 'Pixels',
      [`${TODO}/${A}/comments/${uuid(9)}`]: comment(THEN, 'Said'),
      [LATER]: lane('Later', 4096),
      [`${LATER}/${B}`]: card('Door'),
    });
    const far = new Project(
      boardFiles({ 'index.md': root('', uuid(0xb1)) }, FAR),
      mkdtempSync(`${scratch}/p`),
    );
    return { near, far, move: ['kanban', 'move', A, '--lane', 'Done', '--to', far.path(FAR)] };
  }

  /** What a board has of the card: all of it, or nothing. */
  function roofsOn(project) {
    const session = project.session();
    const board = session.read(session.location());
    const roofs = board.tasks.filter(({ title }) => title === 'Roof');
    for (const roof of roofs)
      assert.deepEqual([roof.id, board.comments(roof).length, board.attachments(roof).length], [A, 1, 1]);
    return roofs.map(({ status }) => status);
  }

  it('takes a card or a lane with its id, files and links, and leaves nothing behind', () => {
    const { near, far, move } = twoBoards();
    symlinkSync('nowhere', near.path(`${BOARD}/${TODO}/${A}/link`));
    near.ok(...move);
    near.ok('kanban', 'lane', 'move', 'Later', '--to', far.path(FAR));
    assert.deepEqual([near.titles(), near.names(TODO), roofsOn(far)], [[], ['index.md'], ['Done']]);
    assert.deepEqual(far.list(`${FAR}/${DONE}/${A}`), ['attachments', 'comments', 'index.md', 'link']);
    assert.equal(readlinkSync(far.path(`${FAR}/${DONE}/${A}/link`)), 'nowhere');
    assert.equal(far.ok('show', B).status, 'Later');
  });

  it('never loses the card, whichever step fails, and ends with one when it is run again', async () => {
    const trial = twoBoards();
    const { steps } = await runWithFault(trial.near, trial.move);
    let onBoth = 0;
    for (const fault of IS_LONG ? Object.keys(FAULTS) : ['crash']) {
      for (const step of steps.keys()) {
        const { near, far, move } = twoBoards();
        await runWithFault(near, move, fault, step + 1);
        const count = roofsOn(near).length + roofsOn(far).length;
        assert.ok(count > 0, `${fault} at step ${step + 1}`);
        onBoth += count - 1;
        await runLater(near, move);
        assert.deepEqual([roofsOn(near), roofsOn(far)], [[], ['Done']], `${fault} at step ${step + 1}`);
      }
    }
    assert.ok(onBoth > 0);
  });
});
