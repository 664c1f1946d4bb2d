import { resolve } from 'node:path';
import type { DocumentLink } from 'vscode-languageserver';
import { isWithin } from '../../src/core/files/paths';
import type { Task } from '../../src/core/model/task';
import { textOf, type Span } from '../../src/core/text/edits';
import { DiskFiles } from '../../src/store/disk-files';
import type { Request } from '../handlers';
import { holds } from '../workspace/lines';
import type { BoardFile, Part } from './board-file';
import { isLog } from './logs';
import { placeOf } from './places';

const LIKE_A_PATH = /^(?=[\w@+-]*[./])[\w.@+-][\w./@+-]{1,300}$/;

const mayHaveLinks = ({ board, path }: BoardFile, task: Task): boolean =>
  task.dependencies.some(({ target }) => target && target.file !== path) ||
  (task.parent !== undefined && board.resolve(task.parent)?.file !== path) ||
  board.facts(task).ticket?.url !== undefined ||
  Object.values(board.ownFields(task)).some((value) => typeof value === 'string' && LIKE_A_PATH.test(value));

/** From a reference to the file of its task, from an id to its brief or its ticket, and from a field to the file it names. */
export async function documentLinks({ file, workspace, each }: Request): Promise<DocumentLink[]> {
  const { board, snapshot, lines } = file;
  const { root } = board.location;
  // Not the watched disk: the board does not depend on the files that its fields name.
  const disk = new DiskFiles();
  const isFile = new Map<string, boolean>();
  const links: DocumentLink[] = [];
  const link = (span: Span, target: string, tooltip: string): unknown =>
    links.push({ range: file.range(span), target, tooltip });
  const addLinks = ({ task, syntax }: Part): void => {
    const brief = task && syntax.id && board.brief?.(task);
    const isDeclared = task && syntax.id && task.file === file.path && holds(task.span, syntax.id.start);
    const ticket = isDeclared && !brief ? board.facts(task).ticket : undefined;
    if (brief && syntax.id) link(syntax.id, workspace.uriOf(brief.file), 'Open the brief');
    if (ticket?.url && syntax.id) link(syntax.id, ticket.url, `Open the ticket ${ticket.key}`);
    for (const { ref, span } of syntax.references) {
      const target = board.resolve(ref);
      if (!target || target.file === file.path) continue;
      const { uri, whole } = placeOf(workspace, { snapshot, task: target });
      link(span, whole.start.line > 0 ? `${uri}#L${whole.start.line + 1}` : uri, 'Open the task');
    }
    for (const { valueSpan } of syntax.fields) {
      const value = textOf(lines.text, valueSpan);
      const path = LIKE_A_PATH.test(value) ? resolve(root, value) : undefined;
      if (path === undefined || !isWithin(path, root)) continue;
      if (!isFile.has(path)) isFile.set(path, disk.stat(path)?.kind === 'file');
      if (isFile.get(path)) link(valueSpan, workspace.uriOf(path), 'Open the file');
    }
  };
  if (!isLog(file)) await each(file.parts(), addLinks);
  else await each(board.tasks, (task) => mayHaveLinks(file, task) && file.partsOf(task).forEach(addLinks));
  return links;
}
