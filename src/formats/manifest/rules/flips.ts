import type { Finding, Fix } from '../../../core/model/finding';
import { utcSeconds } from '../../../core/text/time';
import { idSpan, tokenSpan } from '../block';
import type { ManifestBoard } from '../board';
import { isChoreId } from '../ids';
import { decidingFlip, flipNamer } from '../overlay';
import { lineOfFlip, removeLines } from '../set-aside';
import { at } from './section-fixes';

/** Pending flips that change nothing: their task is gone, or its header cannot take them. */
export function* strandedFlips(board: ManifestBoard): Generator<Finding> {
  for (const [id, flips] of board.overlay.byId) {
    const last = flips.at(-1);
    if (!last || isChoreId(id)) continue;
    const task = board.find(id);
    if (task?.flip) continue;
    const section = task?.section ?? board.document.byId().get(id);
    const header = section?.block.header;
    if (!section || !header) {
      const where = board.findArchived(id) ? 'archived' : 'not on the board';
      const message = `${id} is ${where}, so the next reconcile sets this flip aside`;
      yield { severity: 'info', kind: 'orphan-flip', message, file: last.file, span: last.span, task: id };
    } else if (header.kind === 'task' && last.status !== header.token) {
      const message =
        header.token === ''
          ? `A flip to ${last.status} is held until this bracket has a status`
          : `A flip to ${last.status} is ignored, because only a return to todo lifts a tombstone`;
      yield { severity: 'info', kind: 'refused-flip', message, ...at(board, section, idSpan(header)) };
    }
  }
}

/** Flips that were set aside while their task was missing, and that would change it now that it is back. */
export function* returnedFlips(board: ManifestBoard): Generator<Finding> {
  const { host, layout } = board;
  for (const [id, flips] of board.setAside().byId) {
    const task = board.find(id);
    const flip = task && decidingFlip(task.status, flips);
    if (!task || !flip || flip.status === task.status || (task.flip?.epoch ?? 0) >= flip.epoch) continue;
    const discard = (): Fix => ({
      title: 'Discard the flip',
      changes: removeLines(
        host.files,
        layout.setAside,
        flips.map(({ span }) => span),
      ),
      locks: [layout.lock],
    });
    const restore = (): Fix => {
      const file = flipNamer(host, layout, board.overlay)();
      const text = flips.map((each) => `${lineOfFlip(host.files, each)}\n`).join('');
      const { changes, locks } = discard();
      return {
        title: `Restore the flip to ${flip.status}`,
        changes: [{ kind: 'create', file, text }, ...changes],
        locks,
      };
    };
    yield {
      severity: 'warning',
      kind: 'orphan-flip',
      message: `${flip.agent} set ${id} to ${flip.status} at ${utcSeconds(flip.epoch * 1000)}, and the flip was set aside while the task was off the board`,
      ...at(board, task.section, tokenSpan(task.header)),
      choices: () => [restore(), discard()],
    };
  }
}
