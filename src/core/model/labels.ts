import type { FieldSpec } from './syntax';

/** The settable field that holds a task's labels: `labels` on some boards, `area` on others. */
export const labelField = ({ fields }: { readonly fields: readonly FieldSpec[] }): string | undefined =>
  fields.find(({ name, settable }) => settable && (name === 'labels' || name === 'area'))?.name;
