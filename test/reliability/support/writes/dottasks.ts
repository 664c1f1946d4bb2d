import { renameSync } from 'node:fs';
import { editing, fileOf } from './given';

export function dottasks({ a, b, held, finished }) {
  const unknownKey = editing(a, 'status:', 'colour: red\nstatus:');
  const misnamed = (project) =>
    renameSync(project.path(fileOf(project, b)), project.path('.tasks/inbox/other.md'));
  return [
    { args: ['set', a, 'phase=later'], given: [unknownKey] },
    ['rename', a, 'renamed'],
    { args: ['claim', a], given: [unknownKey] },
    { args: ['restore', finished], given: [['remove', finished]] },
    { args: ['renew', held], given: [editing(held, /updated: .*/, 'updated: "2026-01-01T00:00:00Z"')] },
    ['dottasks', 'reindex'],
    ['dottasks', 'active-phase', 'inbox'],
    {
      args: ['lint', '--fix'],
      given: [['dottasks', 'reindex'], editing(a, 'phase: inbox', 'phase: old'), misnamed],
    },
    ['dottasks', 'move', b, 'later'],
    ['set', b, 'phase=later', 'title=Beta again', `depends_on=${finished}`],
    { args: ['remove', finished], given: [editing(finished, 'phase: inbox', 'phase: old')] },
  ];
}
