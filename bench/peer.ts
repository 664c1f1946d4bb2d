import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { SeedTask } from './tasks';

export const PEER_VERSION = '1.52.0';

/** Backlog.md's native program, without the Node launcher that npm puts before it. */
export function installPeer(): string {
  const prefix = join(
    process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'),
    'plainboard',
    `backlog-${PEER_VERSION}`,
  );
  const program = join(prefix, 'node_modules', `backlog.md-${process.platform}-${process.arch}`, 'backlog');
  if (!existsSync(program)) {
    mkdirSync(prefix, { recursive: true });
    execFileSync('npm', [
      'install',
      '--prefix',
      prefix,
      '--no-audit',
      '--no-fund',
      `backlog.md@${PEER_VERSION}`,
    ]);
  }
  return program;
}

const STATUSES = { todo: 'To Do', doing: 'In Progress', done: 'Done' };

const taskFile = ({ index, title, state, label, deps, priority, description, criteria }: SeedTask) => `---
id: TASK-${index + 1}
title: ${title}
status: ${STATUSES[state]}
assignee: []
created_date: '2026-03-01 08:00'
labels:
  - ${label}
dependencies:${deps.map((dep) => `\n  - TASK-${dep + 1}`).join('') || ' []'}
priority: ${['high', 'medium', 'low'][priority]}
ordinal: ${(index + 1) * 1000}
---

## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
${description}
<!-- SECTION:DESCRIPTION:END -->

## Acceptance Criteria
<!-- AC:BEGIN -->
${criteria.map((criterion, number) => `- [ ] #${number + 1} ${criterion}`).join('\n')}
<!-- AC:END -->
`;

/** The same tasks as a Backlog.md project that does not consult git, which is its quickest mode. */
export const peerFiles = (tasks: readonly SeedTask[]) => ({
  'backlog/config.yml': [
    'project_name: "bench"',
    'default_status: "To Do"',
    `statuses: ${JSON.stringify(Object.values(STATUSES))}`,
    'filesystem_only: true',
    'remote_operations: false',
    'check_active_branches: false',
    'auto_commit: false',
    'task_prefix: "task"\n',
  ].join('\n'),
  ...Object.fromEntries(
    tasks.map((task) => [
      `backlog/tasks/task-${task.index + 1} - ${task.title.replaceAll(' ', '-')}.md`,
      taskFile(task),
    ]),
  ),
});
