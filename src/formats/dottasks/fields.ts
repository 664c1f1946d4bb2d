import type { FieldSpec } from '../../core/model/syntax';

/** The eight fields, in canonical order. */
export interface Fields {
  readonly id: string;
  readonly phase: string;
  readonly status: string;
  readonly depends_on: readonly string[];
  readonly created: string;
  readonly updated: string;
  readonly claimed_by: string | null;
  readonly claimed_at: string | null;
}

export const FIELD_SPECS: readonly FieldSpec[] = [
  {
    name: 'id',
    type: 'text',
    settable: false,
    description: "Lowercase words joined by hyphens; unique in the tree, and the file's name.",
  },
  {
    name: 'phase',
    type: 'text',
    settable: true,
    required: true,
    description: 'The folder that holds the task.',
  },
  { name: 'status', type: 'status', settable: false, description: 'One of the statuses in config.yml.' },
  {
    name: 'depends_on',
    type: 'ids',
    settable: true,
    description: 'Tasks that must be done first: `id`, or `path:id` in another project.',
  },
  { name: 'created', type: 'date', settable: false, description: 'When the task was created, in UTC.' },
  {
    name: 'updated',
    type: 'date',
    settable: false,
    description: 'When a tool last changed the task, in UTC.',
  },
  { name: 'claimed_by', type: 'text', settable: false, description: 'Who holds the task, or null.' },
  { name: 'claimed_at', type: 'date', settable: false, description: 'When the claim was taken, or null.' },
];

export const FIELD_NAMES = FIELD_SPECS.map(({ name }) => name);
export const REQUIRED_FIELDS = ['id', 'phase', 'status', 'created', 'updated'] as const;
export const TIMESTAMP_FIELDS = ['created', 'updated', 'claimed_at'] as const;
