import { resolve } from 'node:path';
import { CompletionItemKind } from 'vscode-languageserver';
import type { Board } from '../../src/core/model/board';
import type { FieldSpec } from '../../src/core/model/syntax';
import { shorten } from '../../src/core/text/words';
import type { Request } from '../handlers';
import type { Candidate } from './completion';
import { standingOf } from './labels';
import { REFERENCE } from './loose-syntax';
import { matchingTasks } from './matching';

const MOST_OFFERED = 100;

/** The field of ids that is being typed in. */
interface IdField {
  /** The id of the task that has it. */
  readonly own: string | undefined;
  readonly spec: FieldSpec | undefined;
  /** The rest of its value. */
  readonly others: string;
}

/** A task and all that wait for it, however remotely. By id, since a half-typed task is not on the board. */
function downstreamOf(board: Board, id: string): Set<string> {
  const own = board.find(id);
  const reached = new Set(
    own ? [own] : board.tasks.filter(({ dependencies }) => dependencies.some(({ ref }) => ref === id)),
  );
  for (const task of reached) for (const next of board.dependants(task)) reached.add(next);
  return new Set([id, ...[...reached].map((task) => task.id)]);
}

export const dependencyField = ({ fields }: Board): FieldSpec | undefined =>
  fields.find(({ type, settable }) => type === 'ids' && settable);

function leftOut(board: Board, { own, spec, others }: IdField): Set<string> {
  const isDependency = spec === dependencyField(board);
  const ids =
    own === undefined ? new Set<string>() : isDependency ? downstreamOf(board, own) : new Set([own]);
  for (const ref of others.match(REFERENCE) ?? []) ids.add(ref);
  return ids;
}

/** Tasks found by id or title. After a path and a colon, those of the open board at that path. */
export function idCandidates({ file, workspace }: Request, typed: string, field?: IdField): Candidate[] {
  const { board } = file;
  const { opaqueIds } = board.capabilities;
  const project = typed.slice(0, typed.lastIndexOf(':') + 1);
  const root = resolve(board.location.root, project.slice(0, -1));
  const sources = project
    ? workspace.snapshots().flatMap((other) => (other.board.location.root === root ? other.board : []))
    : [board];
  const excluded = field ? leftOut(board, field) : undefined;
  return sources
    .flatMap(({ tasks }) =>
      matchingTasks(
        tasks,
        typed.slice(project.length),
        MOST_OFFERED,
        (task) => !excluded?.has(project + task.id) && board.resolve(project + task.id)?.file === task.file,
      ),
    )
    .map((task) => ({
      // An id that is not meant for people would push the title out of the list.
      label: opaqueIds ? shorten(task.title, 60) || task.id : project + task.id,
      text: project + task.id,
      labelDetails: {
        detail: opaqueIds ? undefined : ` ${shorten(task.title, 60)}`,
        description: standingOf(task),
      },
      detail: shorten(task.title, 200),
      kind: CompletionItemKind.Reference,
      // These matched already, perhaps by title, and the editor's own filter must not drop them.
      filterText: `${typed} ${task.id} ${shorten(task.title, 60)}`,
    }));
}
