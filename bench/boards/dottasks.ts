import type { BoardMaker } from '../harness';
import type { SeedTask } from '../tasks';

const STATUSES = { todo: 'PENDING', doing: 'IN_PROGRESS', done: 'DONE' };
const id = (index: number) => `work-item-${index}`;
const now = `"${new Date().toISOString().slice(0, 19)}Z"`;

const taskFile = ({ index, phase, state, deps, title, description, criteria }: SeedTask) => `---
id: ${id(index)}
phase: ${phase}
status: ${STATUSES[state]}
depends_on: [${deps.map(id).join(', ')}]
created: "2026-03-01T08:00:00Z"
updated: ${now}
claimed_by: ${state === 'doing' ? `agent-${index % 4}` : null}
claimed_at: ${state === 'doing' ? now : null}
---

# ${title}

## Description

${description}

## Acceptance criteria

${criteria.map((criterion) => `- [ ] ${criterion}`).join('\n')}

## Notes
`;

export const board: BoardMaker = {
  format: 'dottasks',
  path: '.tasks',
  // By default the only move from PENDING is a claim, so the tree has one more status to move to.
  statuses: ['PENDING', 'LATER'],
  id,
  generate: ['dottasks', 'reindex'],
  files: (tasks) => ({
    '.tasks/config.yml':
      'version: 1\nstatuses: [LATER, PENDING, IN_PROGRESS, DONE]\nroles: {ready: PENDING, claimed: IN_PROGRESS}\n',
    ...Object.fromEntries(tasks.map((task) => [`.tasks/${task.phase}/${id(task.index)}.md`, taskFile(task)])),
  }),
  archive: (tasks) =>
    Object.fromEntries(tasks.map((task) => [`.tasks/.archive/${id(task.index)}.md`, taskFile(task)])),
};
