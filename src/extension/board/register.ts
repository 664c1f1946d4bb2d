import { commands, TabInputCustom, Uri, window, workspace, type ExtensionContext } from 'vscode';
import type { Client } from '../client';
import { inform } from '../messages';
import type { MirroredBoard } from '../mirror';
import { leaseTerms } from '../move';
import { pathOf } from '../paths';
import { chooseBoard } from '../pickers';
import {
  addressOf,
  boardUri,
  cardUri,
  graphUri,
  isTaskRef,
  VIEW_TYPES,
  type Address,
  type ViewKind,
} from './addresses';
import { Desk } from './desk';
import { keepMenusCurrent } from './menus';
import { PageProvider } from './provider';

/** A menu passes a file, the tree passes a node, and the palette passes nothing. */
type Argument = Uri | Address | undefined;

/** Each tab that is there when the window opens was restored, until it has been shown once. */
function restoredTabs(): (viewType: string, uri: Uri) => boolean {
  const name = (viewType: string, uri: Uri): string => `${viewType} ${uri.toString()}`;
  const inputs = window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ input }) => input));
  const names = new Set(
    inputs.flatMap((input) => (input instanceof TabInputCustom ? name(input.viewType, input.uri) : [])),
  );
  return (viewType, uri) => names.delete(name(viewType, uri));
}

export function registerBoardEditors(context: ExtensionContext, client: Client): void {
  const desk = new Desk({
    boards: client.boards,
    request: (method, params) => client.request(method, params),
    attempt: (verb, input, options) => client.attempt(verb, input, options),
    isTrusted: () => workspace.isTrusted,
    leaseTerms,
  });
  const isRestored = restoredTabs();
  const providerOf = (kind: ViewKind): PageProvider => new PageProvider(kind, client, desk, isRestored);
  const providers = { board: providerOf('board'), graph: providerOf('graph'), card: providerOf('card') };

  const addressed = (argument: Argument): Promise<Address | undefined> =>
    argument instanceof Uri
      ? addressOf(client, argument)
      : Promise.resolve(argument?.board === undefined ? undefined : argument);

  async function show(kind: ViewKind, wanted: Uri): Promise<void> {
    // A tab's address holds the title that it was opened under, which may have changed since.
    const isSame = (uri: Uri): boolean =>
      wanted.query ? uri.query === wanted.query : uri.toString() === wanted.toString();
    const open = [...providers[kind].pages].find(({ uri }) => isSame(uri));
    const uri = open?.uri ?? wanted;
    isRestored(VIEW_TYPES[kind], uri);
    open?.session.reopen();
    await commands.executeCommand('vscode.openWith', uri, VIEW_TYPES[kind], {
      preview: false,
      viewColumn: open?.panel.viewColumn,
    });
  }

  const opener =
    (kind: 'board' | 'graph', uriFor: (board: MirroredBoard) => Uri) => async (argument: Argument) => {
      const address = await addressed(argument);
      if (argument instanceof Uri && !address)
        return void inform('This is not part of a board that Plainboard reads.');
      const board = address
        ? client.boards.get(address.board)
        : await chooseBoard(client, `Open the ${kind} of`);
      if (board) await show(kind, uriFor(board));
    };

  async function openCard(argument: Argument): Promise<void> {
    const { activeTextEditor } = window;
    const address = await addressed(argument ?? activeTextEditor?.document.uri);
    const board = address && client.boards.get(address.board);
    if (board && isTaskRef(address)) return show('card', cardUri(board, address.key));
    const { line = 0, character = 0 } = activeTextEditor?.selection.active ?? {};
    const task =
      board &&
      activeTextEditor &&
      (await client.request('plainboard/taskAt', {
        file: pathOf(activeTextEditor.document.uri),
        line,
        character,
      }));
    if (board && task) await show('card', cardUri(board, task.key));
    else void inform('Put the cursor in a task, or choose one in the Plainboard view.');
  }

  const openAsText = (): unknown =>
    Object.values(providers)
      .flatMap(({ pages }) => [...pages])
      .find(({ panel }) => panel.active)
      ?.session.openText();

  context.subscriptions.push(
    desk,
    ...keepMenusCurrent(client),
    client.onDidChange((change) => desk.pages.forEach((page) => page.boardChanged(change))),
    client.onDidRun((ran) => desk.noteRun(ran)),
    client.onDidChangeBoards(() => desk.pages.forEach((page) => void page.boardsChanged())),
    ...Object.entries(providers).map(([kind, provider]) =>
      window.registerCustomEditorProvider(VIEW_TYPES[kind as ViewKind], provider, {
        supportsMultipleEditorsPerDocument: true,
        webviewOptions: { retainContextWhenHidden: true },
      }),
    ),
    commands.registerCommand('plainboard.openBoard', opener('board', boardUri)),
    commands.registerCommand('plainboard.openGraph', opener('graph', graphUri)),
    commands.registerCommand('plainboard.openCard', openCard),
    commands.registerCommand('plainboard.openAsText', openAsText),
  );
}
