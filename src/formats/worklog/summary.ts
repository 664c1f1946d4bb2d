import type { FormatSummary } from '../../operations/on-demand';

export const SUMMARY: FormatSummary = {
  name: 'worklog',
  title: 'Worklog',
  summary: 'An append-only log of events that branches merge without conflicts, with plans and reports.',
  placement: 'root',
};
