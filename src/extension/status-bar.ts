import { commands, Disposable, StatusBarAlignment, window, workspace } from 'vscode';
import { shorten } from '../core/text/words';
import type { Client } from './client';
import { pickTask, type Target } from './commands/targets';
import { withoutIcons } from './messages';
import { coalesced, whenBoardsChange } from './refresh';
import { taskTooltip } from './tree/tooltips';
import { joinFacts, leaseLeft, mention, STATE_LOOKS, titleOf } from './wording';

const LONGEST_TITLE = 40;

const myClaims = (client: Client): Target[] =>
  client.boardList.flatMap((board) =>
    board.tasks.filter((task) => board.isMine(task)).map((task) => ({ board, task })),
  );

function claimText({ task }: Target, others: number): string {
  const title = shorten(titleOf(task), LONGEST_TITLE);
  return `$(${STATE_LOOKS.active.icon}) ${joinFacts(withoutIcons(title), leaseLeft(task, Date.now()), others > 0 && `+${others}`)}`;
}

async function offerClaimCommands(client: Client): Promise<void> {
  const claims = myClaims(client);
  const question = { placeHolder: 'Which of your tasks?', none: 'You hold no task.' };
  const target = claims.length === 1 ? claims[0] : await pickTask(client, claims, question);
  if (!target) return;
  const { board, task } = target;
  const writes = [
    { label: '$(check) Finish', command: 'finish' },
    ...(board.view.can.note ? [{ label: '$(comment) Add Note', command: 'note' }] : []),
    { label: '$(discard) Release', command: 'release' },
  ];
  const items = [{ label: '$(go-to-file) Open', command: 'reveal' }, ...(workspace.isTrusted ? writes : [])];
  const chosen = await window.showQuickPick(items, { placeHolder: mention(board, task) });
  if (chosen)
    await commands.executeCommand(`plainboard.${chosen.command}`, { board: board.path, key: task.key });
}

/** Shows the task that this person holds or, when there is none, how many are ready. */
export function registerStatusBar(client: Client): Disposable {
  const item = window.createStatusBarItem('claim', StatusBarAlignment.Left, 0);
  item.name = 'Plainboard Claim';
  const update = (): void => {
    if (client.boards.size === 0) return item.hide();
    const [claim, ...others] = myClaims(client).sort(
      (a, b) => (b.task.claim?.since ?? 0) - (a.task.claim?.since ?? 0),
    );
    const ready = client.boardList.flatMap(({ tasks }) => tasks.filter(({ state }) => state === 'ready'));
    item.text = claim ? claimText(claim, others.length) : `$(checklist) ${ready.length} ready`;
    item.tooltip = claim ? taskTooltip(claim.board, claim.task) : 'You hold no task. Show what is up next.';
    item.command = claim ? 'plainboard.myClaims' : 'plainboard.upNext.focus';
    item.show();
    // The walkthrough ticks its steps off by these.
    void commands.executeCommand('setContext', 'plainboard.hasClaim', claim !== undefined);
    void commands.executeCommand(
      'setContext',
      'plainboard.hasTasks',
      client.boardList.some(({ tasks }) => tasks.length > 0),
    );
  };
  return Disposable.from(
    item,
    whenBoardsChange(client, coalesced(update)),
    commands.registerCommand('plainboard.myClaims', () => offerClaimCommands(client)),
  );
}
