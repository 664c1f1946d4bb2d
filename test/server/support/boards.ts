import { tree } from '../../support/dottasks';
import { Project } from '../../support/project';

export const MANIFEST = '.claude/TASKS.md';
export const SAND = '.tasks/build/sand-door.md';
export const HANG = '.tasks/build/hang-door.md';
export const PAINT = '.tasks/build/paint-door.md';

/** A chain of three, a task whose id starts with another's, and an archived dependant. */
export const doors = (more = {}) =>
  new Project(
    tree({
      'sand-door': { body: '# Sand the door\n' },
      'sand-door-frame': { status: 'DONE', body: '# Smooth the frame\n' },
      'hang-door': { deps: ['sand-door', 'sand-door-frame'], body: '# Hang the door\n' },
      'paint-door': { deps: ['hang-door'], body: '# Paint 🎨 it\n\nDust 🧹 from sand-door settles first.\n' },
      'old-door': { archived: true, deps: ['sand-door'] },
      ...more,
    }),
  );

export const SHED = `# Tasks: shed

## k4d7e [todo] Paint the shed 🎨
deps: -
effort: M
do: Two coats.
done-when: It is green.

## k5f8g [todo] Hang the 🚪 after k4d7e
deps: k4d7e, T1
effort: S
do: Use three hinges.
done-when: It swings.

## k6g9h [todo] Fit the lock
deps: k5f8g
do: See docs/lock.md.
done-when: It locks.

## k7h0j [done] Paint it
duplicate-of: k4d7e
`;

export const shed = (text = SHED, more = {}) =>
  new Project({
    [MANIFEST]: text,
    '.claude/TASKS_ARCHIVE.md': '# Archive\n\n## T1 [done] Pour the slab\ndo: Before k4d7e.\n',
    '.claude/tasks/k6g9h.md': '## Intent\n\nWait for the paint of k4d7e to dry.\n',
    ...more,
  });
