import * as fs from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { ancestors, isWithin } from '../core/files/paths';
import { ARRIVAL_MARK, differOnlyInCase, pathsWritten, type Change } from '../core/model/change';
import { conflict, type BoardError } from '../core/model/errors';
import type { TextFile } from '../core/model/files';
import { realPath } from './disk-files';
import { flushFolder, flushTree } from './flush';
import { append, recoded, renameKeepingAppends } from './log-files';
import { rename } from './rename';
import { errorCode, quietly, unless } from './system-errors';
import { discard, temporaryBeside } from './temporaries';

/** A change, with the text that its file has before and after it. */
export interface Step {
  readonly change: Change;
  readonly before?: TextFile;
  readonly after?: TextFile;
}

const statOf = (path: string): fs.BigIntStats | undefined =>
  fs.lstatSync(path, { bigint: true, throwIfNoEntry: false });
export const exists = (path: string): boolean => statOf(path) !== undefined;
const alreadyExists = (file: string): BoardError => conflict(`${file} already exists.`, { file });
const withBom = ({ text, bom }: TextFile): string => (bom ? `\ufeff${text}` : text);

function writeDurably(path: string, content: TextFile, like: string | undefined, mode?: number): void {
  const model = like === undefined ? undefined : fs.statSync(like);
  fs.writeFileSync(path, withBom(content), { flag: 'wx', flush: true, mode: model?.mode ?? mode });
  if (!model) return;
  // Creating a file applies the umask, and gives it to whoever runs us. Some file systems keep neither.
  unless(['EPERM', 'ENOTSUP'], () => fs.chmodSync(path, model.mode));
  unless(['EPERM', 'ENOTSUP', 'EINVAL'], () => fs.chownSync(path, model.uid, model.gid));
}

function renameToNew(from: string, to: string): void {
  const taken = statOf(to);
  // Where names ignore case, a file that is only respelled is in its own way.
  if (taken && !(differOnlyInCase(from, to) && taken.ino === statOf(from)?.ino)) throw alreadyExists(to);
  rename(from, to);
}

/** A hard link fails if the name is taken, which a rename would not. Some file systems have none. */
function linkToNew(temporary: string, path: string): void {
  try {
    fs.linkSync(temporary, path);
  } catch (error) {
    if (errorCode(error) === 'EEXIST') throw alreadyExists(path);
    renameToNew(temporary, path);
  }
}

function requireUnchanged(path: string, content: TextFile): void {
  if (fs.readFileSync(path, 'utf8') !== withBom(content)) throw conflict(`${path} was changed meanwhile.`);
}

/** The same for moves or removals in a row that change the same folders, which keep their order unflushed. */
const seriesOf = (change: Change): string | undefined =>
  change.kind === 'move' || change.kind === 'delete'
    ? pathsWritten(change).map(dirname).join('\0')
    : undefined;

/** Takes the steps of one write, each atomically and on disk before the next, and can take them back. */
export class DiskSteps {
  private undos: (() => void)[] = [];
  private isReversible = true;
  private readonly unflushed = new Set<string>();
  private series: string | undefined;

  constructor(private readonly mark: string) {}

  take({ change, before, after }: Step): void {
    const { file, below } = change;
    const series = seriesOf(change);
    if (series === undefined || series !== this.series) this.flush();
    this.series = series;
    switch (change.kind) {
      case 'edit':
        if (change.recodes) return this.recode(realPath(file));
        return before && after && this.replace(realPath(file), before, after, change.keepsAppends);
      case 'create':
        return after && this.inFolderOf(file, below, () => this.create(change, after));
      case 'append':
        return this.inFolderOf(file, below, () => {
          const blankOut = append(realPath(file), change.text);
          if (change.announces) this.undos.push(blankOut);
          else this.passPointOfNoReturn();
        });
      case 'move':
        return this.inFolderOf(change.to, below, () => this.move(file, change.to));
      case 'copy':
        return this.inFolderOf(change.to, below, () => this.copy(file, change.to, change.asLink));
      case 'delete':
        return this.delete(file);
      case 'make-folder':
        return this.makeFolder(file, below);
      case 'prune':
        return quietly(() => fs.rmdirSync(file));
    }
  }

  /** Waits until the steps so far would outlast a power cut. */
  flush(): void {
    for (const folder of this.unflushed) flushFolder(folder);
    this.unflushed.clear();
  }

  /** Has `build` fill a new folder under a temporary name, so that it appears whole or not at all. */
  buildFolder(folder: string, below: string | undefined, build: (temporary: string) => void): void {
    this.flush();
    this.inFolderOf(folder, below, () => {
      this.publish(folder, (temporary) => {
        build(temporary);
        renameToNew(temporary, folder);
      });
    });
    this.undos.push(() => this.delete(folder));
  }

  /** Goes back as far as it can, through the states that it came by. Returns whether that was to the start. */
  takeBack(): boolean {
    const { undos, isReversible } = this;
    try {
      for (const undo of undos.toReversed()) {
        undo();
        quietly(() => this.flush());
      }
      return isReversible;
    } catch {
      return false;
    }
  }

  private passPointOfNoReturn(): void {
    this.undos = [];
    this.isReversible = false;
  }

  private publish(path: string, buildAndExpose: (temporary: string) => void): void {
    const temporary = temporaryBeside(path, this.mark);
    try {
      buildAndExpose(temporary);
      this.unflushed.add(dirname(path));
    } finally {
      discard(temporary);
    }
  }

  private makeFolder(folder: string, below: string | undefined): void {
    const missing: string[] = [];
    for (const step of ancestors(folder)) {
      if (exists(step) || (below !== undefined && isWithin(below, step))) break;
      missing.unshift(step);
    }
    for (const step of missing) {
      if (!unless(['EEXIST'], () => fs.mkdirSync(step))) continue;
      this.undos.push(() => quietly(() => fs.rmdirSync(step)));
      this.unflushed.add(dirname(step));
    }
  }

  /** Makes the folder, and again if another writer prunes it before `step` has put something in it. */
  private inFolderOf(path: string, below: string | undefined, step: () => void): void {
    const attempt = (): void => {
      this.makeFolder(dirname(path), below);
      step();
    };
    if (!unless(['ENOENT'], attempt)) attempt();
  }

  private create(change: Change & { kind: 'create' }, content: TextFile): void {
    const { file, like, executable, inBulk } = change;
    if (inBulk) {
      // What a full disk leaves of it goes too.
      if (!exists(file)) this.undos.push(() => discard(file));
      // Nor is the folder that was made for it waited for.
      this.unflushed.clear();
      return fs.writeFileSync(file, withBom(content), { flag: 'wx' });
    }
    this.publish(file, (temporary) => {
      writeDurably(temporary, content, like, executable ? 0o777 : undefined);
      linkToNew(temporary, file);
    });
    this.undos.push(() => {
      requireUnchanged(file, content);
      this.delete(file);
    });
  }

  private replace(file: string, before: TextFile, after: TextFile, isLog = false): void {
    this.publish(file, (temporary) => {
      writeDurably(temporary, after, file);
      if (!isLog) return rename(temporary, file);
      // This can fail with the new log in place, and that may rest on the earlier steps.
      this.passPointOfNoReturn();
      renameKeepingAppends(temporary, file, withBom(before));
    });
    if (isLog) return;
    this.undos.push(() => {
      requireUnchanged(file, after);
      this.replace(file, after, before);
    });
  }

  private recode(file: string): void {
    const before = fs.readFileSync(file);
    this.publish(file, (temporary) => {
      writeDurably(temporary, { path: file, text: recoded(before), bom: false }, file);
      this.passPointOfNoReturn();
      renameKeepingAppends(temporary, file, before);
    });
  }

  private copy(from: string, to: string, asLink = false): void {
    if (asLink) {
      fs.symlinkSync(relative(dirname(to), from), to);
      this.unflushed.add(dirname(to));
    } else {
      this.publish(to, (temporary) => {
        // The copy would make any missing folder above itself.
        fs.accessSync(dirname(to));
        fs.cpSync(from, temporary, { recursive: true, verbatimSymlinks: true });
        flushTree(temporary);
        renameToNew(temporary, to);
      });
    }
    this.undos.push(() => this.delete(to));
  }

  private move(from: string, to: string): void {
    if (unless(['EXDEV'], () => this.rename(from, to)))
      return void this.undos.push(() => this.rename(to, from));
    // Between file systems. Until the original has gone, a folder and its copy both hold a mark that says so.
    const mark = statOf(from)?.isDirectory()
      ? `${ARRIVAL_MARK}${this.mark}${crypto.randomUUID()}`
      : undefined;
    if (mark) {
      this.undos.push(() => discard(join(from, mark)));
      fs.writeFileSync(join(from, mark), '');
    }
    this.copy(from, to);
    this.flush();
    this.delete(from);
    if (mark) discard(join(to, mark));
  }

  private rename(from: string, to: string): void {
    renameToNew(from, to);
    this.unflushed.add(dirname(to)).add(dirname(from));
  }

  private delete(path: string): void {
    // A folder leaves under another name, so that nobody meets half of it.
    if (statOf(path)?.isDirectory()) this.publish(path, (temporary) => rename(path, temporary));
    else fs.rmSync(path, { force: true });
    this.unflushed.add(dirname(path));
    this.passPointOfNoReturn();
  }
}
