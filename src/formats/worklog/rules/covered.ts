import { BoardError, orRefusal } from '../../../core/model/errors';
import type { Finding, Fix } from '../../../core/model/finding';
import { lazy } from '../../../core/model/lazy';
import { plural } from '../../../core/text/words';
import type { WorkBoard } from '../board';
import { judgeCoveredItems, reissue } from '../compaction/rescue';
import { republish, unpublishedItems } from '../compaction/snapshots';
import { spell } from '../log/event';
import { isDerived } from '../log/history';
import type { Item } from '../log/log';
import { describeEvent } from '../story';
import { spanIn } from '../syntax';

/** A finding on the line with this id, or else on the first that a reader of the logs alone passes over. */
function covered({ log }: WorkBoard, item: Item, message: string, ev?: string): Finding[] {
  const { entries, id } = item;
  const applied = new Set((item.plain ?? item).applied);
  const entry =
    entries.find(({ event }) => event.ev === ev) ??
    entries.find((line) => !applied.has(line)) ??
    entries.at(-1);
  if (!entry) return [];
  return [
    {
      severity: 'warning',
      kind: 'covered-event',
      message,
      file: entry.file,
      span: spanIn(log, entry, 'ev'),
      task: id,
    },
  ];
}

const nameOf = (board: WorkBoard, { id }: Item): string => `"${board.find(id)?.title ?? id}"`;

/** Work that a merge put under one of our snapshots. We see it, and other tools do not. */
export function recoveredWork(board: WorkBoard): Finding[] {
  const items = unpublishedItems(board);
  // One fix serves them all, as it writes one history file.
  const repair = lazy((): Fix | undefined => {
    const changes = orRefusal(() => republish(board, items));
    const title = `Re-issue ${plural(items.length, 'recovered item')} for other tools`;
    return changes instanceof BoardError ? undefined : { title, changes };
  });
  return items.flatMap((item) => {
    const message = `${nameOf(board, item)} has merged work that its snapshot hides from other tools; Plainboard recovered it from history`;
    return covered(board, item, message).map((finding) => ({ ...finding, repair }));
  });
}

/** Work that may lie under a snapshot for which there is no history. */
export function hiddenWork(board: WorkBoard): Finding[] {
  const verdicts = judgeCoveredItems(board);
  const repair = lazy((): Fix => ({
    title: `Re-issue ${plural(
      verdicts.reduce((sum, { lost }) => sum + lost.length, 0),
      'lost event',
    )}`,
    changes: reissue(board, verdicts),
  }));
  return verdicts.flatMap(({ item, lost, isUnsure }) => {
    const name = nameOf(board, item);
    const findings = lost.flatMap(({ event }) => {
      const message = `Git history shows that the snapshot of ${name} never saw event ${event.ev}: ${describeEvent(board, event)}`;
      return covered(board, item, message, event.ev).map((finding) => ({ ...finding, repair }));
    });
    if (!isUnsure) return findings;
    const cause =
      item.base && isDerived(item.base)
        ? `.work/history/${spell(item.base.event.history)}.jsonl is missing or damaged`
        : 'git history cannot tell whether it includes them';
    const ignored = plural(item.inputs.length - item.applied.length, 'line');
    return [...findings, ...covered(board, item, `The snapshot of ${name} covers ${ignored}, and ${cause}`)];
  });
}
