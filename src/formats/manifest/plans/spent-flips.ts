import type { Change, Plan } from '../../../core/model/change';
import type { Host } from '../../../core/model/host';
import { textOf, type Span } from '../../../core/text/edits';
import { lineAt } from '../../../core/text/lines';
import type { ManifestBoard } from '../board';
import type { Layout } from '../layout';
import type { Flip } from '../overlay';
import { lineOfFlip, removeLines } from '../set-aside';

export const hasLiveLog = ({ files }: Host, { statusLog }: Layout): boolean =>
  Boolean(files.stat(statusLog)?.size);

/**
 * Others append to `status.log` with no lock, so nothing is ever taken out of it. It is renamed first, in a write of
 * its own, and the snapshot is what a reconcile reads and deletes.
 */
export function planSnapshot({ host, layout }: ManifestBoard): Plan {
  const { statusLog, lock } = layout;
  if (!hasLiveLog(host, layout)) return { changes: [] };
  const changes: Change[] = [
    { kind: 'move', file: statusLog, to: `${statusLog}.snap.${host.pid}.${host.now()}` },
    { kind: 'append', file: statusLog, text: '' },
  ];
  return { changes, locks: [lock] };
}

/** With one flip still in the live log, all must stay: an older one left alone would undo the newer. */
export const areMovable = ({ layout }: ManifestBoard, flips: readonly Flip[]): boolean =>
  flips.every(({ file }) => file !== layout.statusLog);

interface Source {
  readonly file: string;
  readonly spent: Span[];
  oldest: number;
  /** Whether it holds a flip that stays, and one that is the last of its task's. */
  keeps: boolean;
  decides: boolean;
}

/**
 * Takes these ids' flips out of the overlay. A task's last flip goes last, so that no reader, and no crash, ever finds
 * an older one without it. With `clearsAll`, files that hold no valid flip go too.
 */
export function consumeFlips(board: ManifestBoard, ids: ReadonlySet<string>, clearsAll = false): Change[] {
  const { overlay, layout, host } = board;
  const sources = new Map<string, Source>(
    overlay.sources.map((file) => [
      file,
      { file, spent: [], oldest: Infinity, keeps: false, decides: false },
    ]),
  );
  for (const [id, flips] of overlay.byId) {
    const isSpent = ids.has(id) && areMovable(board, flips);
    for (const flip of flips) {
      const source = sources.get(flip.file);
      if (!source) continue;
      if (isSpent) source.spent.push(flip.span);
      source.keeps ||= !isSpent;
      source.decides ||= isSpent && flip === flips.at(-1);
      source.oldest = Math.min(source.oldest, flip.epoch);
    }
  }
  for (const { file, span } of overlay.skipped) {
    const source = sources.get(file);
    if (source && clearsAll) source.spent.push(span);
    else if (source) source.keeps = true;
  }
  // A snapshot can hold one task's last flip and another's older one, so it goes between the two kinds.
  const turn = ({ decides, file }: Source): number =>
    !decides ? 0 : file.startsWith(layout.statusLog) ? 1 : 2;
  return [...sources.values()]
    .filter(({ file, spent }) => file !== layout.statusLog && (clearsAll || spent.length > 0))
    .sort((a, b) => turn(a) - turn(b) || a.oldest - b.oldest || 0)
    .flatMap((source) => {
      const { file, spent, keeps } = source;
      return keeps
        ? removeLines(host.files, file, spent)
        : { kind: 'delete', file, inAnyOrder: turn(source) === 2 };
    });
}

/** Keeps flips that cannot be placed, and with `withSkipped` the lines that are not flips at all. */
export function setAside(board: ManifestBoard, flips: readonly Flip[], withSkipped: boolean): Change[] {
  const { host, layout, overlay } = board;
  const sources = new Set(withSkipped && overlay.skipped.length > 0 ? overlay.sources : []);
  const skipped = overlay.skipped.filter(({ file }) => sources.has(file) && file !== layout.statusLog);
  const lines = [
    ...flips.map((flip) => lineOfFlip(host.files, flip)),
    ...skipped.map(({ file, span }) => {
      const text = host.files.read(file)?.text ?? '';
      return textOf(text, lineAt(text, span.start));
    }),
  ];
  const present = new Set(lines.length > 0 ? board.setAside().text.split(/\r?\n/) : []);
  const text = lines.flatMap((line) => (present.has(line) ? [] : `${line}\n`)).join('');
  return text === '' ? [] : [{ kind: 'append', file: layout.setAside, text }];
}
