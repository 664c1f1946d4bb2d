import { MessageType, type Range, type RenameParams, type WorkspaceEdit } from 'vscode-languageserver';
import { BoardError, conflict, toBoardError, usage } from '../../src/core/model/errors';
import type { Offer } from '../../src/core/model/extras';
import { rename as renameVerb } from '../../src/operations/verbs/edits';
import { alreadyClaimed, unsupported } from '../../src/operations/write-task';
import { refusal, type Request } from '../handlers';
import { actorOn, planningSession, run } from '../verbs';
import { notesOf, reveal, tell } from './commands';
import { idSpanOf, mentionAt } from './mentions';
import { locationOf, type BoardTask } from './places';
import { isEditable, workspaceEditOf } from './workspace-edit';

function renamed({ file, offset, workspace }: Request): BoardTask & { range: Range } {
  const { snapshot, board } = file;
  const mention = mentionAt(file, offset);
  const task = mention?.target;
  if (!mention || !task) throw usage("Only a task's id can be renamed.");
  if (!board.planner(actorOn(workspace, snapshot)).rename)
    throw unsupported(board, 'change the id of a task');
  if (!board.owns(task.file)) throw usage(`${task.id} belongs to another project. Rename it there.`);
  if (task.shelf) throw conflict(`${task.id} is ${task.shelf}, so it keeps its id.`);
  if (board.find(task.id) !== task)
    throw conflict(`Another task has the id ${task.id} too. Use the quick fix.`);
  if (task.claim) throw alreadyClaimed(task.id, task.claim);
  if (workspace.buffers.isBehind(file.path))
    throw conflict(`${file.path} has changed on disk. Load it again first.`);
  return { snapshot, task, range: file.range(idSpanOf(file.lines.text, mention, task)) };
}

export function prepareRename(request: Request): { range: Range; placeholder: string } | null {
  // Other servers rename other things in Markdown, such as headings.
  if (!mentionAt(request.file, request.offset)) return null;
  try {
    const { range, task } = renamed(request);
    return { range, placeholder: task.id };
  } catch (error) {
    throw refusal(toBoardError(error).message);
  }
}

/** References in other boards of the workspace, which a rename never writes. */
function leftElsewhere({ workspace }: Request, { snapshot, task }: BoardTask): string[] {
  return workspace
    .snapshots()
    .flatMap(({ board }) => (board.location.path === snapshot.board.location.path ? [] : board.tasks))
    .filter(({ dependencies }) => dependencies.some(({ target }) => target?.file === task.file))
    .map(({ file }) => `Left a reference to ${task.id} in ${file}`);
}

async function renameTo(request: Request, to: string): Promise<WorkspaceEdit> {
  const { workspace } = request;
  const { snapshot, task } = renamed(request);
  if (to === task.id) return { changes: {} };
  const board = snapshot.board.location.path;
  const input = { id: task.id, to };
  const planning = planningSession(workspace, snapshot);
  const planned = await renameVerb.run(input, planning);
  const { changes } = planning;
  const left = leftElsewhere(request, { snapshot, task });
  const report = (result: unknown): void => {
    const notes = [...new Set([...notesOf(result), ...left])];
    if (notes.length > 0)
      tell(request, [`Renamed ${task.id} to ${planned.id}.`, ...notes].join('\n'), MessageType.Warning);
  };
  const isOneBuffer = changes.every(({ kind, file }) => kind === 'edit' && file === changes[0]?.file);
  if (isOneBuffer && isEditable(request, changes)) {
    const edit = workspaceEditOf(request, changes);
    report(planned);
    return edit;
  }
  // An editor would save these one by one, or not at all, and agents would see the board half renamed.
  report(await run(workspace, { verb: 'rename', input, board }));
  await request.published();
  const after = workspace.snapshotAt(board);
  const moved = after?.board.find(planned.id);
  if (after && moved && task.file === request.file.path && moved.file !== task.file)
    reveal(request, locationOf(workspace, { snapshot: after, task: moved }));
  return { changes: {} };
}

/** A refusal may come with the verb that lifts it. It is offered aside, so that no request waits on a person. */
async function offerRemedy(request: Request, { message, details }: BoardError): Promise<void> {
  const offer = details?.offer as Offer | undefined;
  if (!offer || !(await request.connection.window.showWarningMessage(message, { title: offer.title })))
    return;
  const { verb, input } = offer;
  await run(request.workspace, { verb, input, board: request.file.board.location.path });
  tell(request, `${offer.title}: done. The task can be renamed now.`);
}

export async function rename(request: Request, { newName }: RenameParams): Promise<WorkspaceEdit | null> {
  if (!mentionAt(request.file, request.offset)) return null;
  try {
    return await renameTo(request, newName.trim());
  } catch (error) {
    if (!(error instanceof BoardError)) throw refusal(toBoardError(error).message);
    offerRemedy(request, error).catch((failure) =>
      tell(request, toBoardError(failure).message, MessageType.Error),
    );
    throw refusal(error.message);
  }
}
