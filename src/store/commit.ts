import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { OverlayFiles } from '../core/files/overlay';
import { isWithin } from '../core/files/paths';
import type { Change } from '../core/model/change';
import { BoardError, conflict } from '../core/model/errors';
import type { Files } from '../core/model/files';
import { MAX_FILE_BYTES } from '../core/model/limits';
import { flushFolder } from './flush';
import { DiskSteps, exists, type Step } from './steps';
import { quietly, systemReason } from './system-errors';

/** Another writer moved or removed what a step relies on. Nothing was written, so plan again. */
export class MovedMeanwhile extends Error {}

export interface CommitOptions {
  readonly temporaryMark?: string;
  /** Sees a step again just before it is taken, if a move or copy may have put a link on its way. */
  readonly recheck: (change: Change) => void;
}

const cannotWrite = (file: string, error: unknown): BoardError =>
  new BoardError('INTERNAL', `Cannot write ${file}: ${systemReason(error)}. Mend that, and try again.`, {
    file,
  });

const isText = (change: Change): boolean =>
  (change.kind === 'edit' && !change.recodes) || change.kind === 'create';

/** A file that grew past the limit could not be read again, not even to make it smaller. */
function requireReadableSize(file: string, bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  const limit = `${MAX_FILE_BYTES / 1024 / 1024} MiB`;
  throw conflict(`${file} would grow past ${limit}, which is the limit. Archive or compact it first.`, {
    file,
  });
}

/** Tries the changes in memory, so that a refusal writes nothing. Edits that follow on from a write join it. */
function rehearse(files: Files, changes: readonly Change[]): Step[] {
  const planned = new OverlayFiles(files, Date.now);
  const lastUse = new Map(changes.map((change) => [change.file, change]));
  const steps: Step[] = [];
  for (const change of changes) {
    const { file, below } = change;
    if (below !== undefined && !planned.stat(below)) throw new MovedMeanwhile();
    const before = change.kind === 'edit' && isText(change) ? planned.read(file) : undefined;
    if (change.kind === 'append')
      requireReadableSize(file, (planned.stat(file)?.size ?? 0) + Buffer.byteLength(change.text));
    // Reading a large log back, only to add a line to it, is wasted unless a later step needs its text.
    if (change.kind !== 'append' || lastUse.get(file) !== change) planned.apply(change);
    const after = isText(change) ? planned.read(file) : undefined;
    // A UTF-16 unit takes at most three bytes, so most texts need not be measured.
    if (before && after && after.text.length * 3 > MAX_FILE_BYTES)
      requireReadableSize(file, Buffer.byteLength(after.text) + (after.bom ? 3 : 0));
    const last = steps.at(-1);
    const joins =
      change.kind === 'edit' && !change.keepsAppends && last?.change.file === file && isText(last.change);
    steps.push(joins ? { ...(steps.pop() ?? last), after } : { change, before, after });
  }
  return steps;
}

/** The same step, taken in `temporary` instead of `folder`. */
function relocated({ change, ...texts }: Step, folder: string, temporary: string): Step {
  const moved = (path: string): string =>
    isWithin(path, folder) ? temporary + path.slice(folder.length) : path;
  const paths = Object.entries(change).flatMap(([key, path]) =>
    ['file', 'to', 'below', 'like'].includes(key) && typeof path === 'string' ? [[key, moved(path)]] : [],
  );
  return { ...texts, change: { ...change, ...(Object.fromEntries(paths) as object) } };
}

/** The steps in runs. Those that build one new folder share a run, and any other is alone. */
function inRuns(steps: readonly Step[]): [Step, ...Step[]][] {
  const runs: [Step, ...Step[]][] = [];
  for (const step of steps) {
    const [run, { partOf }] = [runs.at(-1), step.change];
    if (partOf !== undefined && run?.[0].change.partOf === partOf) run.push(step);
    else runs.push([step]);
  }
  return runs;
}

/** What a step needs, and another writer has taken away. */
function goneFrom({ kind, file, below, partOf }: Change): string | undefined {
  const source = kind === 'edit' || kind === 'move' || kind === 'copy' ? file : undefined;
  return [source, below].find(
    (path) => path !== undefined && !(partOf !== undefined && isWithin(path, partOf)) && !exists(path),
  );
}

/** Writes changes that were planned against `files`. If one fails, the earlier ones are taken back. */
export function commit(files: Files, changes: readonly Change[], options: CommitOptions): void {
  const { temporaryMark = '', recheck } = options;
  const disk = new DiskSteps(temporaryMark);
  let isReshaped = false;
  const take = (step: Step, on: DiskSteps): void => {
    if (isReshaped) recheck(step.change);
    on.take(step);
    isReshaped ||= step.change.kind === 'move' || step.change.kind === 'copy';
  };
  const runs = inRuns(rehearse(files, changes));
  for (const run of runs) {
    let current = run[0].change;
    const { partOf: folder, below } = current;
    const takeAll = (on: DiskSteps, place = (step: Step): Step => step): void => {
      for (const step of run) {
        current = step.change;
        take(place(step), on);
      }
    };
    try {
      if (folder === undefined || exists(folder)) takeAll(disk);
      else {
        disk.buildFolder(folder, below, (temporary) => {
          const inside = new DiskSteps(temporaryMark);
          takeAll(inside, (step) => relocated(step, folder, temporary));
          inside.flush();
        });
      }
      if (run === runs.at(-1)) disk.flush();
    } catch (error) {
      const gone = goneFrom(current);
      const isUndone = disk.takeBack();
      if (error instanceof BoardError) throw error;
      if (gone === undefined) throw cannotWrite('to' in current ? current.to : current.file, error);
      if (isUndone) throw new MovedMeanwhile();
      throw conflict(`Another writer moved ${gone} during this write. Check it, and try again.`, {
        file: gone,
      });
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
  // These files are spent, so one that a power cut brings back does no harm.
  for (const folder of new Set(files.map(dirname))) quietly(() => flushFolder(folder));
}
