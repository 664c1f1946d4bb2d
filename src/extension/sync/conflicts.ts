import { commands, Disposable, TabInputTextDiff, Uri, window, workspace } from 'vscode';
import type { Conflict } from '../../core/model/task';
import type { TaskRef } from '../../protocol';
import type { Client } from '../client';
import { candidates, type Target } from '../commands/targets';
import { inform, withoutIcons } from '../messages';
import { titleOf } from '../wording';

// A conflict as two read-only documents side by side. Each address holds the text that it shows.

const SCHEME = 'plainboard-conflict';

interface Side extends TaskRef {
  readonly field: string;
  readonly text: string;
}

const sideIn = ({ query }: Uri): Side => JSON.parse(query) as Side;

function activeComparison(): TabInputTextDiff | undefined {
  const input = window.tabGroups.activeTabGroup.activeTab?.input;
  return input instanceof TabInputTextDiff && input.modified.scheme === SCHEME ? input : undefined;
}

async function settle(
  client: Client,
  choice: 'keepOurs' | 'takeTheirs',
  comparison = activeComparison(),
): Promise<void> {
  if (!comparison) return;
  const { board, key, field, text } = sideIn(comparison.modified);
  const open = client.boards.get(board)?.task(key)?.conflicts;
  const conflict = open?.find((candidate) => candidate.field === field && candidate.theirs === text);
  if (!conflict) void inform('That conflict has been settled, or has changed since it was opened.');
  else if (await client.run(conflict[choice].verb, conflict[choice].input, { board }))
    void inform(
      choice === 'keepOurs'
        ? `Kept the local ${field}. The next sync sends it.`
        : `Took the tracker's ${field}.`,
    );
  const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
  const address = comparison.modified.toString();
  await window.tabGroups.close(
    tabs.filter(({ input }) => input instanceof TabInputTextDiff && input.modified.toString() === address),
  );
}

async function compare({ board, task }: Target, { field, ours, theirs }: Conflict): Promise<void> {
  const uriOf = (name: string, text: string): Uri => {
    const side: Side = { board: board.path, key: task.key, field, text };
    return Uri.from({ scheme: SCHEME, path: `/${name}.txt`, query: JSON.stringify(side) });
  };
  const title = `${field}: Local ↔ Tracker (${titleOf(task)})`;
  await commands.executeCommand('vscode.diff', uriOf('Local', ours), uriOf('Tracker', theirs), title);
}

/** The conflicts of the given task, or else of every board. It asks which only if there are several. */
async function chooseAndCompare(client: Client, given: Partial<TaskRef> = {}): Promise<void> {
  const isMeant = ({ board, task }: Target): boolean =>
    (given.board ?? board.path) === board.path && (given.key ?? task.key) === task.key;
  const items = (await candidates(client, { suits: isMeant })).flatMap((target) =>
    (target.task.conflicts ?? []).map((conflict) => ({
      target,
      conflict,
      label: withoutIcons(titleOf(target.task)),
      description: withoutIcons(conflict.field),
    })),
  );
  if (items.length === 0) return void inform('There is no open conflict.');
  const chosen =
    items.length === 1
      ? items[0]
      : await window.showQuickPick(items, { placeHolder: 'Compare which conflict?' });
  if (chosen) await compare(chosen.target, chosen.conflict);
}

export function registerConflicts(client: Client): Disposable {
  return Disposable.from(
    workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) => sideIn(uri).text,
    }),
    commands.registerCommand('plainboard.compareConflict', (given?: Partial<TaskRef>) =>
      chooseAndCompare(client, given),
    ),
    commands.registerCommand('plainboard.keepLocalValue', () => settle(client, 'keepOurs')),
    commands.registerCommand('plainboard.takeTrackerValue', () => settle(client, 'takeTheirs')),
  );
}
