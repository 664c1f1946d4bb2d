import { relative } from 'node:path';

// What the lists of writes are spelled with.

export const verb = (name, input, ...given) => ({ verb: name, input, given });

export const fileOf = (project, id) => {
  const session = project.session();
  return relative(project.root, session.read(session.location(id)).find(id).file);
};

export const files = (content) => (project) => project.write(content);

export const editing = (id, from, to) => (project) => {
  const file = fileOf(project, id);
  project.write({ [file]: project.read(file).replace(from, to) });
};

/** Without git's sample hooks, which every copy would carry. */
export function committed(project) {
  if (!project.exists('.git')) project.git('init', '-q', '--template=');
  project.commit();
}
