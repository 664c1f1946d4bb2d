import { Project } from '../../support/project';

export const FORMATS = ['manifest', 'dottasks', 'kanban', 'worklog'];

/** One board in a project, as an agent at a terminal reaches it. */
export class TestBoard {
  constructor(
    readonly project,
    readonly path,
  ) {}

  static async create(format, project = new Project(), name = 'Demo') {
    const input = { format, ...{ manifest: { shared: true }, kanban: { name } }[format] };
    return new TestBoard(project, (await project.run('init', input)).path);
  }

  run = (verb, input, as) => this.project.run(verb, input, { board: this.path, as });
  show = (id) => this.run('show', { id, archived: true });
  add = async (title, more = {}) => (await this.run('add', { title, ...more })).id;
  tasks = async () => (await this.run('list', { all: true })).tasks;

  get statuses() {
    const session = this.project.session({ board: this.path });
    return session.read(session.location()).statuses;
  }

  status = (state) => this.statuses.find((status) => status.state === state).name;
  addReady = (title, more) => this.add(title, { status: this.status('ready'), ...more });
}

/** A project with a board of each format. */
export async function everyFormat() {
  const project = new Project();
  const boards = {};
  for (const format of FORMATS) boards[format] = await TestBoard.create(format, project);
  return { project, boards };
}

/** Forty layers of two tasks, each of which depends on both tasks of the layer below. */
export function layeredTasks() {
  const layer = (index) => ['a', 'b'].map((side) => `${side}${index}`);
  const layers = Array.from({ length: 40 }, (_, index) =>
    layer(index).map((id) => [id, { deps: index === 0 ? [] : layer(index - 1) }]),
  );
  return Object.fromEntries(layers.flat());
}

/** One transparent pixel. */
export const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==';
