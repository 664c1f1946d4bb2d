import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { OverlayFiles } from '../core/files/overlay';
import type { Change } from '../core/model/change';
import { BoardError, conflict } from '../core/model/errors';
import type { Files, TextFile } from '../core/model/files';
import { lineEndingOf } from '../core/text/lines';
import { realPath } from './disk-files';
import { errorCode, systemReason, unless } from './system-errors';

function temporaryBeside(path: string): string {
  const tag = Math.random().toString(16).slice(2, 14).padEnd(12, '0');
  // Some formats' readers skip names that start with `.tmp.`, and others names that end in `.tmp`.
  return join(dirname(path), `.tmp.${basename(path).slice(0, 60)}.${tag}.tmp`);
}

const exists = (path: string): boolean => fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined;
const alreadyExists = (file: string): BoardError => conflict(`${file} already exists.`, { file });

/** Makes the folder, and again if another writer prunes it before `step` has put something in it. */
function inFolderOf(path: string, step: () => void): void {
  const attempt = (): void => {
    fs.mkdirSync(dirname(path), { recursive: true });
    step();
  };
  if (!unless(['ENOENT'], attempt)) attempt();
}

/** Builds something under a temporary name, so that it appears whole or not at all. */
function publish(
  path: string,
  build: (temporary: string) => void,
  expose: (temporary: string) => void,
): void {
  const temporary = temporaryBeside(path);
  try {
    inFolderOf(path, () => build(temporary));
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

function renameToNew(from: string, to: string): void {
  if (exists(to)) throw alreadyExists(to);
  inFolderOf(to, () => fs.renameSync(from, to));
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

function append(path: string, text: string): void {
  const descriptor = fs.openSync(path, 'a+');
  try {
    const { size } = fs.fstatSync(descriptor);
    const last = Buffer.from('\n');
    if (size > 0) fs.readSync(descriptor, last, 0, 1, size - 1);
    fs.writeFileSync(descriptor, last.toString() === '\n' ? text : lineEndingOf(text) + text);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** How long a replaced log must stay still. A writer that had just opened it writes within this time. */
const SETTLE_MS = 100;

/** Renames a new log into place, and moves to it whatever the old one gained since it read as `before`. */
function renameKeepingAppends(temporary: string, path: string, before: TextFile): void {
  const old = fs.openSync(path, 'r');
  try {
    const expected = Buffer.from(withBom(before));
    const present = fs.readFileSync(old);
    if (!present.subarray(0, expected.length).equals(expected))
      throw conflict(`${path} was rewritten meanwhile. Try again.`, { file: path });
    fs.appendFileSync(temporary, present.subarray(expected.length), { flush: true });
    fs.renameSync(temporary, path);
    for (let still = 0, waited = 0; still < SETTLE_MS && waited < 10 * SETTLE_MS; waited += 10) {
      const late = fs.readFileSync(old);
      if (late.length > 0) fs.appendFileSync(path, late, { flush: true });
      still = late.length > 0 ? 0 : still + 10;
      if (still < SETTLE_MS) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  } finally {
    fs.closeSync(old);
  }
}

function commitOne(change: Change, content: TextFile | undefined, log: TextFile | undefined): void {
  const { file } = change;
  switch (change.kind) {
    case 'edit':
    case 'create': {
      if (!content) return;
      const isNew = change.kind === 'create';
      const target = isNew ? file : realPath(file);
      return publish(
        target,
        (temporary) =>
          writeDurably(
            temporary,
            content,
            isNew ? change.like : target,
            isNew && change.executable ? 0o777 : undefined,
          ),
        (temporary) => {
          if (isNew) linkToNew(temporary, target);
          else if (log) renameKeepingAppends(temporary, target, log);
          else fs.renameSync(temporary, target);
        },
      );
    }
    case 'append':
      return inFolderOf(file, () => append(file, change.text));
    case 'move':
      return renameToNew(file, change.to);
    case 'copy':
      return publish(
        change.to,
        (temporary) => fs.cpSync(file, temporary, { recursive: true, verbatimSymlinks: true }),
        (temporary) => renameToNew(temporary, change.to),
      );
    case 'delete':
      return fs.rmSync(file, { recursive: true, force: true });
    case 'make-folder':
      return void fs.mkdirSync(file, { recursive: true });
    case 'prune':
      return void unless(['ENOTEMPTY', 'EEXIST', 'ENOENT', 'ENOTDIR'], () => fs.rmdirSync(file));
  }
}

/** Writes changes that were planned against `files`. They are tried in memory first, so a refusal writes nothing. */
export function commit(files: Files, changes: readonly Change[]): void {
  const planned = new OverlayFiles(files, Date.now);
  const steps = changes.flatMap((change, index) => {
    // Reading a large log back, only to add a line to it, is wasted unless a later step needs its text.
    const isLastUse =
      change.kind === 'append' && !changes.slice(index + 1).some(({ file }) => file === change.file);
    const log = change.kind === 'edit' && change.keepsAppends ? planned.read(change.file) : undefined;
    if (!isLastUse) planned.apply(change);
    const next = changes[index + 1];
    const isText = change.kind === 'edit' || change.kind === 'create';
    // Consecutive edits of one file land as one write.
    if (change.kind === 'edit' && !log && next?.kind === 'edit' && next.file === change.file) return [];
    return { change, content: isText ? planned.read(change.file) : undefined, log };
  });
  for (const { change, content, log } of steps) {
    try {
      commitOne(change, content, log);
    } catch (error) {
      if (error instanceof BoardError) throw error;
      throw new BoardError('INTERNAL', `Cannot write ${change.file}: ${systemReason(error)}.`, {
        file: change.file,
      });
    }
  }
}
