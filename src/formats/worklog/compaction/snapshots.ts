import type { Change } from '../../../core/model/change';
import { conflict } from '../../../core/model/errors';
import { MAX_FILE_BYTES } from '../../../core/model/limits';
import { utcSeconds } from '../../../core/text/time';
import type { WorkBoard } from '../board';
import { historyPath } from '../layout';
import { canonicalJson, sameJson } from '../log/event';
import { isSnapshot, itemJson, typeOf, type Folded } from '../log/fold';
import { floorOf, type Item } from '../log/log';
import type { Entry } from '../log/log-file';
import { greater, IdMinter, successor } from '../log/ulid';
import { appendLines } from '../log/writer';
import { lastStatusChange } from '../status-change';
import { byteLength } from '../values';

export const sameState = (a: Folded, b: Folded): boolean => sameJson(itemJson('', a), itemJson('', b));

/** The cutoff for an item's next snapshot: its last event, and never an earlier snapshot's own id. */
export function nextCutoff({ entries, cutoff, plain }: Item): string {
  const last = entries.findLast((entry) => !isSnapshot(entry));
  return greater(last?.event.ev ?? '', plain?.cutoff ?? cutoff);
}

/** Writes snapshots, and the one history file that takes the lines they stand for. */
export class Snapshots {
  private readonly minter: IdMinter;
  private readonly name: string;
  private readonly stamp: { actor: string; ts: string };
  private readonly archived: Entry[] = [];
  private needsWatermarks = false;

  constructor(private readonly board: WorkBoard) {
    this.minter = new IdMinter(board.host);
    this.name = this.minter.next();
    this.stamp = { actor: 'compactor', ts: utcSeconds(board.host.now()) };
  }

  /** An item's snapshot, then its open conflicts under fresh ids, since a snapshot cannot hold them. */
  linesFor(item: Item, through: string): { snapshot: string; conflicts: string[] } {
    const { id, entries, fields } = item;
    for (const entry of entries) this.archive(entry);
    const [history, history_lines] = [this.name, entries.length];
    let ev = greater(floorOf(item), through);
    const nextId = (): string => (ev = this.minter.next(ev));
    const { actor, ts } = this.stamp;
    const set = { ...fields, type: typeOf(fields) };
    const isUnderWay = fields.status === 'in_progress' || fields.status === 'blocked';
    return {
      snapshot: canonicalJson({
        actor,
        ev: nextId(),
        history,
        history_lines,
        item: id,
        op: 'snapshot',
        set,
        status_change: isUnderWay ? lastStatusChange(item) : undefined,
        through,
        ts,
      }),
      conflicts: item.conflicts.map(({ event }) =>
        canonicalJson({ ...event, item: id, history, history_lines, ev: nextId() }),
      ),
    };
  }

  marker(through: string): string {
    return canonicalJson({ ...this.stamp, ev: this.minter.next(through), op: 'compact', through });
  }

  archive(entry: Entry): void {
    this.archived.push(entry);
    // Such a snapshot takes its cutoff from the `compact` lines.
    this.needsWatermarks ||= isSnapshot(entry) && typeof entry.event.through !== 'string';
  }

  historyFile(): Change {
    const { log, location } = this.board;
    const markers = new Set(this.needsWatermarks ? log.grouped.compactions : []);
    const entries = this.archived.filter((entry) => !markers.has(entry)).concat([...markers]);
    const text = entries
      .map((entry) => log.textOf(entry))
      .concat('')
      .join('\n');
    if (byteLength(text) > MAX_FILE_BYTES)
      throw conflict('The history of this compaction would be larger than a file may be.');
    return { kind: 'create', file: historyPath(location.path, this.name), text };
  }
}

/** The items that were refolded from history to a state which other tools do not see. */
export const unpublishedItems = ({ log }: WorkBoard): Item[] =>
  log.refolded().filter((item) => item.plain && !sameState(item, item.plain));

/** Appends a snapshot of each, which outranks all that the logs have. Nothing is rewritten. */
export function republish(board: WorkBoard, items: readonly Item[]): Change[] {
  const snapshots = new Snapshots(board);
  const lines = items.flatMap((item) => {
    const cutoff = nextCutoff(item);
    // Tools break a tie between snapshots in different ways, so there must be none.
    const { snapshot, conflicts } = snapshots.linesFor(
      item,
      cutoff === item.plain?.cutoff ? successor(cutoff) : cutoff,
    );
    return [snapshot, ...conflicts];
  });
  return lines.length === 0 ? [] : [snapshots.historyFile(), ...appendLines(board.log.todo, lines)];
}
