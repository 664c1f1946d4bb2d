import { join, relative, resolve } from 'node:path';
import type { BoardLocation } from '../../core/model/board';
import { BoardError, notFound, orRefusal, usage } from '../../core/model/errors';
import type { Files } from '../../core/model/files';
import { boardsNamed } from '../../operations/discovery';
import type { Session } from '../../operations/session';
import { findBacklog, fromBacklog } from './from-backlog';
import { fromBoard } from './from-board';
import { fromChecklist } from './from-checklist';
import { fromIssues } from './from-issues';
import type { Source } from './source';

const USUAL_NAME = /^(?:(?:todo|tasks)\.md|issues\.json)$/i;
const USUAL_FOLDERS = ['.', '.claude', '.codex', 'docs'];

export const fromText = (path: string, text: string): Source =>
  /\.json$/i.test(path) || /^\s*(?:\{|\[\s*[{\]])/.test(text)
    ? fromIssues(path, text)
    : fromChecklist(path, text);

function fromPath(files: Files, path: string): Source | undefined {
  if (files.stat(path)?.kind === 'file') return fromText(path, files.read(path)?.text ?? '');
  const project = findBacklog(files, path);
  return project && fromBacklog(files, project);
}

/** What a project has in the usual places that is not a board, but could become one. */
export function importableIn(session: Session, root: string): Source[] {
  const { files } = session.host;
  const paths = USUAL_FOLDERS.flatMap((folder) => files.list(join(root, folder)))
    .filter(
      ({ name, path }) => USUAL_NAME.test(name) && !session.formats.some((f) => f.at(path, session.host)),
    )
    .map(({ path }) => path);
  return [root, ...paths].flatMap((path) => {
    const source = orRefusal(() => fromPath(files, path));
    return !source || source instanceof BoardError ? [] : source;
  });
}

async function ofBoard(session: Session, location: BoardLocation): Promise<Source> {
  const sender = (await session.format(location.format).teamwork?.())?.sender;
  if (!sender) throw usage(`A ${location.format} board cannot be converted.`);
  return fromBoard(session.read(location), sender);
}

function onlyImportable(session: Session, root: string): Source {
  const [first, ...others] = importableIn(session, root);
  if (!first) throw notFound(`There is nothing to convert in ${root}. Name a board or a file with --from.`);
  if (others.length === 0) return first;
  const names = [first, ...others].map(({ path }) => relative(session.host.cwd, path));
  throw usage(`Several things here could be imported. Choose one with --from: ${names.join(', ')}`);
}

/** What `from` or `--board` names; without either, the board in reach or else the one thing to import. */
export async function findSource(session: Session, from: string | undefined): Promise<Source> {
  const { host, options, formats } = session;
  const name = from ?? (typeof options.board === 'string' ? options.board : undefined);
  if (name === undefined) {
    if (session.boards().length > 0) return ofBoard(session, session.location());
    return onlyImportable(session, session.project().root);
  }
  const path = resolve(host.cwd, name);
  if (boardsNamed(formats, name, host).length > 0) return ofBoard(session, session.on(name).location());
  if (!host.files.stat(path)) throw notFound(`There is no file or folder ${path}.`, { file: path });
  return fromPath(host.files, path) ?? onlyImportable(session, path);
}
