import {
  DocumentHighlightKind,
  type DocumentHighlight,
  type Location,
  type LocationLink,
  type ReferenceParams,
} from 'vscode-languageserver';
import type { Task } from '../../src/core/model/task';
import type { Request } from '../handlers';
import { holds } from '../workspace/lines';
import type { Snapshot } from '../workspace/snapshot';
import { BoardFile } from './board-file';
import { mentionAt, mentionsOf } from './mentions';
import { atHome, locationOf, placeOf } from './places';

export function definition({ file, offset, client, workspace }: Request): LocationLink[] | Location | null {
  const mention = mentionAt(file, offset);
  if (!mention?.target) return null;
  const { uri, range, whole } = placeOf(workspace, atHome(workspace, file.snapshot, mention.target));
  if (!client.textDocument?.definition?.linkSupport) return { uri, range };
  const originSelectionRange = file.range(mention.span);
  return [{ originSelectionRange, targetUri: uri, targetRange: whole, targetSelectionRange: range }];
}

export async function highlights({ file, offset, each }: Request): Promise<DocumentHighlight[] | null> {
  const task = mentionAt(file, offset)?.target;
  if (!task) return null;
  const found: DocumentHighlight[] = [];
  await each(mentionsOf(file, task), ({ span, role }) => {
    const kind = role === 'declaration' ? DocumentHighlightKind.Write : DocumentHighlightKind.Read;
    found.push({ range: file.range(span), kind });
  });
  return found;
}

/** The files that hold tasks or are about them, the archive included. Each may come more than once. */
function* filesOf({ board }: Snapshot): Generator<string> {
  for (const tasks of [board.tasks, board.shelved()])
    for (const task of tasks) yield* board.filesOf?.(task) ?? board.syntax(task).map(({ file }) => file);
}

/** Across all boards in the workspace, since one may refer to another. */
async function findMentions(request: Request, task: Task, withDeclaration: boolean): Promise<Location[]> {
  const { workspace, each } = request;
  const found: Location[] = [];
  for (const snapshot of workspace.snapshots()) {
    const searched = new Set<string>();
    await each(filesOf(snapshot), (path) => {
      if (searched.size === searched.add(path).size || !workspace.buffers.text(path).includes(task.id))
        return;
      const file = new BoardFile(workspace, snapshot, path);
      for (const { span, role } of mentionsOf(file, task))
        if (withDeclaration || role !== 'declaration')
          found.push({ uri: workspace.uriOf(path), range: file.range(span) });
    });
  }
  return found;
}

export async function references(request: Request, { context }: ReferenceParams): Promise<Location[] | null> {
  const { file, offset, workspace } = request;
  const named = mentionAt(file, offset)?.target;
  if (named) return findMentions(request, named, context.includeDeclaration);
  // Where a task's id is not written in its file, its title stands for it.
  const { task, syntax } = file.partAt(offset) ?? {};
  if (!task || syntax?.id || !holds(syntax?.title, offset)) return null;
  const declaration = context.includeDeclaration
    ? [locationOf(workspace, { snapshot: file.snapshot, task })]
    : [];
  return [...declaration, ...(await findMentions(request, task, false))];
}
