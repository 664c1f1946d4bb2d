import assert from 'node:assert/strict';
import { cpSync, renameSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { BRIEF, entry } from '../../manifest/support/board';
import { FORMAT_NAMES, newBoard } from '../../support/every-format';
import { Project, temporaryFolder } from '../../support/project';
import { run } from './running';

// Every write that the fault harness tries. Each is a command, or `{ args, given }` with the commands and
// functions that prepare for it. Titles differ in their first word, by which the harness follows a task.

/** Alpha is ready, Beta and Gamma need it, Held is claimed, and Finished is done. */
export async function startingBoard(format) {
  const { project, ids, words } = await newBoard(format, ['Alpha', 'Beta', 'Gamma', 'Held', 'Finished']);
  const [a, b, c, held, finished] = ids;
  for (const id of [b, c]) await project.run('dependencies', { id, add: [a] });
  for (const id of [held, finished]) await project.run('claim', { id });
  await project.run('status', { id: finished, status: words.done });
  return { project, names: { format, a, b, c, held, finished, words } };
}

const fileOf = (project, id) => {
  const session = project.session();
  return relative(project.root, session.read(session.location(id)).find(id).file);
};
const files = (content) => (project) => project.write(content);
const editing = (id, from, to) => (project) => {
  const file = fileOf(project, id);
  project.write({ [file]: project.read(file).replace(from, to) });
};

const common = ({ format, a, b, c, held, finished, words }) => [
  { args: ['init', format], start: () => new Project() },
  ['add', 'Fresh', '--body', 'Some text', '--deps', a],
  ['claim', a],
  ['claim'],
  ...(format === 'manifest' || format === 'kanban' ? [['renew', held, '--lease', '2h']] : []),
  ['release', held],
  ['status', held, words.done, '--evidence', 'Seen'],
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

const json = (value) => files({ 'input.json': JSON.stringify(value) });
const task = (ref, more) => entry(ref, { title: `${ref} task`, ...more });

function manifest({ a, b, c, finished }) {
  const briefed = [a, finished].map((id) => files({ [`.local/tasks/tasks/${id}.md`]: '## Intent\nWhy.\n' }));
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
    own(['drop', b, c, '--reason', 'Unwanted'], files({ [`.local/tasks/tasks/${b}.md`]: 'Text\n' })),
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
    own(['recurring', 'add', 'Sweep', '--every', '7d', '--do', 'x']),
    {
      args: ['manifest', 'migrate'],
      start: () =>
        new Project({ '.claude/TASKS.md': '- [todo] T1 - One\n- [done] T2 - Two\n- [todo] T3 - Three\n' }),
    },
    { args: ['lint', '--fix'], given: [editing(b, `${b} [todo]`, `${b}[todo]`)] },
  ];
}

function dottasks({ a, b, held, finished }) {
  const unknownKey = editing(a, 'status:', 'colour: red\nstatus:');
  const misnamed = (project) =>
    renameSync(project.path(fileOf(project, b)), project.path('.tasks/inbox/other.md'));
  return [
    { args: ['set', a, 'phase=later'], leavesBoth: 'Alpha' },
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
  ];
}

function kanban({ a, b, c, finished, words }) {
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
  ];
}

function worklog({ a, finished }) {
  const own = (args, ...given) => ({ args: ['worklog', ...args], given });
  const unended = (project) =>
    project.write({ '.work/todo.jsonl': project.read('.work/todo.jsonl').trimEnd() });
  const debris = (project) =>
    project.write({ '.work/todo.jsonl': `<<<<<<< HEAD\n${project.read('.work/todo.jsonl')}` });
  return [
    own(['compact', '--yes']),
    own(
      ['compact', '--yes'],
      ['worklog', 'compact', '--yes'],
      ['worklog', 'reopen', finished],
      ['worklog', 'close', a],
    ),
    own(
      ['plan-capture', '--file', 'plan.md'],
      files({ 'plan.md': '# Roofing\n\n## Tasks\n\n- [ ] Felt it\n- [ ] Nail it\n' }),
    ),
    own(['roadmap-render']),
    own(['roadmap-snapshot']),
    own(['status', '--no-commit']),
    own(['wiki-add', 'page.md', '--key', 'page', '--title', 'Page'], files({ 'page.md': '# Page\n' })),
    own(['mend'], debris),
    { args: ['lint', '--fix'], given: [unended] },
  ];
}

const OWN = { manifest, dottasks, kanban, worklog };

export const writesOn = (names) =>
  [...common(names), ...OWN[names.format](names)].map((write) =>
    Array.isArray(write) ? { args: write } : write,
  );

export function copyOf(project) {
  // A new board takes its name from the folder.
  const copy = new Project({}, join(temporaryFolder(), 'shed'));
  cpSync(project.root, copy.root, { recursive: true, preserveTimestamps: true });
  return copy;
}

/** The project just before the write. */
export async function preparedFor({ given = [], start }, board) {
  const project = start?.() ?? copyOf(board);
  for (const step of given) {
    if (!Array.isArray(step)) step(project);
    else assert.equal((await run(project, step)).code, 0, step.join(' '));
  }
  return project;
}
