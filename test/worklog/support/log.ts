import { itemJson } from '../../../src/formats/worklog/log/fold';
import { ulidOf } from '../../../src/formats/worklog/log/ulid';
import { Project } from '../../support/project';

export const TODO = '.work/todo.jsonl';
export const DONE = '.work/done.jsonl';

/** Monday 2 March 2026, 09:00 UTC. */
export const START = Date.UTC(2026, 2, 2, 9);

/** The id of an event made so many minutes after START. */
export const evAt = (minute, salt = 0) =>
  ulidOf(START + minute * 60_000, salt.toString(16).padStart(20, '0'));

export const [A, B, C, D, E] = [...'ABCDE'].map((letter) => evAt(0).slice(0, 10) + letter.repeat(16));

export const event = (minute, item, op, rest = {}) => ({
  actor: 'ana',
  ev: evAt(minute),
  item,
  op,
  ts: `${new Date(START + minute * 60_000).toISOString().slice(0, 19)}Z`,
  ...rest,
});

export const create = (minute, item, title, fields = {}) =>
  event(minute, item, 'create', {
    set: { kind: 'feature', level: 'task', priority: 'P2', status: 'todo', title, ...fields },
  });
export const update = (minute, item, set, rest = {}) => event(minute, item, 'update', { set, ...rest });
export const close = (minute, item, status = 'done') => event(minute, item, 'close', { set: { status } });
export const dispute = (minute, item, field, local, remote) =>
  event(minute, item, 'conflict', { actor: 'sync', set: { field, local, remote, remote_rev: 'r1' } });

/** A snapshot as other tools write it. */
export const snapshot = (minute, item, through, set) =>
  event(minute, item, 'snapshot', {
    actor: 'compactor',
    set: { kind: 'feature', level: 'task', priority: 'P2', status: 'todo', ...set },
    through: through === undefined ? undefined : evAt(through),
  });

export const lines = (...events) =>
  events.map((line) => `${typeof line === 'string' ? line : JSON.stringify(line)}\n`).join('');

/** A project with a worklog of these lines, as another tool would have left it. */
export const worklog = (...events) => new Project({ [TODO]: lines(...events) });

/** A project made by `init`, with these lines added. */
export async function initialised(...events) {
  const project = new Project();
  await project.run('init', { format: 'worklog', name: 'Shop' });
  return project.write({ [TODO]: lines(...events) });
}

export const append = (project, ...events) =>
  project.write({ [TODO]: project.read(TODO) + lines(...events) });

export const eventsIn = (project, file = TODO) =>
  project
    .read(file)
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

export function boardOf(project) {
  const session = project.session();
  return session.read(session.location());
}

/** Every item, sorted by id, as `worklog fold` prints it. */
export const fold = (project) =>
  [...boardOf(project).log.items.values()]
    .map((item) => itemJson(item.id, item))
    .sort((a, b) => (a.id < b.id ? -1 : 1));

export const itemOf = (project, id) => fold(project).find((item) => item.id === id);

export const findingsOf = (project, kind) =>
  boardOf(project)
    .findings()
    .filter((finding) => kind === undefined || finding.kind === kind);

export const applyFix = (project, fix) =>
  project.session().commit({ location: boardOf(project).location, plan: () => fix });
