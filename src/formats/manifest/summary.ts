import type { FormatSummary } from '../../operations/on-demand';

export const SUMMARY: FormatSummary = {
  name: 'manifest',
  title: 'Task manifest',
  summary:
    'One TASKS.md with a block for each task, shared by every worktree; made for agents working side by side.',
  placement: 'root',
};
