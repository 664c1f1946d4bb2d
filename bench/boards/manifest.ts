import type { BoardMaker } from '../harness';
import type { SeedTask } from '../tasks';

const ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz';

/** Scattered like minted ids. The multiplier is odd, so no two indexes share one. */
const id = (index: number) =>
  `k${[15, 10, 5, 0].map((bits) => ALPHABET[((index * 7919) >> bits) & 31]).join('')}`;

export const block = ({ index, state, title, deps, priority, label, description, criteria }: SeedTask) =>
  [
    `## ${id(index)} [${state}] ${title}`,
    'created: 2026-03-01',
    `deps: ${deps.map(id).join(', ') || '-'}`,
    'exec: agent',
    'model: sonnet',
    'effort: M',
    ...(priority === 1 ? [] : [`priority: p${priority}`]),
    `area: ${label}`,
    `do: ${description}`,
    `done-when: ${criteria.join('; ')}`,
    ...(state === 'doing' ? [`lease: agent-${index % 4}@builder ${Date.now() + 86_400_000}`] : []),
    '',
  ].join('\n');

export const board: BoardMaker = {
  format: 'manifest',
  path: '.claude/TASKS.md',
  statuses: ['todo', 'backlog'],
  id,
  files: (tasks) => ({ '.claude/TASKS.md': ['# Tasks: bench\n', ...tasks.map(block)].join('\n') }),
  archive: (tasks) => ({
    '.claude/TASKS_ARCHIVE.md': ['# Tasks Archive: bench\n', ...tasks.map(block)].join('\n'),
  }),
};
