import type { FormatSummary } from '../../operations/on-demand';

export const SUMMARY: FormatSummary = {
  name: 'dottasks',
  title: '.tasks',
  summary: 'One Markdown file for each task, in phase folders; merges well across branches.',
  placement: 'root',
};
