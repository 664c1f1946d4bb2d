import { sep } from 'node:path';
import type { Files } from '../../src/core/model/files';

/** A value worked out from files, and kept until one of the paths that it looked at changes. */
export class Tracked<T> {
  /** Never emptied: a value may go on reading after it is made, as a board does for its archive. */
  private readonly used = new Set<string>();
  private readonly files: Files;
  private readonly isAtHome: (path: string) => boolean;
  private made: { readonly value: T } | undefined;

  /** Everything below `home` counts as used, which saves noting thousands of paths at each keystroke. */
  constructor(
    base: Files,
    private readonly make: (files: Files) => T,
    home?: string,
  ) {
    const prefix = home === undefined ? undefined : home + sep;
    this.isAtHome = (path) => prefix !== undefined && path.startsWith(prefix);
    const use = (path: string): string => {
      if (!this.isAtHome(path)) this.used.add(path);
      return path;
    };
    this.files = {
      read: (path) => base.read(use(path)),
      parsed: (path, parser) => base.parsed(use(path), parser),
      list: (folder) => base.list(use(folder)),
      stat: (path) => base.stat(use(path)),
      realPath: (path) => base.realPath(path),
    };
  }

  readonly get = (): T => (this.made ??= { value: this.make(this.files) }).value;

  uses(paths: readonly string[]): boolean {
    return paths.some((path) => this.isAtHome(path) || this.used.has(path));
  }

  forget(): void {
    this.made = undefined;
  }
}
