import { cpSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { editing, fileOf, files, verb } from './given';

export function kanban({ a, b, c, finished, words }) {
  const [HERE, THERE] = ['Board.lanework', 'Other.lanework'];
  const COMMENT = '00000000-0000-4000-8000-000000000001';
  const inCard = (id, name, text) => (project) =>
    project.write({ [join(dirname(fileOf(project, id)), name)]: text });
  const comment = inCard(a, `comments/${COMMENT}/index.md`, '---\nschema: 1\n---\nSaid\n');
  const picture = files({ 'shot.png': 'Pixels' });
  const furnished = [comment, picture, ['kanban', 'attach', a, 'shot.png']];
  const other = ['init', 'kanban', 'Other'];
  const handCopy = (project) =>
    cpSync(dirname(project.path(fileOf(project, a))), project.path(`${HERE}/.trash/${a}`), {
      recursive: true,
    });
  const own = (args, ...given) => ({ args: ['--board', HERE, 'kanban', ...args], given });
  return [
    ['status', a, words.done],
    { args: ['reorder', c, b], given: [editing(b, /order: \d+/, 'order: 1024')] },
    { args: ['restore', finished], given: [['remove', finished]] },
    own(['lane', 'add', 'Later', '--before', words.done]),
    own(['lane', 'reorder', words.done, words.ready]),
    own(['lane', 'trash', words.ready]),
    own(['lane', 'restore', words.ready], ['kanban', 'lane', 'trash', words.ready]),
    own(['empty-trash'], ...furnished, ['remove', finished], ['kanban', 'lane', 'trash', words.ready]),
    own(['attach', a, 'shot.png'], picture),
    own(['detach', a, 'shot.png'], ...furnished),
    own(['remove-comment', a, COMMENT], comment),
    own(['restore-comment', a, COMMENT], comment, ['kanban', 'remove-comment', a, COMMENT]),
    own(['erase-comments'], comment, ['kanban', 'remove-comment', a, COMMENT], ['dep', 'rm', b, a]),
    own(['copy', a], ...furnished),
    own(['copy', a, b, '--to', THERE], ...furnished, other),
    own(['lane', 'copy', words.ready, '--to', THERE], ...furnished, other),
    own(['move', a, '--to', THERE], ...furnished, other),
    own(['move', a, b, '--to', THERE], other),
    own(['move', a, '--to', THERE], ['kanban', 'duplicate', 'Other']),
    own(['lane', 'move', words.ready, '--to', THERE], other),
    own(['duplicate', 'Other'], ...furnished),
    own(['template', 'save', 'Plan']),
    own(['template', 'use', 'Plan', 'Other'], ['kanban', 'template', 'save', 'Plan']),
    own(['heal'], inCard(a, 'loose.txt', 'Text'), inCard(b, 'attachments', 'Squatter')),
    {
      args: ['lint', '--fix'],
      given: [editing(c, 'title:', 'deleted: 2026-01-01T00:00:00Z\ntitle:'), handCopy],
    },
    own(['lane', 'rename', words.done, 'Over']),
    own(['lane', 'set', words.done, 'collapsed=true']),
    own(['reorder', c, a]),
    // Every card needs a new rank. Once some have theirs, a second run finds room between them.
    ...[7, 5000].map((tie) => ({
      ...own(['reorder', c, b], ...[a, b].map((id) => editing(id, /order: \d+/, `order: ${tie}`))),
      varies: /order: /,
    })),
    own(['restore', finished, '--lane', words.ready, '--before', b], ['remove', finished]),
    own(['comment', a, 'Answered', '--reply-to', COMMENT], comment),
    own(['edit-comment', a, COMMENT, 'Unsaid'], comment),
    own(['set', 'title=Shed']),
    own(['guide'], (project) =>
      ['CLAUDE.md', '.gitignore'].forEach((name) => rmSync(project.path(`${HERE}/${name}`))),
    ),
    verb('kanban.renameLane', { lane: words.done, title: 'Over' }),
    verb('kanban.renameBoard', { title: 'Shed' }),
    verb('kanban.duplicateCard', { id: a }),
    { ...verb('kanban.copyCard', { id: a, to: THERE }, other), board: HERE },
    { ...verb('kanban.moveCard', { id: a, to: THERE }, other), board: HERE },
    verb('kanban.eraseCard', { id: finished }, ['remove', finished]),
  ];
}
