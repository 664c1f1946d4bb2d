import { commands, Disposable, window } from 'vscode';
import type { Offer } from '../../core/model/extras';
import type { Receipt } from '../../operations/results';
import type { Outcome } from '../../operations/verb';
import { CLIENT_COMMANDS, type ActionView, type RunParams } from '../../protocol';
import type { Client } from '../client';
import { confirm, inform, withoutIcons } from '../messages';
import type { MirroredBoard } from '../mirror';
import { leaseTerms } from '../move';
import { showPage } from '../pages';
import { shortPath, uriOf } from '../paths';
import type { TreeNode } from '../tree/nodes';
import { mention } from '../wording';
import { askAll } from './prompts';
import { boardOf, candidates, givenTargets, pickTask, type CommandArguments, type Target } from './targets';
import { moveTo } from './work';

// The verbs peculiar to a format. Nothing here knows which they are.

const ACTION_COMMAND = /^plainboard\.(\w+\.\w+)$/;

const actionOn = ({ view }: MirroredBoard, verb: string): ActionView | undefined =>
  view.actions.find((action) => action.verb === verb);

async function showOutcome({ message, open, page }: Partial<Outcome>): Promise<void> {
  if (open !== undefined) await commands.executeCommand('vscode.open', uriOf(open));
  if (page) await showPage(page);
  else if (message) void inform(message);
}

async function mayErase(client: Client, title: string, params: RunParams): Promise<boolean> {
  const preview: (Outcome & Partial<Receipt>) | undefined = await client.run(params.verb, params.input, {
    board: params.board,
    dryRun: true,
  });
  if (!preview) return false;
  const files = new Set(preview.changes?.map(({ kind, file }) => `${kind} ${shortPath(file)}`));
  const detail = [preview.message, ...(preview.notes ?? []), [...files].join('\n')].filter(Boolean);
  return confirm(`${title}?`, detail.join('\n\n'), title);
}

/** Asks what `given` leaves open, previews an erasure, runs the verb and shows how it went. */
async function runAction(
  client: Client,
  board: MirroredBoard,
  { verb, title, erases }: ActionView,
  task?: Target['task'],
  given: RunParams['input'] = {},
): Promise<boolean> {
  const applicable = await client.request('plainboard/actions', { board: board.path, key: task?.key });
  const prompts = applicable.find((action) => action.verb === verb)?.prompts;
  if (!prompts && Object.keys(given).length === 0) {
    void inform(`${title} does not apply to ${task ? mention(board, task) : 'this board'} now.`);
    return true;
  }
  const answers = await askAll(title, prompts?.filter(({ name }) => !(name in given)) ?? []);
  if (!answers) return false;
  const input = { ...(task && { id: task.id }), ...given, ...answers };
  if (erases && !(await mayErase(client, title, { verb, input, board: board.path }))) return false;
  const outcome = await client.run(verb, input, { board: board.path });
  if (outcome) await showOutcome(outcome);
  return outcome !== undefined;
}

async function pickApplicable(client: Client, { verb, title, target }: ActionView): Promise<Target[]> {
  const all = await candidates(client, { shelved: target === 'shelved-task' });
  const lists = client.boardList
    .filter((board) => actionOn(board, verb))
    .map(async (board) => {
      const own = all.filter((candidate) => candidate.board === board);
      const keys = own.map(({ task }) => task.key);
      const verbs = await client.request('plainboard/applicable', { board: board.path, keys });
      return own.filter((_candidate, index) => verbs[index]?.includes(verb));
    });
  const question = { placeHolder: `${title}: which task?`, none: `${title} applies to no task now.` };
  return [(await pickTask(client, (await Promise.all(lists)).flat(), question)) ?? []].flat();
}

async function runActionCommand(client: Client, verb: string, given: CommandArguments): Promise<void> {
  await client.ready();
  const [action] = client.boardList.flatMap((board) => actionOn(board, verb) ?? []);
  if (!action) return void inform('No board in this workspace has that command.');
  if (action.target === 'board') {
    const suits = (board: MirroredBoard): boolean => actionOn(board, verb) !== undefined;
    const board = await boardOf(client, given, `${action.title}: which board?`, suits);
    return void (board && (await runAction(client, board, action)));
  }
  for (const { board, task } of (await givenTargets(client, given)) ?? (await pickApplicable(client, action)))
    if (!(await runAction(client, board, action, task))) return;
}

/** For a lens, a code action or an offer, which come with their input. */
async function runGiven(client: Client, { verb, input, ...options }: RunParams): Promise<void> {
  const board = client.boards.get(options.board ?? '');
  const action = board && actionOn(board, verb);
  const task = typeof input.id === 'string' ? board?.task(input.id) : undefined;
  if (board && action) return void (await runAction(client, board, action, task, input));
  if (board && task && verb === 'status' && Object.keys(input).length === 2)
    return moveTo(client, [{ board, task }], String(input.status));
  const terms = board && (verb === 'claim' || verb === 'renew') ? leaseTerms(board) : {};
  await showOutcome((await client.run(verb, { ...terms, ...input }, options)) ?? {});
}

async function runOffer(client: Client, row: TreeNode): Promise<void> {
  if (row.kind !== 'item') return;
  const { label, offers = [] } = row.item;
  const items = offers.map((offer): Offer & { label: string } => ({
    ...offer,
    label: withoutIcons(offer.title),
  }));
  const chosen = await window.showQuickPick(items, { placeHolder: label });
  if (chosen) await runGiven(client, { verb: chosen.verb, input: chosen.input, board: row.board });
}

export function registerActions(client: Client): Disposable {
  const { contributes } = client.context.extension.packageJSON as {
    contributes: { commands: readonly { command: string }[] };
  };
  const verbs = contributes.commands.flatMap(({ command }) => ACTION_COMMAND.exec(command)?.[1] ?? []);
  const showInPalette = (): void => {
    for (const verb of verbs) {
      const isOffered = client.boardList.some((board) => actionOn(board, verb));
      void commands.executeCommand('setContext', `plainboard.has.${verb}`, isOffered);
    }
  };
  return Disposable.from(
    client.onDidChangeBoards(showInPalette),
    commands.registerCommand(CLIENT_COMMANDS.run, (params: RunParams) => runGiven(client, params)),
    commands.registerCommand('plainboard.runOffer', (row: TreeNode) => runOffer(client, row)),
    ...verbs.map((verb) =>
      commands.registerCommand(`plainboard.${verb}`, (...given: CommandArguments) =>
        runActionCommand(client, verb, given),
      ),
    ),
  );
}
