import { commands, Disposable, window, workspace, type TreeView } from 'vscode';
import { FILTER_KEYS } from '../../core/query/filter';
import type { Client } from '../client';
import { taskAtCursor } from '../commands/targets';
import { coalesced, whenBoardsChange } from '../refresh';
import { joinFacts, problemsText } from '../wording';
import { AllBoardsProvider } from './boards-provider';
import { dragging } from './dragging';
import { GROUPINGS, type Grouping } from './grouping';
import { problemDecorations } from './items';
import type { TreeNode } from './nodes';
import { UpNextProvider } from './up-next-provider';

const GROUPING = 'grouping';

async function askGrouping(current: Grouping): Promise<Grouping | undefined> {
  const items = Object.entries(GROUPINGS).map(([grouping, { title, detail }]) => ({
    grouping: grouping as Grouping,
    label: `$(${grouping === current ? 'check' : 'blank'}) ${title}`,
    description: detail,
  }));
  return (await window.showQuickPick(items, { placeHolder: 'Group tasks by' }))?.grouping;
}

/** Applies the filter as it is typed, and takes it back if the person cancels. */
async function askFilter(current: string, apply: (filter: string) => void): Promise<void> {
  const typed = await window.showInputBox({
    title: 'Filter Tasks',
    value: current,
    placeHolder: 'state:ready label:api -holder:ana text',
    prompt: `Words, or ${FILTER_KEYS.map((key) => `${key}:`).join(' ')}`,
    validateInput: (filter) => void apply(filter),
  });
  apply(typed ?? current);
}

function followCursor(client: Client, view: TreeView<TreeNode>, provider: AllBoardsProvider): Disposable {
  const follow = coalesced(async () => {
    if (!view.visible || !workspace.getConfiguration('plainboard').get('followCursor')) return;
    const ref = await taskAtCursor(client);
    const isSelected = (): boolean =>
      view.selection.some((row) => row.kind === 'task' && row.board === ref?.board && row.key === ref.key);
    const row = ref && !isSelected() && (await provider.rowOf(ref));
    // Revealing fails if the row goes in the meantime, and then there is nothing to follow.
    if (row && view.visible && !isSelected()) await view.reveal(row).then(undefined, () => undefined);
  });
  return Disposable.from(
    window.onDidChangeTextEditorSelection(follow),
    window.onDidChangeActiveTextEditor(follow),
    view.onDidChangeVisibility(follow),
  );
}

export function registerTrees(client: Client): Disposable {
  const { workspaceState } = client.context;
  const provider = new AllBoardsProvider(client);
  const upNext = new UpNextProvider(client);
  const options = { canSelectMany: true, dragAndDropController: dragging(client) };
  const view = window.createTreeView('plainboard.boards', {
    ...options,
    treeDataProvider: provider,
    showCollapseAll: true,
  });

  const describe = (): void => {
    const { grouping, filter } = provider;
    const boards = client.boardList;
    const total = (kind: 'errors' | 'warnings'): number =>
      boards.reduce((sum, board) => sum + board.view.problems[kind], 0);
    const problems = { errors: total('errors'), warnings: total('warnings') };
    view.badge = { value: problems.errors + problems.warnings, tooltip: problemsText(problems) };
    view.description = joinFacts(
      grouping !== 'automatic' && `by ${GROUPINGS[grouping].title.toLowerCase()}`,
      filter,
    );
    view.message =
      workspace.isTrusted || boards.length === 0 ? undefined : 'Restricted Mode: boards are read-only.';
  };
  const arrange = (changes: Partial<Pick<AllBoardsProvider, 'grouping' | 'filter'>>): void => {
    Object.assign(provider, changes);
    void workspaceState.update(GROUPING, provider.grouping);
    void commands.executeCommand('setContext', 'plainboard.isFiltered', provider.filter !== '');
    describe();
    void provider.refresh();
  };
  provider.grouping = workspaceState.get(GROUPING, provider.grouping);
  describe();

  return Disposable.from(
    provider,
    upNext,
    view,
    window.createTreeView('plainboard.upNext', { ...options, treeDataProvider: upNext }),
    window.registerFileDecorationProvider(problemDecorations),
    whenBoardsChange(client, coalesced(describe)),
    view.onDidCollapseElement(({ element }) => provider.collapsed(element)),
    followCursor(client, view, provider),
    commands.registerCommand('plainboard.showMore', (parentId: string) => provider.showMore(parentId)),
    commands.registerCommand('plainboard.clearFilter', () => arrange({ filter: '' })),
    commands.registerCommand('plainboard.filter', async () => {
      if (!view.visible) await commands.executeCommand('plainboard.boards.focus');
      await askFilter(provider.filter, (filter) => arrange({ filter: filter.trim() }));
    }),
    commands.registerCommand('plainboard.groupBy', async () => {
      arrange({ grouping: (await askGrouping(provider.grouping)) ?? provider.grouping });
    }),
  );
}
