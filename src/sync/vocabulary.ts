// What the built-in trackers have in common.

/** Fields that an issue has no place for, and that lines at the foot of its body carry. */
export const FOOTER_FIELDS = [
  'parent',
  'depends_on',
  'assignee',
  'estimate',
  'plan',
  'unplanned',
  'discovered_during',
];
export const CARRIED_FIELDS = ['body', 'labels', 'milestone', ...FOOTER_FIELDS];

export const markedId = (text: string): string | null => /worklog:([0-9A-Z]{26})/.exec(text)?.[1] ?? null;

export const builtInCapabilities = (system: string): object => ({
  system,
  supports: ['push', 'pull', 'get', 'close'],
  types: { epic: 'Issue', story: 'Issue', task: 'Issue', subtask: 'Issue' },
  marker: { style: 'html_comment', template: '<!-- worklog:{ulid} -->' },
  fields: Object.fromEntries(CARRIED_FIELDS.map((name) => [name, 'supported'])),
  // Gitea 1.25 shortens a longer title, and GitHub is taken to allow 256 characters.
  max_title: 255,
});
