import type { FormatSummary } from '../../operations/on-demand';

export const SUMMARY: FormatSummary = {
  name: 'kanban',
  title: 'Lanework',
  summary: 'A folder for each lane and card, with comments and attachments.',
  placement: 'anywhere',
};
