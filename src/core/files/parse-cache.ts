import type { Parser, TextFile } from '../model/files';

/** What each parser last made of one path. Nearly every path has one parser, so any others form a chain. */
export class ParseCache {
  private parser: unknown = undefined;
  private file: TextFile | undefined = undefined;
  private result: unknown = undefined;
  private next: ParseCache | undefined = undefined;

  /** `seed` supplies the parser's `previous` when this cache has nothing yet. */
  parse<T>(file: TextFile, parser: Parser<T>, seed?: () => T | undefined): T {
    if ((this.parser ??= parser) !== parser)
      return (this.next ??= new ParseCache()).parse(file, parser, seed);
    if (this.file !== file) {
      this.result = parser(file, this.file ? (this.result as T) : seed?.());
      this.file = file;
    }
    return this.result as T;
  }
}
