import { resolve } from 'node:path';
import { unmetDependencies } from '../../../core/model/task';
import { utcSeconds } from '../../../core/text/time';
import { plural, shorten } from '../../../core/text/words';
import type { WorkBoard } from '../board';
import { spell, textIn } from '../log/event';
import { typeOf } from '../log/fold';
import { timeOf } from '../log/ulid';
import { linkToFile, literal, markdownTable, mention, statusWord, ticketLink } from '../markdown';
import { openConflicts } from '../sections';
import { describeConflict } from '../story';
import { isOpen, type WorkTask } from '../task';
import { portablePath } from './frozen';

const HORIZONS = ['Now', 'Next', 'Later'] as const;
const LONGEST_EPIC_SUMMARY = 400;

export const isBlocked = (task: WorkTask): boolean =>
  isOpen(task) && (task.status === 'blocked' || task.dependencies.some(({ reason }) => reason !== null));

function horizonOf(task: WorkTask): (typeof HORIZONS)[number] {
  if (task.priority === 'P0' || task.status === 'in_progress') return 'Now';
  return task.priority === 'P1' || (task.priority === 'P2' && !isBlocked(task)) ? 'Next' : 'Later';
}

/** Tasks under their outermost epic, in epic order. Those with none come last. */
export function byEpic(board: WorkBoard, tasks: readonly WorkTask[]): [WorkTask | undefined, WorkTask[]][] {
  const epics = board.tasks.filter((task) => task.epic === task);
  const groups = new Map([...epics, undefined].map((epic): [WorkTask | undefined, WorkTask[]] => [epic, []]));
  for (const task of tasks) groups.get(task.epic)?.push(task);
  return [...groups].filter(([, members]) => members.length > 0);
}

export function blockersOf(board: WorkBoard, task: WorkTask): string[] {
  return unmetDependencies(task).map(({ ref }) => {
    const target = board.find(ref);
    return target ? (ticketLink(target) ?? mention(target)) : 'an item that is not in the log';
  });
}

const row = (board: WorkBoard, task: WorkTask): string[] => [
  ticketLink(task) ?? '—',
  task.title === task.id ? '(untitled)' : literal(task.title),
  literal(spell(typeOf(task.item.fields) ?? '—')),
  literal(task.priority ?? '—'),
  statusWord(task),
  blockersOf(board, task).join(', ') || '—',
];

function epicHeading(board: WorkBoard, epic: WorkTask, within: readonly WorkTask[], folder: string): string {
  const counted = within.filter((task) => task !== epic && task.status !== 'cancelled');
  const progress = `${counted.filter((task) => !isOpen(task)).length} of ${counted.length} done`;
  const plan = textIn(epic.item.fields.plan);
  const about = [
    literal(
      shorten(
        board
          .body(epic)
          .trim()
          .split(/\n\s*\n/)[0] ?? '',
        LONGEST_EPIC_SUMMARY,
      ),
    ),
    plan && linkToFile('The plan', portablePath(folder, resolve(board.location.root, `./${plan}`))),
  ];
  const heading = [mention(epic), literal(epic.priority ?? ''), progress].filter(Boolean).join('  ·  ');
  return `### ${heading}\n${about.filter(Boolean).join(' ')}`.trimEnd();
}

/** A list item for each open conflict, with the command that settles it. */
export function conflictItems(board: WorkBoard): string[] {
  return board.tasks
    .filter(({ item }) => item.conflicts.length > 0)
    .flatMap((task) =>
      openConflicts(task).map((event) => {
        const field = spell(event.set?.field);
        // Whoever pastes the command must not run text from the log.
        const command = /^\w+$/.test(task.id + field)
          ? ` Resolve with \`plainboard worklog resolve ${task.id} --field ${field} --take remote\`, or \`local\`.`
          : '';
        return `- **${mention(task)}** — conflict: ${literal(describeConflict(event))}.${command}`;
      }),
    );
}

export const DIAGRAM_HEADING = '## Dependencies\n\n```mermaid';
/** Mermaid refuses to draw more. */
const MOST_EDGES_DRAWN = 500;

function dependencyDiagram(open: readonly WorkTask[]): string {
  const edges = open.flatMap((task) =>
    unmetDependencies(task).flatMap(({ target }) => (target ? [[target, task] as const] : [])),
  );
  const drawn = edges.slice(0, MOST_EDGES_DRAWN);
  const numbers = new Map([...new Set(drawn.flat())].map((task, index) => [task, index]));
  const label = (title: string): string =>
    shorten(title, 60).replace(/[^\p{L}\p{N} .,-]/gu, (mark) => `#${mark.codePointAt(0)};`);
  return [
    DIAGRAM_HEADING,
    'graph LR',
    ...[...numbers].map(([{ title }, number]) => `  n${number}["${label(title)}"]`),
    ...drawn.map(([from, to]) => `  n${numbers.get(from)} --> n${numbers.get(to)}`),
    '```',
    ...(edges.length > drawn.length ? [`\n_${edges.length - drawn.length} more are not drawn._`] : []),
  ].join('\n');
}

/** The roadmap's time is that of the last change, so that one log always gives one text. */
export const roadmapTime = ({ log }: WorkBoard): string => utcSeconds(timeOf(log.through()) ?? 0);

/** `folder` is where the file will lie, which its links depend on. */
export function renderRoadmap(board: WorkBoard, folder: string, withDiagram = false): string {
  const open = board.tasks.filter((task) => isOpen(task) && !task.item.orphan);
  const members = new Map(byEpic(board, board.tasks));
  const openGroups = byEpic(board, open);
  // An epic is the heading of its items. With none open, it stands alone.
  const listed = openGroups.flatMap(([epic, group]) =>
    group.length > 1 ? group.filter((task) => task !== epic) : group,
  );
  const sections = HORIZONS.map((horizon) => {
    const groups = byEpic(
      board,
      listed.filter((task) => horizonOf(task) === horizon),
    ).flatMap(([epic, group]) => {
      const rows = group.filter((task) => task !== epic).map((task) => row(board, task));
      return [
        epic ? epicHeading(board, epic, members.get(epic) ?? [], folder) : '### Outside any epic',
        rows.length > 0 ? markdownTable(['#', 'Item', 'Type', 'Priority', 'Status', 'Blocked by'], rows) : [],
      ].flat();
    });
    return `## ${horizon}\n\n${groups.join('\n\n') || '_Nothing._'}`;
  });
  const orphans = board.tasks.filter(({ item }) => item.orphan).length;
  const attention = [
    ...conflictItems(board),
    ...(orphans > 0
      ? [`- ${plural(orphans, 'item')} with no \`create\` event left out; \`plainboard lint\` says where.`]
      : []),
  ];
  const counts = [
    `${plural(openGroups.filter(([epic]) => epic).length, 'epic')} in flight`,
    plural(open.filter((task) => task.epic !== task).length, 'open item'),
    `${open.filter(isBlocked).length} blocked`,
  ];
  const time = roadmapTime(board);
  const body = [
    '> This file is generated from `.work/todo.jsonl`. Edits will be overwritten.\n' +
      '> To change the roadmap, change the work items, then run `plainboard worklog roadmap-render`.',
    `# Roadmap — ${literal(textIn(board.config().get('project.name')) ?? 'this project')}`,
    `_${board.tasks.length > 0 ? `Generated ${time.slice(0, 10)}. ` : ''}${counts.join(', ')}._`,
    ...sections,
    ...(withDiagram ? [dependencyDiagram(open)] : []),
    ...(attention.length > 0 ? [`## Needs attention\n\n${attention.join('\n')}`] : []),
  ].join('\n\n');
  return `<!-- GENERATED by worklog roadmap-render. DO NOT EDIT. -->
<!-- source-hash: ${board.host.sha256(body).slice(0, 8)} -->
<!-- generated-at: ${time} -->

${body}
`;
}
