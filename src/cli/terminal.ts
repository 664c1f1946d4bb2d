import { fstatSync, statSync } from 'node:fs';
import { devNull } from 'node:os';

/** Loading `tty` takes a tenth of a short command, so files, pipes and the null device are ruled out first. */
export function isTerminal(descriptor: number): boolean {
  const stats = fstatSync(descriptor);
  if (!stats.isCharacterDevice()) return false;
  if (process.platform !== 'win32' && stats.rdev === statSync(devNull).rdev) return false;
  return process.getBuiltinModule('node:tty').isatty(descriptor);
}
