import { createHash } from 'node:crypto';
import type { BoardMaker } from '../harness';
import type { SeedTask } from '../tasks';

const PATH = 'Boards/Bench.lanework';
const LANES = { todo: 'To Do', doing: 'Doing', done: 'Done', later: 'Backlog' };

const uuid = (seed: string) =>
  createHash('md5')
    .update(seed)
    .digest('hex')
    .replace(/(.{8})(.{4}).(.{3}).(.{3})/, '$1-$2-4$3-8$4-');
const id = (index: number) => uuid(`card ${index}`);

/** As an agent signs them on real boards, each with a time of its own. */
function stamps(index: number) {
  const stamp = (seconds: number) =>
    `{at: ${new Date(Date.UTC(2026, 2, 1, 8, 0, seconds)).toISOString().slice(0, 19)}Z, ` +
    `by: {name: agent-${index % 4}, kind: agent, model: model-5, session: "session ${index % 97}"}}`;
  return `created:  ${stamp(index * 60)}\nmodified: ${stamp(index * 60 + 3601)}`;
}

/** Real cards have both a one-line list of labels and a block of them. */
function labels({ label, priority }: SeedTask) {
  const tag = `{text: "${label}", kind: {type: text, text: Text, icon: {glyph: tag}}}`;
  if (priority === 1) return `labels: [${tag}]`;
  const level = `{text: "${priority === 0 ? 'High' : 'Low'}", rank: ${priority + 1}, kind: {type: "priority", text: "Priority"}}`;
  return `labels:\n  - ${tag}\n  - ${level}`;
}

const cardFile = (task: SeedTask) => `---
schema: 1
kind: card
title: "${task.title}"
order: ${(task.index + 1) * 1024}
${labels(task)}
${stamps(task.index)}
${task.state === 'doing' ? `claimed: {by: agent-${task.index % 4}, until: 2999-01-01T00:00:00Z}\n` : ''}---
${task.description}

## Done when

${task.criteria.map((criterion) => `- [ ] ${criterion}`).join('\n')}
`;

const relationFile = (index: number, dep: number) =>
  `---\nschema: 1\nkind: relation\nrel: depends-on\nto: "lanework://${uuid('board')}/${id(dep)}"\n${stamps(index)}\n---\n`;

/** On the one real board that is published, each card has one comment and no relation. */
const commentOn = ({ index, state, criteria }: SeedTask) => [
  `${PATH}/${uuid(state)}/${id(index)}/comments/${uuid(`on ${index}`)}/index.md`,
  `---\nschema: 1\nkind: comment\n${stamps(index)}\n---\n**Checked.** ${criteria.join('. ')}.\n`,
];

function filesOfCard(task: SeedTask) {
  const folder = `${PATH}/${uuid(task.state)}/${id(task.index)}`;
  return [
    [`${folder}/index.md`, cardFile(task)],
    ...task.deps.map((dep) => [
      `${folder}/relations/${uuid(`${task.index} on ${dep}`)}/index.md`,
      relationFile(task.index, dep),
    ]),
  ];
}

export const board: BoardMaker = {
  format: 'kanban',
  path: PATH,
  statuses: [LANES.todo, LANES.later],
  id,
  files: (tasks) => ({
    [`${PATH}/index.md`]: `---
schema: 1
kind: board
title: "Bench"
id: ${uuid('board')}
config:
  show-card-body: 3
  labels:
    - {type: "round", text: "Round", single: true}
${stamps(0)}
---
`,
    ...Object.fromEntries(
      Object.entries(LANES).map(([key, title], at) => [
        `${PATH}/${uuid(key)}/index.md`,
        `---\nschema: 1\nkind: lane\ntitle: "${title}"\norder: ${(at + 1) * 1024}\n${stamps(at)}\n---\n`,
      ]),
    ),
    ...Object.fromEntries(tasks.flatMap(filesOfCard)),
  }),
  variant: {
    name: 'kanban, real shape',
    files: (tasks) => ({
      ...board.files(tasks.map((task) => ({ ...task, deps: [] }))),
      ...Object.fromEntries(tasks.map(commentOn)),
    }),
  },
  archive: (tasks) =>
    Object.fromEntries(tasks.map((task) => [`${PATH}/.trash/${id(task.index)}/index.md`, cardFile(task)])),
};
