import { parseDocument } from 'yaml';
import type { BoardMaker } from './harness';
import { seedTasks, type SeedTask } from './tasks';

type Files = Record<string, string>;

/** A kind of board. On each, the first task is ready and every task has the id that its maker gives it. */
export interface Shape {
  readonly name: string;
  files(board: BoardMaker, size: number): Files;
}

const ofTasks = (name: string, change: (task: SeedTask, size: number) => Partial<SeedTask>): Shape => ({
  name,
  files: (board, size) => board.files(seedTasks(size, 2).map((task) => ({ ...task, ...change(task, size) }))),
});

const ofText = (name: string, change: (text: string) => string): Shape => ({
  name,
  files: (board, size) =>
    Object.fromEntries(
      Object.entries(board.files(seedTasks(size, 2))).map(([path, text]) => [path, change(text)]),
    ),
});

const inBlockStyle = (text: string) =>
  text.replace(/^---\n([^]*?\n)---\n/, (_all, yaml: string) => {
    return `---\n${parseDocument(yaml).toString({ collectionStyle: 'block', lineWidth: 0 })}---\n`;
  });

const earlier = (index: number, most: number) =>
  Array.from({ length: Math.min(index, most) }, (_, step) => index - 1 - step);

export const USUAL: Shape = { name: 'usual', files: (board, size) => board.files(seedTasks(size)) };

export const SHAPE_SIZE = 10_000;

export const SHAPES: readonly Shape[] = [
  ofTasks('long-bodies', ({ description }) => ({ description: `${description} `.repeat(16).trim() })),
  ofTasks('non-ascii', ({ title, description }) => ({
    title: `${title} für 請求書 🧾`,
    description: `Проверить ${description} חשבונית café`,
  })),
  ofText('crlf', (text) => text.replaceAll('\n', '\r\n')),
  ofText('block-yaml', inBlockStyle),
  ofTasks('chain', ({ index }) => ({ state: 'todo', deps: earlier(index, 1) })),
  // One task in ten stays free, so that there is work to claim.
  ofTasks('dense', ({ index }) => ({ deps: index % 10 === 0 ? [] : earlier(index, 10) })),
  ofTasks('all-findings', ({ index }, size) => ({ state: 'todo', deps: index < 20 ? [] : [size + index] })),
  {
    name: 'big-archive',
    files(board, size) {
      const tasks = seedTasks(size * 11, 2);
      const finished = tasks.slice(size).map((task): SeedTask => ({ ...task, state: 'done', deps: [] }));
      return { ...board.files(tasks.slice(0, size)), ...board.archive(finished) };
    },
  },
];

/** 200,000 unrelated files around 30 small boards, each in a project of its own below `packages`. */
export function crowdedWorkspace(boards: readonly BoardMaker[]): Files {
  const files: Files = {};
  for (let index = 0; index < 200_000; index++) {
    const place = index % 2 ? `node_modules/m${index % 999}` : `packages/p${index % 60}/src/d${index % 499}`;
    files[`${place}/f${index}.${index % 10 ? 'js' : 'md'}`] = '';
  }
  for (let index = 0; index < 30; index++) {
    for (const [path, text] of Object.entries(boards[index % boards.length].files(seedTasks(100, index))))
      files[`packages/p${index * 2}/${path}`] = text;
  }
  return files;
}
