import { formats } from '../../src/formats/registry';
import { Project } from './project';

export const FORMAT_NAMES = formats.map(({ name }) => name);

/** A board made through the product's own verbs, with its tasks' ids and its words for each state. */
export async function newBoard(format, titles = []) {
  const project = new Project();
  await project.run('init', { format });
  const ids = [];
  for (const title of titles) ids.push((await project.run('add', { title })).id);
  const session = project.session();
  const { statuses } = session.read(session.location());
  const words = Object.fromEntries(statuses.toReversed().map(({ state, name }) => [state, name]));
  return { project, ids, words };
}
