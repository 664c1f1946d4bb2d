import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { lazy } from '../../../src/core/model/lazy';
import { newBoard } from '../../support/every-format';
import { Project, temporaryFolder } from '../../support/project';
import { attempt, attemptWithFault, verbsRunBy } from './running';
import { common } from './writes/common';
import { dottasks } from './writes/dottasks';
import { kanban } from './writes/kanban';
import { manifest } from './writes/manifest';
import { projectWide } from './writes/project';
import { worklog } from './writes/worklog';

// Every write that the fault harness tries. Each is a command, or has `args` for one, or a `verb` and its `input`.
// `given` are the commands and functions that prepare for it, on the starting board or the project from `start`.
// Titles differ in their first word, by which the harness follows a task.

const LISTS = { manifest, dottasks, kanban, worklog, project: projectWide };
const ONLY = new RegExp(process.env.PLAINBOARD_WRITES ?? '');

export const ARE_ALL_CHOSEN = !process.env.PLAINBOARD_WRITES;
export const GROUPS = Object.keys(LISTS);

/** Alpha is ready, Beta and Gamma need it, Held is claimed, and Finished is done. */
export async function startingBoard(format) {
  const { project, ids, words } = await newBoard(format, ['Alpha', 'Beta', 'Gamma', 'Held', 'Finished']);
  const [a, b, c, held, finished] = ids;
  for (const id of [b, c]) await project.run('dependencies', { id, add: [a] });
  for (const id of [held, finished]) await project.run('claim', { id });
  await project.run('status', { id: finished, status: words.done });
  return { project, names: { format, a, b, c, held, finished, words } };
}

export function copyOf({ root }) {
  // A new board takes its name from the folder.
  const copy = new Project({}, join(temporaryFolder(), 'shed'));
  cpSync(root, copy.root, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
  return copy;
}

/** The project just before the write and after an undisturbed run, with the calls and verbs that made the difference. */
async function rehearse(write, board) {
  const original = copyOf(write.start?.() ?? board);
  for (const step of write.given ?? []) {
    if (!Array.isArray(step)) step(original);
    else {
      const { code, stderr } = await attempt(original, { args: step });
      assert.equal(code, 0, `${step.join(' ')}: ${stderr}`);
    }
  }
  const clean = copyOf(original);
  const { result, verbs } = await verbsRunBy(() => attemptWithFault(clean, write));
  assert.equal(result.code, 0, `${write.name}: ${result.stderr}`);
  return { original, clean, steps: result.steps, verbs };
}

async function listOf(group) {
  const { project: board, names } = await startingBoard(group === 'project' ? 'worklog' : group);
  return [...(group === 'project' ? [] : common(names)), ...LISTS[group](names)].map((entry) => {
    const given = Array.isArray(entry) ? { args: entry } : entry;
    const write = {
      ...given,
      name: given.args?.join(' ') ?? given.verb,
      rehearsal: lazy(() => rehearse(write, board)),
    };
    return write;
  });
}

const lists = Object.fromEntries(GROUPS.map((group) => [group, lazy(() => listOf(group))]));

export const chosenWritesIn = async (group) => (await lists[group]()).filter(({ name }) => ONLY.test(name));
