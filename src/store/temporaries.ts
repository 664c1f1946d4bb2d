import { rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { FolderEntry } from '../core/model/files';
import { isAlive } from './processes';
import { quietly } from './system-errors';

const TEMPORARY = /^\.tmp\..*[.-]([\da-f]{8})[\da-f]{8}\.tmp$/s;

const hex = (value: number): string => value.toString(16).padStart(8, '0');

/** Some formats' readers skip names that start with `.tmp.`, and others names that end in `.tmp`. */
export function temporaryBeside(path: string, mark: string): string {
  const tag = hex(process.pid) + hex(Math.floor(Math.random() * 2 ** 32));
  return join(dirname(path), `.tmp.${basename(path).slice(0, 60)}.${mark}${tag}.tmp`);
}

/** The write's own outcome is what counts, so this never fails. */
export const discard = (path: string): void => quietly(() => rmSync(path, { recursive: true, force: true }));

/** Whether a killed writer left this. No temporary is the only copy of anything. */
export function isAbandoned({ name }: FolderEntry): boolean {
  const pid = TEMPORARY.exec(name)?.[1];
  return pid !== undefined && !isAlive(parseInt(pid, 16));
}
