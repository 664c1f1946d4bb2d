import { QuickPickItemKind, window, type QuickPickItem } from 'vscode';
import { isFinished } from '../../core/model/task';
import type { Answer, Refusal, TaskRef, TaskView } from '../../protocol';
import { isCancelled, report, showRefusal, type Client } from '../client';
import { inform, withoutIcons } from '../messages';
import type { MirroredBoard } from '../mirror';
import { pathOf, shortPath } from '../paths';
import { chooseBoard, someBoards } from '../pickers';
import { withProgressIfSlow, type Work } from '../progress';
import { joinFacts, lookOf, shownId, situation, titleOf } from '../wording';

export interface Target {
  readonly board: MirroredBoard;
  readonly task: TaskView;
}

/** What a command is given: a row or reference and, from a tree, every selected row. The palette gives none. */
export type CommandArguments = [clicked?: Partial<TaskRef>, selected?: readonly Partial<TaskRef>[]];

export interface TaskQuestion {
  readonly placeHolder: string;
  /** Said when no task suits. */
  readonly none: string;
  readonly shelved?: boolean;
  readonly suits?: (target: Target) => boolean;
}

export async function taskAtCursor(client: Client): Promise<TaskRef | undefined> {
  const editor = window.activeTextEditor;
  if (editor?.document.uri.scheme !== 'file' || client.boards.size === 0) return undefined;
  const { line, character } = editor.selection.active;
  const file = pathOf(editor.document.uri);
  return (await client.request('plainboard/taskAt', { file, line, character })) ?? undefined;
}

const shelvedOn = (client: Client, { path }: MirroredBoard): Promise<readonly TaskView[]> =>
  client.request('plainboard/shelved', { board: path });

export async function candidates(
  client: Client,
  { shelved, suits }: Partial<TaskQuestion>,
): Promise<Target[]> {
  const lists = (await someBoards(client)).map(async (board) =>
    (shelved ? await shelvedOn(client, board) : board.tasks).map((task) => ({ board, task })),
  );
  return (await Promise.all(lists)).flat().filter((target) => suits?.(target) ?? true);
}

export function taskChoice({ board, task }: Target): QuickPickItem & Target {
  const remark = joinFacts(shownId(board, task), situation(board, task, Date.now()) ?? task.status);
  return {
    board,
    task,
    label: `$(${lookOf(task).icon}) ${withoutIcons(titleOf(task))}`,
    description: withoutIcons(remark),
  };
}

/** Offers the task at the cursor first, then the person's own claims, then the rest by board. */
export async function pickTask(
  client: Client,
  targets: readonly Target[],
  { placeHolder, none }: TaskQuestion,
): Promise<Target | undefined> {
  if (targets.length === 0) return void (client.boards.size > 0 && inform(none));
  const cursor = await taskAtCursor(client);
  const sections = new Map<string, QuickPickItem[]>([
    ['at the cursor', []],
    ['yours', []],
    ...client.boardList.map(({ path }): [string, QuickPickItem[]] => [path, []]),
  ]);
  for (const target of targets.toSorted((a, b) => Number(isFinished(a.task)) - Number(isFinished(b.task)))) {
    const { board, task } = target;
    const isAtCursor = board.path === cursor?.board && task.key === cursor.key;
    sections
      .get(isAtCursor ? 'at the cursor' : board.isMine(task) ? 'yours' : board.path)
      ?.push(taskChoice(target));
  }
  const items = [...sections].flatMap(([name, choices]) => [
    { label: client.boards.has(name) ? shortPath(name) : name, kind: QuickPickItemKind.Separator },
    ...choices,
  ]);
  return (await window.showQuickPick(items, { placeHolder, matchOnDescription: true })) as Target | undefined;
}

export async function resolve(
  client: Client,
  { board: path, key }: Partial<TaskRef>,
): Promise<Target | undefined> {
  const board = client.boards.get(path ?? '');
  if (!board || key === undefined) return undefined;
  const task = board.task(key) ?? (await shelvedOn(client, board)).find((shelved) => shelved.key === key);
  return task && { board, task };
}

/** The tasks that a command was given, or undefined if it was given none and must ask. */
export async function givenTargets(
  client: Client,
  [clicked, selected]: CommandArguments,
): Promise<Target[] | undefined> {
  if (clicked?.key === undefined) return undefined;
  const refs = Array.isArray(selected) && selected.length > 0 ? (selected as Partial<TaskRef>[]) : [clicked];
  // A row that the editor was just reloading arrives as nothing. Asking is safer than acting on the rest.
  if (refs.some((ref) => !ref)) return undefined;
  const targets = (await Promise.all(refs.map((ref) => resolve(client, ref)))).flatMap(
    (target) => target ?? [],
  );
  // Grouped by label, one task may be selected in two places.
  return [...new Map(targets.map((target) => [target.task, target])).values()];
}

export async function targetsOf(
  client: Client,
  given: CommandArguments,
  question: TaskQuestion,
): Promise<Target[]> {
  return (
    (await givenTargets(client, given)) ??
    [(await pickTask(client, await candidates(client, question), question)) ?? []].flat()
  );
}

/** For a command that takes one task, however many are selected. */
export const targetOf = async (
  client: Client,
  [clicked]: CommandArguments,
  question: TaskQuestion,
): Promise<Target | undefined> => (await targetsOf(client, [clicked], question))[0];

export const boardOf = async (
  client: Client,
  [clicked]: CommandArguments,
  placeHolder: string,
  suits?: (board: MirroredBoard) => boolean,
): Promise<MirroredBoard | undefined> =>
  client.boards.get(clicked?.board ?? '') ?? chooseBoard(client, placeHolder, suits);

/** Writes one task after another. A refusal does not stop the rest, and all are reported together. */
export async function forEachTarget(
  targets: readonly Target[],
  write: (target: Target) => Promise<Answer<unknown> | undefined> | undefined,
): Promise<void> {
  const refusals: Refusal[] = [];
  const writeAll = async (work?: Work): Promise<void> => {
    for (const [index, target] of targets.entries()) {
      if (work?.token.isCancellationRequested) break;
      work?.report(`${index} of ${targets.length} done`);
      const answer = await write(target);
      if (!answer) continue;
      if ('result' in answer) report(answer);
      else if (isCancelled(answer.error)) break;
      else refusals.push(answer.error);
    }
  };
  await (targets.length > 1 ? withProgressIfSlow('Changing tasks', writeAll) : writeAll());
  const [first] = refusals;
  if (!first) return;
  const count = targets.length > 1 ? [`${refusals.length} of ${targets.length} tasks did not change.`] : [];
  showRefusal({
    ...first,
    message: [...count, ...new Set(refusals.map(({ message }) => message))].join(' '),
  });
}
