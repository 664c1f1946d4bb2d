import * as fs from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { OverlayFiles } from '../core/files/overlay';
import { ancestors, isWithin } from '../core/files/paths';
import { pathsWritten, type Change } from '../core/model/change';
import { BoardError, conflict } from '../core/model/errors';
import type { Files, TextFile } from '../core/model/files';
import { realPath } from './disk-files';
import { append, renameKeepingAppends } from './log-files';
import { errorCode, systemReason, unless } from './system-errors';

/** Another writer moved or removed what a step relies on. Nothing was written yet, so plan again. */
export class MovedMeanwhile extends Error {}

function temporaryBeside(path: string, mark: string): string {
  const tag = Math.random().toString(16).slice(2, 14).padEnd(12, '0');
  // Some formats' readers skip names that start with `.tmp.`, and others names that end in `.tmp`.
  return join(dirname(path), `.tmp.${basename(path).slice(0, 60)}.${mark}${tag}.tmp`);
}

const exists = (path: string): boolean => fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined;
const cannotWrite = (file: string, error: unknown): BoardError =>
  new BoardError('INTERNAL', `Cannot write ${file}: ${systemReason(error)}.`, { file });
const alreadyExists = (file: string): BoardError => conflict(`${file} already exists.`, { file });

function makeFolder(folder: string, below: string | undefined): void {
  if (below === undefined) return void fs.mkdirSync(folder, { recursive: true });
  const steps = [...ancestors(folder)].filter((step) => step !== below && isWithin(step, below));
  for (const step of steps.reverse()) unless(['EEXIST'], () => fs.mkdirSync(step));
}

/** Makes the folder, and again if another writer prunes it before `step` has put something in it. */
function inFolderOf(path: string, below: string | undefined, step: () => void): void {
  const attempt = (): void => {
    makeFolder(dirname(path), below);
    step();
  };
  if (!unless(['ENOENT'], attempt)) attempt();
}

/** Builds something under a temporary name, so that it appears whole or not at all. */
function publish(
  temporary: string,
  below: string | undefined,
  build: (temporary: string) => void,
  expose: (temporary: string) => void,
): void {
  try {
    inFolderOf(temporary, below, () => build(temporary));
    expose(temporary);
  } finally {
    fs.rmSync(temporary, { recursive: true, force: true });
  }
}

const withBom = ({ text, bom }: TextFile): string => (bom ? `\ufeff${text}` : text);

function writeDurably(path: string, content: TextFile, like: string | undefined, mode?: number): void {
  const model = like === undefined ? undefined : fs.statSync(like);
  fs.writeFileSync(path, withBom(content), { flag: 'wx', flush: true, mode: model?.mode ?? mode });
  if (!model) return;
  // Creating a file applies the umask, and gives it to whoever runs us.
  fs.chmodSync(path, model.mode);
  unless(['EPERM', 'EINVAL'], () => fs.chownSync(path, model.uid, model.gid));
}

function renameToNew(from: string, to: string, below: string | undefined): void {
  if (exists(to)) throw alreadyExists(to);
  inFolderOf(to, below, () => fs.renameSync(from, to));
}

/** A hard link fails if the name is taken, which a rename would not. Some file systems have none. */
function linkToNew(temporary: string, path: string): void {
  try {
    fs.linkSync(temporary, path);
  } catch (error) {
    if (errorCode(error) === 'EEXIST') throw alreadyExists(path);
    renameToNew(temporary, path, dirname(path));
  }
}

function commitOne(
  change: Change,
  content: TextFile | undefined,
  log: TextFile | undefined,
  mark: string,
): void {
  const { file, below } = change;
  switch (change.kind) {
    case 'edit':
    case 'create': {
      if (!content) return;
      const isNew = change.kind === 'create';
      if (isNew && change.inBulk)
        return inFolderOf(file, below, () => fs.writeFileSync(file, withBom(content), { flag: 'wx' }));
      const target = isNew ? file : realPath(file);
      return publish(
        temporaryBeside(target, mark),
        isNew ? below : dirname(target),
        (temporary) =>
          writeDurably(
            temporary,
            content,
            isNew ? change.like : target,
            isNew && change.executable ? 0o777 : undefined,
          ),
        (temporary) => {
          if (isNew) linkToNew(temporary, target);
          else if (log) renameKeepingAppends(temporary, target, withBom(log));
          else fs.renameSync(temporary, target);
        },
      );
    }
    case 'append':
      return inFolderOf(file, below, () => append(file, change.text));
    case 'move':
      return renameToNew(file, change.to, below);
    case 'copy':
      if (change.asLink) return fs.symlinkSync(relative(dirname(change.to), file), change.to);
      return publish(
        temporaryBeside(change.to, mark),
        below,
        (temporary) => {
          // The copy would make any missing folder above itself.
          fs.accessSync(dirname(temporary));
          fs.cpSync(file, temporary, { recursive: true, verbatimSymlinks: true });
        },
        (temporary) => renameToNew(temporary, change.to, dirname(change.to)),
      );
    case 'delete':
      return fs.rmSync(file, { recursive: true, force: true });
    case 'make-folder':
      return makeFolder(file, below);
    case 'prune':
      return void unless(['ENOTEMPTY', 'EEXIST', 'ENOENT', 'ENOTDIR'], () => fs.rmdirSync(file));
  }
}

/** What must still be there when a step is taken. */
function reliedOn({ kind, file, below }: Change): string[] {
  const source = kind === 'edit' || kind === 'move' || kind === 'copy' ? [file] : [];
  return below === undefined ? source : [...source, below];
}

/** Writes changes that were planned against `files`. They are tried in memory first, so a refusal writes nothing. */
export function commit(files: Files, changes: readonly Change[], temporaryMark = ''): void {
  const planned = new OverlayFiles(files, Date.now);
  const steps = changes.flatMap((change, index) => {
    // Reading a large log back, only to add a line to it, is wasted unless a later step needs its text.
    const isLastUse =
      change.kind === 'append' && !changes.slice(index + 1).some(({ file }) => file === change.file);
    const log = change.kind === 'edit' && change.keepsAppends ? planned.read(change.file) : undefined;
    if (change.below !== undefined && !planned.stat(change.below)) throw new MovedMeanwhile();
    if (!isLastUse) planned.apply(change);
    const next = changes[index + 1];
    const isText = change.kind === 'edit' || change.kind === 'create';
    // Consecutive edits of one file land as one write.
    if (change.kind === 'edit' && !log && next?.kind === 'edit' && next.file === change.file) return [];
    return { change, content: isText ? planned.read(change.file) : undefined, log };
  });
  for (const [index, { change, content, log }] of steps.entries()) {
    try {
      commitOne(change, content, log, temporaryMark);
    } catch (error) {
      const gone = reliedOn(change).find((path) => !exists(path));
      const staged = steps
        .slice(0, index)
        .flatMap((done) => (done.change.staged ? pathsWritten(done.change) : []));
      for (const path of staged) fs.rmSync(path, { recursive: true, force: true });
      if (error instanceof BoardError) throw error;
      if (gone !== undefined) {
        if (index === 0) throw new MovedMeanwhile();
        throw conflict(`Another writer moved ${gone} during this write. Check it, and try again.`, {
          file: gone,
        });
      }
      throw cannotWrite(change.file, error);
    }
  }
}

/** Settles only when every file has been tried, so that the locks outlast the last of them. */
export async function deleteTogether(files: readonly string[]): Promise<void> {
  const attempt = (file: string): Promise<BoardError | undefined> =>
    new Promise((resolve) =>
      fs.unlink(file, (error) =>
        resolve(error && error.code !== 'ENOENT' ? cannotWrite(file, error) : undefined),
      ),
    );
  const failure = (await Promise.all(files.map(attempt))).find(Boolean);
  if (failure) throw failure;
}
