import { commands, Disposable, window } from 'vscode';
import type { Offer } from '../../core/model/extras';
import type { Outcome } from '../../operations/verb';
import { CLIENT_COMMANDS, type ActionView, type RunParams } from '../../protocol';
import type { Client } from '../client';
import { inform, withoutIcons } from '../messages';
import type { MirroredBoard } from '../mirror';
import { leaseTerms } from '../move';
import { showPage } from '../pages';
import { uriOf } from '../paths';
import { runRemote } from '../sync/remote';
import type { TreeNode } from '../tree/nodes';
import { mention } from '../wording';
import { mayErase } from './erasing';
import { askAll } from './prompts';
import { boardOf, candidates, givenTargets, pickTask, type CommandArguments, type Target } from './targets';
import { tellWithUndo } from './undo';
import { moveTo } from './work';

// The verbs peculiar to a format. Nothing here knows which they are.

const ACTION_COMMAND = /^plainboard\.(\w+\.\w+)$/;

const actionOn = ({ view }: MirroredBoard, verb: string): ActionView | undefined =>
  view.actions.find((action) => action.verb === verb);

/** Runs a verb and shows what its Outcome holds. The common verbs have none, and show nothing. */
async function runAndShow(client: Client, { verb, input, ...options }: RunParams): Promise<boolean> {
  const outcome: Partial<Outcome> | undefined = await client.run(verb, input, options);
  if (!outcome) return false;
  const { message, open, page, undo } = outcome;
  if (open !== undefined) await commands.executeCommand('vscode.open', uriOf(open));
  if (page) await showPage(page);
  else if (message) tellWithUndo(client, message, undo, options.board);
  return true;
}

/** Asks what `given` leaves open, previews an erasure, runs the verb and shows how it went. */
async function runAction(
  client: Client,
  board: MirroredBoard,
  { verb, title, erases, remote }: ActionView,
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
  if (remote) return runRemote(client, board, { verb, title, input });
  if (erases && !(await mayErase(client, board, { verb, title, input }))) return false;
  return runAndShow(client, { verb, input, board: board.path });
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
  if (!action) return void inform('That command applies to no board in this workspace now.');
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
  if (board && task && verb === 'move' && Object.keys(input).length === 2)
    return moveTo(client, [{ board, task }], String(input.status));
  const terms = board && (verb === 'claim' || verb === 'renew') ? leaseTerms(board) : {};
  await runAndShow(client, { verb, input: { ...terms, ...input }, ...options });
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
  const offered = new Set<string>();
  const showInPalette = (): void => {
    for (const verb of verbs) {
      const isOffered = client.boardList.some((board) => actionOn(board, verb));
      if (isOffered === offered.has(verb)) continue;
      offered[isOffered ? 'add' : 'delete'](verb);
      void commands.executeCommand('setContext', `plainboard.has.${verb}`, isOffered);
    }
  };
  return Disposable.from(
    client.onDidChange(showInPalette),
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
