import { spawnSync } from 'node:child_process';
import { Project, temporaryFolder } from '../../support/project';

export const FORMATS = ['manifest', 'dottasks', 'kanban', 'worklog'];
export const DONE = { manifest: 'done', dottasks: 'DONE', kanban: 'Done', worklog: 'done' };

/** A project with a shared board of these tasks, and a home of its own for the launcher. */
export async function boardOf(format, ...titles) {
  const project = new Project();
  project.env = { XDG_DATA_HOME: temporaryFolder() };
  await project.run('init', { format, shared: true });
  const ids = [];
  for (const title of titles) ids.push((await project.run('add', { title })).id);
  return { project, ids };
}

/** Runs a line of shell in a project, as git and Claude Code do. */
export const shell = (project, command, input = '', program = 'sh') =>
  spawnSync(program, ['-c', command], {
    cwd: project.root,
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, NODE_OPTIONS: undefined, ...project.env },
    encoding: 'utf8',
    input,
  });

export async function until(holds) {
  while (!(await holds())) await new Promise((resolve) => setTimeout(resolve, 25));
}
