import assert from 'node:assert/strict';
import { run } from './running';
import { startingBoard } from './writes';

const BODY = 'Some *text*, and a [link](docs/a.md).\n\n- [x] One\n- [ ] Two\n\n```sh\nmake roof\n```';

const FURNISHINGS = {
  manifest: ({ a, b, c }) => [
    [
      'manifest',
      'add',
      '--title',
      'Briefed',
      '--do',
      'x',
      '--done-when',
      'y',
      '--effort',
      'S',
      '--brief',
      '## Intent\nWhy.',
    ],
    ['manifest', 'recurring', 'add', 'Sweep', '--every', '7d', '--do', 'Sweep up'],
    ['manifest', 'merge', c, b, '--reject'],
    ['manifest', 'draft', 'An idea'],
    ['manifest', 'status', 'fail', a, 'Broke'],
  ],
  dottasks: () => [
    ['dottasks', 'active-phase', 'inbox'],
    ['dottasks', 'reindex'],
  ],
  kanban: ({ a }) => [
    ['set', a, 'labels=roof,wood', 'priority=High', 'due=2027-03-01', 'waiting=Rain', 'color=red'],
    ['kanban', 'attach', a, 'Board.lanework/.gitignore', '--name', 'notes.txt'],
  ],
  worklog: ({ a }) => [
    ['worklog', 'compact', '--yes'],
    ['worklog', 'update', a, '--add-label', 'roof'],
    ['worklog', 'link', a, '--system', 'github', '--key', '7'],
  ],
};

/** A board with each kind of file that its format has. */
export async function furnishedBoard(format) {
  const { project, names } = await startingBoard(format);
  const common = [
    ['set', names.b, `body=${BODY}`],
    ['note', names.a, 'Noted'],
    ...(format === 'worklog' ? [] : [['remove', names.finished]]),
  ];
  for (const args of [...common, ...FURNISHINGS[format](names)]) {
    const { code, stderr } = await run(project, args);
    assert.equal(code, 0, stderr);
  }
  return project;
}

export const SAMPLES = {
  checklist: `---\ntitle: Shed\n---\n# Shed\n\nRoof\n====\n\n- [ ] **Felt** it #roof @sam\n  - [x] Buy felt\n\n  ${BODY}\n\n1. [-] Paint <!-- later -->\n\n---\n`,
  issues: JSON.stringify([
    {
      number: 1,
      title: 'Felt',
      state: 'OPEN',
      body: 'Depends on #2\n- [ ] #2',
      labels: [{ name: 'roof' }],
      assignees: [{ login: 'sam' }],
      createdAt: '2027-01-01T00:00:00Z',
      milestone: { title: 'May' },
      comments: [{ body: 'Yes', author: { login: 'sam' } }],
    },
    {
      number: 2,
      title: 'Nail',
      state: 'CLOSED',
      stateReason: 'NOT_PLANNED',
      labels: [],
      url: 'https://example.test/2',
    },
  ]),
  backlogConfig: 'project_name: "Shed"\nstatuses: ["To Do", "In Progress", "Done"]\ntask_prefix: task\n',
  backlogTask: `---\nid: task-1\ntitle: Felt\nstatus: To Do\nlabels:\n  - roof\ndependencies: [task-2]\ncreated_date: '2027-01-01 10:00'\nordinal: 1000\n---\n\n## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\n${BODY}\n<!-- SECTION:DESCRIPTION:END -->\n`,
  query: 'status:todo,doing -label:"two words" -is:done a',
  plan: `---\ntitle: Roofing\n---\n# Roofing\n\n${BODY}\n\n## Tasks\n\n- [ ] (P1) Felt it\n  Why.\n  - [ ] Nail it\n`,
  shellCommand:
    'cd docs && sed -i "s/a/b/" \'a b.md\' | tee -a $HOME/log > out.md; cat <<EOF >> b.md\ntext\nEOF\nmv a $(pwd)/b',
};
