import { tree } from './dottasks';
import { Project } from './project';

/** The same small boards as a manifest and as a `.tasks` tree. Tasks are numbered, and given as lists of dependencies. */
export const BOTH_FORMATS = [
  {
    format: 'manifest',
    path: '.claude/TASKS.md',
    words: { ready: 'todo', active: 'doing', done: 'done' },
    id: (number) => `T${number}`,
    board: (tasks) =>
      new Project({
        '.claude/TASKS.md': [
          '# Tasks: test\n<!-- board-format: 1 -->\n',
          ...tasks.map(
            (deps, n) =>
              `## T${n} [todo] Title of T${n}\ndeps: ${deps.map((dep) => `T${dep}`).join(', ') || '-'}\n`,
          ),
        ].join('\n'),
      }),
  },
  {
    format: 'dottasks',
    path: '.tasks',
    words: { ready: 'PENDING', active: 'IN_PROGRESS', done: 'DONE' },
    id: (number) => `t${number}`,
    board: (tasks) =>
      new Project({
        '.tasks/': '',
        ...tree(
          Object.fromEntries(tasks.map((deps, n) => [`t${n}`, { deps: deps.map((dep) => `t${dep}`) }])),
        ),
      }),
  },
];

export const independent = (count) => Array.from({ length: count }, () => []);
