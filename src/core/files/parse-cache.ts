import type { Parser, TextFile } from '../model/files';

interface Slot {
  readonly parser: Parser<never>;
  readonly file: TextFile;
  readonly result: unknown;
  next: Slot | undefined;
}

/** What each parser last made of one path. A linked list, since nearly every path has one parser. */
export class ParseCache {
  private first: Slot | undefined;

  /** `seed` supplies the parser's `previous` when this cache has nothing yet. */
  parse<T>(file: TextFile, parser: Parser<T>, seed?: () => T | undefined): T {
    let before: Slot | undefined;
    let slot = this.first;
    while (slot && slot.parser !== (parser as unknown)) [before, slot] = [slot, slot.next];
    if (slot?.file === file) return slot.result as T;
    const result = parser(file, slot ? (slot.result as T) : seed?.());
    const fresh = { parser: parser as unknown as Parser<never>, file, result, next: slot?.next };
    if (before) before.next = fresh;
    else this.first = fresh;
    return result;
  }
}
