import { taskFile } from '../support/dottasks';
import { A, B, C, close, create, evAt, lines, snapshot, update } from '../worklog/support/log';

// One small board of each format, with a file for every reader, and the questions that reach those readers.

const TITLE = 'Réparer le café תיקון';
const json = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

const manifest = {
  files: {
    '.claude/TASKS.md': `# Tasks: shed
<!-- board-format: 1 -->

## T1 [todo] ${TITLE}
created: 2026-03-01
deps: T0
area: entrée
priority: p0
do: Mend it.

Prose.
~~~
## T9 [todo] An example
~~~

## T2 [todo] Walls
deps: T1, T3
do: Paint.

## T3 [todo] Walls
do: Paint.

## T4 [todo] Floor
blocker: the key

## R01 [recurring] Sweep
every: 7d
do: Sweep.
`,
    '.claude/TASKS_ARCHIVE.md': '# Tasks Archive: shed\n\n## T0 [done] Plan\ncompleted: 2026-02-27\n',
    '.claude/tasks/T3.md': '## Intent\nA façade.\n\n## Decisions\nUse lime.\n\n## Gotchas\nRain.\n',
    '.claude/journal/2026-03-02.jsonl': json(
      { ts: '2026-03-02T00:30:00+07:00', kind: 'note', id: 'T1', title: 'Déjà vu' },
      { ts: '2026-03-02T09:00:00+07:00', kind: 'title', v: 'Roof day' },
    ),
    '.claude/TASKS_DEDUPE_LEDGER.jsonl': json({ a: 'T2', b: 'T3', verdict: 'rejected', date: '2026-03-02' }),
    '.local/tasks/status.d/1772400000000-7-0000.log': '1772400000\tana\tT3\tdone\ttz:+07:00 evidence:séché\n',
    '.local/tasks/status.log': '1772300000\tana\tT3\tdoing\n1772300001\tana\tT4\tbacklog\n',
    '.local/tasks/drafts/draft-fenêtre-1-7.md':
      '<!-- nf-tasks-draft\nfrom: yard 2026-03-01\nwhy: Cold\n-->\n\n# Fix the window\n\n**do:** Putty it.\n',
  },
  questions: [
    ['list', { all: true }],
    ['list', { archived: true }],
    ['list', { filter: 'label:entrée' }],
    ['search', { text: 'façade' }],
    ['search', { text: 'café' }],
    ['show', { id: 'T1' }],
    ['manifest.timeline', { grep: 'déjà' }],
    ['manifest.timeline', {}],
    ['manifest.acceptDraft', { draft: 'draft-fenêtre-1-7.md' }],
    ['manifest.archive', {}],
    ['set', { id: 'T1', fields: { effort: 'L' } }],
    ['restore', { id: 'T0' }],
    ['list', { all: true }],
  ],
  /** The files in which something that does not decode must be reported by `lint`. A draft is, when it is accepted. */
  isLinted: (name) => !name.includes('drafts'),
};

const dottasks = {
  files: {
    '.tasks/config.yml':
      'version: 1\nstatuses:\n  - À faire\n  - Commencé\n  - Terminé\nroles:\n  done: Terminé\n',
    '.tasks/build/roof.md': taskFile('roof', { status: 'Terminé', body: `# ${TITLE}\n\nA façade.\n` }),
    '.tasks/build/walls.md': taskFile('walls', { status: 'À faire', deps: ['roof'] }),
    '.tasks/build/floor.md': taskFile('floor', { status: 'À faire' }).replace('[]', '\n  - walls'),
    '.tasks/.archive/plan.md': taskFile('plan', { status: 'Terminé' }),
  },
  questions: [
    ['list', { all: true }],
    ['list', { archived: true }],
    ['search', { text: 'façade' }],
    ['show', { id: 'roof' }],
    ['claim', {}],
    ['status', { id: 'walls', status: 'Terminé' }],
    ['rename', { id: 'walls', to: 'sides' }],
    ['restore', { id: 'plan' }],
    ['list', { all: true }],
  ],
  isLinted: () => true,
};

const worklog = {
  files: {
    '.work/config.yml': 'version: 1\nproject:\n  name: Café\npaths:\n  plans: "plans #1 50%"\n',
    '.work/todo.jsonl': lines(
      create(1, A, TITLE, { labels: ['entrée'], body: 'A façade.' }),
      create(2, B, 'Walls', { depends_on: [A, C] }),
      update(3, B, { priority: 'P0' }),
    ),
    '.work/done.jsonl': lines({
      ...snapshot(9, C, 5, { title: 'Plan', status: 'done' }),
      history: evAt(8),
      history_lines: 2,
    }),
    [`.work/history/${evAt(8)}.jsonl`]: lines(create(4, C, 'Plan'), close(5, C)),
    '.work/published.json': '{\n  "roadmap": {\n    "title": "Roadmap"\n  }\n}\n',
    'plans #1 50%/2026-03-01-été.md': '---\nslug: été\n---\n\n# Summer\n',
    'draft.md': '# Hiver\n\n## Tasks\n- [ ] (P1) Gutter\n  Clear it.\n  - [x] Ladder\n- [ ] Stove\n',
  },
  questions: [
    ['list', { all: true }],
    ['search', { text: 'façade' }],
    ['show', { id: C }],
    ['worklog.reportFacts', { week: '2026-W10' }],
    ['worklog.update', { id: A, del_labels: ['entrée'] }],
    ['worklog.capturePlan', { file: 'draft.md', supersedes: 'été' }],
    ['worklog.wikiAdd', { file: 'draft.md', key: 'draft', title: 'Draft' }],
    ['worklog.renderRoadmap', {}],
    ['list', { all: true }],
  ],
  isLinted: (name) => /^\.work\/[^/]+$/.test(name),
};

export const SAMPLES = { manifest, dottasks, worklog };
