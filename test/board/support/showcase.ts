import { Project } from '../../support/project';

const DAY_MS = 86_400_000;
const daysAgo = (days) => new Date(Date.now() - days * DAY_MS).toISOString().slice(0, 10);

const WINDOWS_BODY = `A window is a span in which the water stays below the height that a route allows.

- [x] Find where the curve crosses the height
- [x] Merge spans less than ten minutes apart
- [ ] Leave a margin of 40 minutes before the flood
- [ ] Return \`404\` for an unknown station`;

// id, status, title, area, dependencies and other fields
const TASKS = [
  ['k2h7c', 'done', 'Predict heights from harmonic constants', 'model', '', { completed: daysAgo(9) }],
  ['k3v9d', 'done', "Find each day's low tides", 'model', 'k2h7c', { completed: daysAgo(2) }],
  ['k5r2m', 'done', "Load stations from the survey's CSV", 'data', '', { completed: daysAgo(1) }],
  [
    'k6t4w',
    'todo',
    'Serve safe walking windows',
    'api',
    'k3v9d, k5r2m',
    { priority: 'p0', body: WINDOWS_BODY },
  ],
  [
    'k4p8e',
    'todo',
    'Draw the tide curve',
    'app design',
    'k2h7c',
    { body: '- [x] Axes\n- [ ] Night shading\n- [ ] Drag to read a height' },
  ],
  ['k1c3x', 'todo', 'Store routes with their lowest crossing', 'data', 'k5r2m', {}],
  ['k7b8n', 'todo', 'Warn when the tide turns', 'api app', 'k6t4w, k2n6j', { priority: 'p0' }],
  ['k2n6j', 'todo', 'Register phones for push messages', 'app', '', {}],
  ['k8f3q', 'todo', 'Cache predictions for a day', 'api', 'k6t4w', { priority: 'p2' }],
  [
    'k9g5s',
    'todo',
    'Add the storm surge forecast',
    'data',
    '',
    { blocker: 'an API key from the weather office' },
  ],
  ['k3d5y', 'todo', 'Plan a walk along a route', 'app', 'k6t4w, k1c3x, k4p8e', {}],
  ['k5m1a', 'backlog', 'Work offline for a week', 'app', 'k8f3q, k3d5y', {}],
  ['k6w2b', 'backlog', 'Share a planned walk as a link', 'app', 'k3d5y', { priority: 'p2' }],
  ['k8z4r', 'backlog', 'Release the public beta', 'launch', 'k5m1a, k7b8n, k9g5s', {}],
  ['k9e7t', 'backlog', 'Show heights in feet', 'app', '', { priority: 'p2' }],
  [
    'k0j9v',
    'forbidden',
    'Guess heights where no station is near',
    'model',
    '',
    { reason: 'a wrong guess can strand someone' },
  ],
];

function block([id, status, title, area, deps, { body = '', ...others }]) {
  const fields = {
    created: daysAgo(80),
    deps: deps || '-',
    effort: 'M',
    area,
    ...others,
    do: `${title}.`,
    'done-when': 'A test shows it on three stations.',
  };
  const lines = Object.entries(fields).map(([name, value]) => `${name}: ${value}`);
  return [`## ${id} [${status}] ${title}`, ...lines, ...(body ? ['', body] : []), ''].join('\n');
}

/** A believable manifest board in mid-flight, with three claims and twelve weeks of archive. */
export async function showcase(root) {
  const finishedDaysAgo = [
    3, 4, 8, 10, 11, 12, 16, 17, 22, 24, 25, 26, 31, 37, 38, 40, 45, 46, 53, 59, 60, 67,
  ];
  const archive = finishedDaysAgo.map((days) =>
    block([
      `ka${String(days).padStart(3, '0')}`,
      'done',
      `Calibrate station ${days}`,
      'data',
      '',
      { completed: daysAgo(days) },
    ]),
  );
  const project = new Project(
    {
      '.claude/TASKS.md': ['# Tasks: tidepool\n', ...TASKS.map(block)].join('\n'),
      '.claude/TASKS_ARCHIVE.md': ['# Archive\n', ...archive].join('\n'),
    },
    root,
  );
  await project.run('claim', { id: 'k6t4w', lease: '24m' }, { as: 'claude' });
  await project.run('claim', { id: 'k1c3x', lease: '4m' }, { as: 'codex' });
  await project.run('claim', { id: 'k4p8e' });
  return project;
}
