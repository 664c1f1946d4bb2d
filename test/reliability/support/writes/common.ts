import { FORMAT_NAMES } from '../../../support/every-format';
import { Project } from '../../../support/project';
import { verb } from './given';

export const common = ({ format, a, b, c, held, finished, words }) => [
  { args: ['init', format], start: () => new Project() },
  ['add', 'Fresh', '--body', 'Some text', '--deps', a],
  ['claim', a],
  ['claim'],
  ...(format === 'manifest' || format === 'kanban' ? [['renew', held, '--lease', '2h']] : []),
  ['release', held],
  ['status', held, words.done, '--evidence', 'Seen'],
  ['done', held],
  verb('move', { id: a, status: words.active }),
  ['set', a, 'title=Alpha again', 'body=New text'],
  ['set', b, 'title=Beta again', `depends_on=${c},${finished}`],
  ['dep', 'add', b, finished],
  ['dep', 'rm', b, a],
  ['note', a, 'Noted'],
  ['remove', format === 'worklog' ? c : finished],
  ...FORMAT_NAMES.filter((other) => other !== format).map((to) => [
    'convert',
    '--to',
    to,
    '.',
    '--from',
    format,
  ]),
];
