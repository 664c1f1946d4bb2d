import { notFound, usage } from '../../core/model/errors';
import { plural } from '../../core/text/words';
import type { Outcome } from '../../operations/verb';
import type { RunParams, TaskRef } from '../../protocol';
import type { Handlers, Link, Preferences } from '../../views/messages';
import type { MirroredBoard } from '../mirror';
import { run, writeErrorOf } from './backend';
import { imageAddress, linkedFile, withinBoard } from './board-files';
import type { Desk } from './desk';

/** More cards than this are checked when they are dropped, but not while they are carried. */
const MOST_MOVES_CHECKED = 50;

/** What a page may have the editor do. */
export interface Editor {
  preferences(board: string): Preferences | undefined;
  prefer(board: string, preferences: Preferences): void;
  confirm(question: string, detail: string, button: string): Promise<boolean>;
  act(verb: string, on: { readonly board: string; readonly key?: string }): unknown;
  /** Without a task, the text behind the page itself. */
  openText(task?: TaskRef): unknown;
  openCard(task: TaskRef): unknown;
  openFile(file: string, reveal: boolean): unknown;
  openWeb(address: string): unknown;
  exportBoard(board: string): unknown;
  showProblems(): unknown;
  close(): unknown;
}

/** Makes the repairs that the format asks for on opening, and says what they were. */
export async function heal(
  { backend }: Desk,
  board: MirroredBoard,
  input: RunParams['input'],
): Promise<string> {
  const healed = await run<Outcome & { fixed: number }>(backend, 'heal', input, { board: board.path });
  return healed.fixed > 0 ? [healed.message, ...(healed.notes ?? [])].join('\n') : '';
}

/** The answers to everything that a page asks about its board. */
export function boardHandlers(
  desk: Desk,
  board: MirroredBoard,
  editor: Editor,
  notify: (text: string) => void,
): Omit<Handlers, 'ready' | 'openText' | 'close'> {
  const { backend } = desk;
  const { path } = board;
  const history = desk.historyOf(path);
  const on = { board: path };
  const linked = ({ id, from, address }: Link): string =>
    withinBoard(path, linkedFile(from ?? board.task(id)?.file ?? path, address));
  const erase = async (question: string, verb: string, input: RunParams['input']): Promise<void> => {
    const { message } = await run<Outcome>(backend, verb, input, { ...on, dryRun: true });
    if (await editor.confirm(question, message, 'Erase'))
      notify((await run<Outcome>(backend, verb, input, on)).message);
  };
  return {
    gesture: ({ label, steps }) => history.perform(label, steps),
    undo: () => history.travel('undo'),
    redo: () => history.travel('redo'),
    stop: () => history.stop(),
    card: ({ id }) => run(backend, 'card', { id, problems: board.task(id)?.problems !== undefined }, on),
    searchTexts: (input) => run(backend, 'searchTexts', input, on),
    shelved: () => backend.request('plainboard/shelved', on),
    archivedWork: () => run(backend, 'archivedWork', {}, on),
    actions: ({ key }) => backend.request('plainboard/actions', { ...on, key }),
    prefer: (preferences) => editor.prefer(path, preferences),
    openCard: ({ key }) => void editor.openCard({ ...on, key }),
    command: ({ name, key }) => void editor.act(name, { ...on, key }),
    showProblems: () => void editor.showProblems(),
    image: (link) => imageAddress(linked(link)),
    export: () => void editor.exportBoard(path),
    openFile: async ({ file, reveal = false }) =>
      void (await editor.openFile(withinBoard(path, file), reveal)),
    detach: (input) => erase('Erase this attachment?', 'detach', input),
    purge: (input) => erase(input.ids ? 'Erase this from the trash?' : 'Empty the trash?', 'purge', input),

    async visit(input) {
      if (board.view.can.comments && writeErrorOf(backend, board) === undefined)
        notify(await heal(desk, board, input));
    },
    async moves({ keys }) {
      const checked = keys.slice(0, MOST_MOVES_CHECKED);
      const answers = await Promise.all(
        checked.map((key) => backend.request('plainboard/moves', { ...on, key })),
      );
      return checked.flatMap((key, index) =>
        Object.entries(answers[index] ?? {}).flatMap(([status, reason]) =>
          reason === null || status === board.task(key)?.status ? [] : [[status, reason] as const],
        ),
      );
    },
    act({ verb, key }) {
      if (!board.view.actions.some((action) => action.verb === verb))
        throw usage(`This board has no action "${verb}".`);
      editor.act(verb, { ...on, key });
    },
    async openLink(link) {
      if (/^(?:https?|mailto):/i.test(link.address)) await editor.openWeb(link.address);
      else await editor.openFile(linked(link), false);
    },
    attach: ({ id, name, base64 }) =>
      history.perform(`Attach ${name}`, [
        { kind: 'verb', verb: 'attach', input: { id, name, file: desk.stage(base64) } },
      ]),
    clip({ of, ids, cut }) {
      desk.clipboard = { board: path, of, ids, cut };
    },
    async paste(places) {
      if (!desk.clipboard) throw notFound('There is nothing to paste. Cut or copy a card or a lane first.');
      const { board: source, of, ids, cut } = desk.clipboard;
      const isMoving = new Set(cut && source === path ? ids : []);
      const { statuses } = board.view;
      const [line, after] =
        of === 'lane'
          ? [statuses.map(({ id }) => id), statuses.find(({ name }) => name === places.status)?.id]
          : [board.tasks.filter(({ status }) => status === places.status).map(({ id }) => id), places.after];
      const followers = after === undefined ? [] : line.slice(line.indexOf(after) + 1);
      const before = followers.find((id) => !isMoving.has(id ?? ''));
      const what = of === 'lane' ? { lanes: ids } : { ids, status: places.status };
      const result = await history.perform(`Paste ${plural(ids.length, of)}`, [
        { kind: 'verb', verb: 'transfer', board: source, input: { ...what, to: path, move: cut, before } },
      ]);
      if (cut) desk.clipboard = undefined;
      return result;
    },
    async decide({ repair, skip }) {
      const known = (files: readonly string[]): string[] =>
        files.filter((file) => board.view.defects?.some((defect) => defect.file === file));
      const files = known(repair);
      await backend.request('plainboard/skip', { ...on, files: known(skip) });
      if (files.length > 0) notify(await heal(desk, board, { files }));
      else if (board.view.loadError !== undefined) notify('Checked again. The board still does not load.');
    },
  };
}
