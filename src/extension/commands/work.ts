import { commands, window } from 'vscode';
import type { Status, StatusDetails } from '../../core/model/board';
import { isFinished, type State } from '../../core/model/task';
import { plural } from '../../core/text/words';
import type { WrittenTask } from '../../operations/write-task';
import type { Answer } from '../../protocol';
import { withoutTerminalAdvice } from '../../views/wording';
import type { Client } from '../client';
import { inform, warn, withoutIcons } from '../messages';
import type { MirroredBoard } from '../mirror';
import { leaseTerms, moveTask } from '../move';
import { lookOf, mention } from '../wording';
import { askText } from './prompts';
import { boardOf, forEachTarget, targetsOf, type CommandArguments, type Target } from './targets';

/**
 * Runs a write on each task. Where one task is refused for a reason that `force` overrides, the refusal
 * comes with a button that does so.
 */
export function writeOrOfferForce(
  targets: readonly Target[],
  { button, reasons }: { readonly button: string; readonly reasons: readonly string[] },
  write: (target: Target, force?: true) => Promise<Answer<unknown> | undefined>,
): Promise<void> {
  return forEachTarget(targets, async (target) => {
    const answer = await write(target);
    if (!answer || 'result' in answer || targets.length > 1) return answer;
    const { message, details = {} } = answer.error;
    if (!reasons.some((reason) => reason in details)) return answer;
    void warn(withoutTerminalAdvice(message), button).then(
      (chosen) => void (chosen && forEachTarget(targets, () => write(target, true))),
    );
    return undefined;
  });
}

export function announce(verb: string, board: MirroredBoard, task: WrittenTask): void {
  void inform(`${verb} ${mention(board, task)}.`, 'Open').then(
    (open) => open && commands.executeCommand('plainboard.reveal', { board: board.path, key: task.id }),
  );
}

export async function claimNext(client: Client, given: CommandArguments): Promise<void> {
  const board = await boardOf(client, given, 'Claim the next task of which board?');
  const task = board && (await client.run('claim', leaseTerms(board), { board: board.path }));
  if (board && task) announce('Claimed', board, task);
}

export async function claim(client: Client, given: CommandArguments): Promise<void> {
  const targets = await targetsOf(client, given, {
    placeHolder: 'Claim which task?',
    none: 'There is no task to claim.',
    suits: ({ board, task }) => !isFinished(task) && !board.isMine(task),
  });
  const override = { button: 'Claim Anyway', reasons: ['blocked_by', 'waiting_on'] };
  await writeOrOfferForce(targets, override, ({ board, task }, force) =>
    client.attempt('claim', { id: task.id, force, ...leaseTerms(board) }, { board: board.path }),
  );
}

export async function release(client: Client, given: CommandArguments): Promise<void> {
  const targets = await targetsOf(client, given, {
    placeHolder: 'Release which task?',
    none: 'No task is claimed.',
    suits: ({ task }) => task.state === 'active' || task.claim !== undefined,
  });
  await writeOrOfferForce(
    targets,
    { button: 'Release Anyway', reasons: ['claimed_by'] },
    ({ board, task }, force) => client.attempt('release', { id: task.id, force }, { board: board.path }),
  );
}

export async function renew(client: Client, given: CommandArguments): Promise<void> {
  const targets = await targetsOf(client, given, {
    placeHolder: 'Renew which claim?',
    none: 'You hold no task.',
    suits: ({ board, task }) => board.isMine(task),
  });
  await forEachTarget(targets, ({ board, task }) =>
    client.attempt('renew', { id: task.id, ...leaseTerms(board) }, { board: board.path }),
  );
}

const subjectOf = ([first, ...others]: readonly Target[]): string =>
  first && others.length === 0 ? mention(first.board, first.task) : plural(others.length + 1, 'task');

function announceFreed(freed: readonly Target[]): void {
  const [first, second] = freed;
  if (!first) return;
  const [button, command] = second ? ['Show Up Next', 'upNext.focus'] : ['Claim It', 'claim'];
  const given = second ? [] : [{ board: first.board.path, key: first.task.key }];
  void inform(`${subjectOf(freed)} ${second ? 'are' : 'is'} ready now.`, button).then(
    (chosen) => chosen && commands.executeCommand(`plainboard.${command}`, ...given),
  );
}

/** Asks once for the evidence or the reason, where it can be recorded, and moves every task. */
async function moveAll(
  client: Client,
  targets: readonly Target[],
  statusOn: (board: MirroredBoard) => Status | undefined,
  prepare?: (target: Target) => Promise<void>,
): Promise<void> {
  const recording = targets.find(({ board }) => board.view.capabilities.evidence);
  const state = recording && statusOn(recording.board)?.state;
  let details: StatusDetails = {};
  if (state === 'done' || state === 'dropped') {
    const [name, verb, label] =
      state === 'done' ? ['evidence', 'Finish', 'What shows that it is done?'] : ['reason', 'Drop', 'Why?'];
    const text = await askText(`${verb} ${subjectOf(targets)}`, { label, optional: true });
    if (text === undefined) return;
    if (text.trim() !== '') details = { [name]: text };
  }
  const blocked = [...new Set(targets.map(({ board }) => board))].flatMap((board) =>
    board.tasks.filter((task) => task.state === 'blocked').map((task) => ({ board, task })),
  );
  await forEachTarget(targets, async ({ board, task }) => {
    await prepare?.({ board, task });
    const status = statusOn(board)?.name;
    if (status === undefined)
      return { error: { code: 'USAGE', message: `${board.view.name} has no such status.` } };
    const isNeeded = status !== task.status || (task.state === 'active' && !task.claim);
    return isNeeded ? moveTask(client, board, task, status, details) : undefined;
  });
  announceFreed(blocked.filter(({ board, task }) => board.task(task.key)?.state === 'ready'));
}

export const moveTo = (client: Client, targets: readonly Target[], status: string): Promise<void> =>
  moveAll(client, targets, ({ view }) => view.statuses.find(({ name }) => name === status));

const firstStatus = ({ view }: MirroredBoard, wanted: State): Status | undefined =>
  view.statuses.find(({ state }) => state === wanted);

/** Some boards finish only what has been started. */
async function startIfNeeded(client: Client, { board, task }: Target): Promise<void> {
  const [done, active] = [firstStatus(board, 'done'), firstStatus(board, 'active')];
  if (task.state !== 'ready' || !done || !active) return;
  const refusals = await client.request('plainboard/moves', { board: board.path, key: task.key });
  if (refusals[done.name] && !refusals[active.name]) await moveTask(client, board, task, active.name);
}

export async function finish(client: Client, given: CommandArguments): Promise<void> {
  const targets = await targetsOf(client, given, {
    placeHolder: 'Finish which task?',
    none: 'There is no task to finish.',
    suits: ({ task }) => !isFinished(task),
  });
  await moveAll(
    client,
    targets,
    (board) => firstStatus(board, 'done'),
    (target) => startIfNeeded(client, target),
  );
}

export async function setStatus(client: Client, given: CommandArguments): Promise<void> {
  const targets = await targetsOf(client, given, {
    placeHolder: 'Set the status of which task?',
    none: 'There is no task.',
  });
  const [first] = targets;
  if (!first) return;
  const only = targets.length === 1 ? first.task : undefined;
  const refusals = only
    ? await client.request('plainboard/moves', { board: first.board.path, key: only.key })
    : {};
  const statuses = new Map(
    targets.flatMap(({ board }) => board.view.statuses.map((status) => [status.name, status] as const)),
  );
  const items = [...statuses.values()].map(({ name, state }) => {
    const isCurrent = name === only?.status;
    return {
      name,
      label: `$(${lookOf({ state }).icon}) ${withoutIcons(name)}`,
      description: isCurrent
        ? 'current'
        : state === 'active' && !refusals[name]
          ? 'claims the task'
          : undefined,
      detail: isCurrent ? undefined : withoutIcons(refusals[name] ?? '') || undefined,
    };
  });
  const chosen = await window.showQuickPick(items, { placeHolder: `New status for ${subjectOf(targets)}` });
  if (chosen) await moveTo(client, targets, chosen.name);
}
