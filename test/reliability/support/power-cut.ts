import assert from 'node:assert/strict';
import { dirname } from 'node:path';

/** Locks, temporaries and what only tidying up removes: a power cut may undo these in any order. */
const PASSING = /[.-]lock\b[^/]*(?:\/[^/]*)?$|\/\.locks$|\.tmp$|fake-tracker/;

/** The names that a call adds to folders or takes from them. */
function namesChanged({ name, target, second }) {
  if (name === 'renameSync') return [target, second];
  if (name === 'linkSync' || name === 'symlinkSync') return [second];
  return /^(?:rmSync|unlink)/.test(name) ? [target] : [];
}

/**
 * A power cut keeps only what was flushed. So a write's calls must flush each text before it gets its name, and each
 * folder before another is changed and before the end. Then a power cut leaves only what a kill could.
 */
export function assertOutlastsPowerCut(steps, root) {
  const [texts, folders] = [new Set(), new Set()];
  for (const step of steps.filter(({ target, second }) => `${target} ${second}`.includes(root))) {
    const { name, target, flushes } = step;
    if (name === 'fsyncSync') [texts, folders].forEach((unflushed) => unflushed.delete(target));
    if (/^(?:write|append)/.test(name) && !flushes) texts.add(target);
    if (name === 'cpSync') texts.add(step.second);
    const changed = namesChanged(step).filter((path) => !PASSING.test(path));
    if (changed.length === 0) continue;
    const own = changed.map(dirname);
    const isSideBySide = name === 'unlink';
    const waiting = [...folders].filter((folder) => !own.includes(folder) && !isSideBySide);
    waiting.push(...[...texts].filter((path) => path === target || !PASSING.test(path)));
    assert.deepEqual(waiting, [], `not flushed before ${name} ${changed}: ${waiting}`);
    for (const folder of own) folders.add(folder);
  }
  const left = [...folders, ...[...texts].filter((path) => !PASSING.test(path))];
  assert.deepEqual(left, [], `not flushed at the end: ${left}`);
}
