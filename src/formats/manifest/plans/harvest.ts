import type { ManifestBoard } from '../board';
import { BRIEF_HEADINGS, sectionText } from '../brief';
import type { JournalEvent } from '../journal';
import { timeOfFlip } from '../overlay';

export type IdFilter = (id: string) => boolean;

/** What the task's brief says was decided and ruled out, which would otherwise be buried with it in the archive. */
function decisionsOf(board: ManifestBoard, id: string): string {
  const brief = board.brief({ id });
  const part = (heading: string): string | [] => {
    const text = brief && sectionText(brief, heading);
    return text === undefined ? [] : `${heading}:\n${text}`;
  };
  return brief ? [BRIEF_HEADINGS.decisions, BRIEF_HEADINGS.rejected].flatMap(part).join('\n\n') : '';
}

/** The journal events that pending flips stand for. A flip that a header refuses stands for none. */
export function harvest(board: ManifestBoard, only: IdFilter = () => true): JournalEvent[] {
  const events: JournalEvent[] = [];
  for (const [id, flips] of board.overlay.byId) {
    if (!only(id) || !flips.some(({ status }) => status === 'done')) continue;
    const live = board.find(id);
    const task = live ?? (board.document.byId().has(id) ? undefined : board.findArchived(id));
    if (!task || (live && !live.flip)) continue;
    const { title } = task;
    const body = decisionsOf(board, id);
    for (const flip of flips) {
      if (flip.status !== 'done') continue;
      const ts = timeOfFlip(flip, board.host);
      events.push({ ts, kind: 'done', id, title, by: flip.agent, evidence: flip.evidence });
      if (body !== '') events.push({ ts, kind: 'decided', id, title, body, by: flip.agent });
    }
  }
  return events;
}
