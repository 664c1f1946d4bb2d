import type { Change } from '../../../core/model/change';
import { usage } from '../../../core/model/errors';
import type { Host } from '../../../core/model/host';
import { lineEndingOf } from '../../../core/text/lines';
import { utcSeconds } from '../../../core/text/time';
import { canonicalJson, type Payload } from './event';
import { floorOf, type Log } from './log';
import type { LogFile } from './log-file';
import { IdMinter } from './ulid';

/** PIPE_BUF on Linux, up to which the format counts on one write not mingling with another. */
export const MAX_EVENT_BYTES = 4096;

export function appendLines({ path, text }: LogFile, lines: readonly string[]): Change[] {
  const eol = lineEndingOf(text);
  return lines.length === 0 ? [] : [{ kind: 'append', file: path, text: lines.join(eol) + eol }];
}

/** Collects new events, which `changes` appends in one write. */
export class EventWriter {
  private readonly minter: IdMinter;
  readonly lines: string[] = [];
  private readonly floors = new Map<string, string>();

  constructor(
    private readonly log: Log,
    private readonly host: Host,
    private readonly actor: string,
  ) {
    this.minter = new IdMinter(host);
  }

  newItemId(): string {
    return this.minter.next();
  }

  /**
   * Adds an event, and returns its id, which sorts after all that the item has, whatever the clock says.
   * `payload` may give its own `actor`, and an ingested event its own `ev` and `ts`.
   */
  add(id: string, op: string, payload: Payload = {}): string {
    const item = this.log.items.get(id);
    const floor = this.floors.get(id) ?? (item ? floorOf(item) : '');
    const ev = typeof payload.ev === 'string' ? payload.ev : this.minter.next(floor);
    const line = canonicalJson({
      actor: this.actor,
      ts: utcSeconds(this.host.now()),
      ...payload,
      ev,
      item: id,
      op,
    });
    // A rescued event was in the log already, and refusing it would lose it.
    if (line.length >= MAX_EVENT_BYTES && payload.rescued_from === undefined) {
      throw usage(
        `That event would take ${line.length + 1} bytes, and the log allows ${MAX_EVENT_BYTES} ` +
          '(a character outside ASCII takes six). Put long text in a plan, and refer to it.',
      );
    }
    this.floors.set(id, ev > floor ? ev : floor);
    this.lines.push(line);
    return ev;
  }

  get changes(): Change[] {
    return appendLines(this.log.todo, this.lines);
  }
}
