import { BRIEF, entry } from '../../../manifest/support/board';
import { Project } from '../../../support/project';
import { editing, files, verb } from './given';

const brief = (id) => `.local/tasks/tasks/${id}.md`;
const json = (value) => files({ 'input.json': JSON.stringify(value) });
const task = (ref, more) => entry(ref, { title: `${ref} task`, ...more });

export function manifest({ a, b, c, held, finished }) {
  const briefed = [a, finished].map((id) => files({ [brief(id)]: '## Intent\nWhy.\n' }));
  const chore = ['manifest', 'recurring', 'add', 'Sweep', '--every', '7d', '--do', 'x'];
  const draft = files({ '.local/tasks/drafts/draft-roof-1-1.md': '# Roof\n' });
  const split = {
    schema: 'board-split/1',
    op: 'review-it',
    shape: 'eyes',
    tasks: [
      task('look', { role: 'owner', title: 'Owner: look', exec: 'manual', deps: ['@source'], brief: BRIEF }),
    ],
    dependents: { [b]: 'keep', [c]: '@look' },
  };
  const own = (args, ...given) => ({ args: ['manifest', ...args], given });
  return [
    { args: ['manifest', 'init', '--sync'], start: () => new Project() },
    { args: ['rename', a, 'k0000'], given: briefed },
    { args: ['restore', finished], given: [...briefed, ['remove', finished]] },
    ['reorder', c, a],
    own(['reconcile']),
    own(['archive'], ...briefed),
    own(['end'], ...briefed),
    own(['tidy'], ['manifest', 'status', 'forbidden', b, '--reason', 'No']),
    own(['add', '--title', 'Fresh', '--do', 'x', '--done-when', 'y', '--effort', 'S', '--brief', 'Text']),
    own(['set', a, '--do', 'Another thing', '--reason', 'Changed']),
    own(['status', 'backlog', b, c]),
    own(['status', 'fail', a, 'Broke']),
    own(['status', 'block', a, 'Rain']),
    own(['run']),
    own(['brief', 'note', a, 'Noted'], ...briefed),
    own(['merge', c, b]),
    own(['drop', b, c, '--reason', 'Unwanted'], files({ [brief(b)]: 'Text\n' })),
    own(['forget', finished], ...briefed, ['manifest', 'archive']),
    own(['relocate', '--to', 'sync'], ...briefed, ['manifest', 'archive']),
    own(['split', a, '--input', 'input.json'], json(split)),
    own(
      ['converge-apply', '--input', 'input.json'],
      draft,
      json({ tasks: [task('one', { draft: 'draft-roof-1-1.md' }), task('two', { deps: ['@one'] })] }),
    ),
    own(['gather', 'reject', '--all', '--reason', 'No'], draft),
    own(['log', 'Logged work', 'Other work']),
    own(['decide', a, '--choice', 'Felt', '--rejected', 'Tin', '--reason', 'Cheap']),
    own(['hygiene', '--apply']),
    chore,
    {
      args: ['manifest', 'migrate'],
      start: () =>
        new Project({ '.claude/TASKS.md': '- [todo] T1 - One\n- [done] T2 - Two\n- [todo] T3 - Three\n' }),
    },
    { args: ['lint', '--fix'], given: [editing(b, `${b} [todo]`, `${b}[todo]`)] },
    own(['status', 'forbidden', b, '--reason', 'No']),
    own(['status', 'unblock', a], ['manifest', 'status', 'block', a, 'Rain']),
    own(['status', 'did', 'R01'], chore),
    own(['recurring', 'set', 'R01', '--every', '2w'], chore),
    own(['recurring', 'drop', 'R01'], chore),
    own(
      ['set', a, '--done-when', 'It is dry', '--reason', 'Clearer'],
      files({ [brief(a)]: '## Done-when\nOld.\n' }),
    ),
    own(['set', '--batch', 'input.json'], json({ changes: [a, b].map((id) => ({ id, effort: 'L' })) })),
    own(['deps', 'set', b, c]),
    own(['note', a, 'Noted']),
    own(['move', c, '--before', a]),
    own(['draft', 'Roof']),
    own(['gather', 'accept', 'draft-roof-1-1.md'], draft),
    own(['journal', 'Rain all day']),
    own(
      ['decide', '--ack', '--all'],
      ['manifest', 'decide', a, '--choice', 'Felt', '--rejected', 'Tin', '--reason', 'Cheap'],
    ),
    own(['comments', 'drop', '1'], editing(a, /^/, '<!-- Loose -->\n')),
    own(
      ['backfill-path', '--apply'],
      ['set', a, 'area=lib'],
      files({ '.gitmodules': '[submodule "lib"]\n\tpath = lib\n', 'lib/': '' }),
    ),
    own(['board', '--no-open']),
    { args: ['claim', a], given: [editing(held, /(lease: \S+) \d+/, '$1 1000000000000')] },
    verb(
      'restore',
      { id: finished, status: 'todo' },
      ['dep', 'add', b, finished],
      ['remove', finished, '--force'],
    ),
    verb('manifest.finish', { id: held, evidence: 'Seen' }),
    verb('manifest.forbid', { id: b, reason: 'No' }),
    verb('manifest.writeBrief', { id: a }),
  ];
}
