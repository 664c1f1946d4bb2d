import { notFound, toBoardError, usage } from '../../core/model/errors';
import type { Answer, BoardDelta, TaskView } from '../../protocol';
import {
  envelope,
  PARAMS,
  type Handlers,
  type HostMessage,
  type RequestName,
  type Subject,
} from '../../views/messages';
import type { BoardChange, MirroredBoard } from '../mirror';
import { writeErrorOf } from './backend';
import type { Desk } from './desk';
import { boardHandlers, heal, type Editor } from './handlers';

/** So that no one message holds up the extension host for long. */
const TASKS_PER_MESSAGE = 2500;

export interface PageOptions {
  readonly editor: Editor;
  readonly post: (message: HostMessage) => void;
  /** What the page is about, or why it has nothing to show. Asked again while there is nothing. */
  readonly resolve: () => Promise<{ readonly board: string; readonly subject: Subject } | string>;
  /** A person opened it just now, rather than the editor restoring it. */
  readonly attended: boolean;
}

/** The host's side of one page. It knows nothing of VS Code. */
export class PageSession {
  private board: MirroredBoard | undefined;
  private subject: Subject | undefined;
  private isListening = false;
  private mustHeal: boolean;

  constructor(
    private readonly desk: Desk,
    private readonly options: PageOptions,
  ) {
    this.mustHeal = options.attended;
    desk.pages.add(this);
  }

  get path(): string | undefined {
    return this.board?.path;
  }

  async receive(message: unknown): Promise<void> {
    const parsed = envelope.safeParse(message);
    if (!parsed.success) return;
    const { serial, name, params } = parsed.data;
    const answer = await this.answer(name, params).then(
      (result): Answer<unknown> => ({ result }),
      (thrown: unknown): Answer<unknown> => {
        const { code, message: text, details } = toBoardError(thrown);
        return { error: { code, message: text, details } };
      },
    );
    this.desk.sendStates();
    this.options.post({ type: 'answer', serial, answer });
  }

  boardChanged({ board, changed, removed, reordered }: BoardChange): void {
    if (board === this.board) this.sendDelta(board, changed, removed, reordered);
    else if (!this.board) void this.boardsChanged();
  }

  async boardsChanged(): Promise<void> {
    if (this.isListening && (!this.board || this.desk.backend.boards.get(this.board.path) !== this.board))
      await this.start();
  }

  /** A person asked for a page that was already open. */
  reopen(): void {
    this.mustHeal = true;
    this.healIfDue();
  }

  async openText(
    key = this.subject && 'card' in this.subject ? this.subject.card : undefined,
  ): Promise<void> {
    await this.options.editor.openText(
      this.board && key !== undefined ? { board: this.board.path, key } : undefined,
    );
  }

  sendState(): void {
    if (!this.board) return;
    const { path } = this.board;
    const { clipboard } = this.desk;
    const cutIds = clipboard?.cut && clipboard.board === path ? clipboard.ids : [];
    const state = {
      ...this.desk.historyOf(path).state,
      clipboard: clipboard && { of: clipboard.of, cutIds },
    };
    this.options.post({ type: 'state', state });
  }

  dispose(): void {
    const { board } = this;
    this.desk.pages.delete(this);
    // Consent to skip a file lasts only while the board is open.
    const isLast = ![...this.desk.pages].some(({ path }) => path === board?.path);
    if (isLast && board?.view.defects?.some(({ skipped }) => skipped))
      void this.desk.backend.request('plainboard/skip', { board: board.path, files: [] });
  }

  private async answer(name: RequestName, params: unknown): Promise<unknown> {
    const parsed = PARAMS[name].safeParse(params);
    if (!parsed.success) throw usage(`The page sent a malformed "${name}" request.`);
    const { editor } = this.options;
    const { board } = this;
    const handlers: Partial<Handlers> = {
      ...(board && boardHandlers(this.desk, board, editor, (text) => this.notify(text))),
      ready: () => this.start(),
      close: () => void editor.close(),
      openText: ({ key }) => this.openText(key),
    };
    const handler = handlers[name] as ((params: unknown) => unknown) | undefined;
    if (!handler) throw notFound('There is no board here.');
    const result = await handler(parsed.data);
    if (name === 'decide') this.healIfDue();
    return result;
  }

  private async start(): Promise<void> {
    const { post, resolve, editor } = this.options;
    this.isListening = true;
    const found = await resolve().catch((thrown: unknown) => toBoardError(thrown).message);
    this.board = typeof found === 'string' ? undefined : this.desk.backend.boards.get(found.board);
    if (typeof found === 'string' || !this.board)
      return post({
        type: 'absent',
        reason: typeof found === 'string' ? found : `There is no board at ${found.board}.`,
      });
    this.subject = found.subject;
    post({ type: 'start', subject: found.subject, preferences: editor.preferences(found.board) });
    this.sendDelta(this.board, this.board.tasks, [], true);
    this.healIfDue();
  }

  private healIfDue(): void {
    const { board, subject } = this;
    if (
      !this.mustHeal ||
      !board ||
      !subject ||
      (board.view.loadError ?? writeErrorOf(this.desk.backend, board))
    )
      return;
    this.mustHeal = false;
    heal(this.desk, board, 'card' in subject ? { id: board.task(subject.card)?.id } : {}).then(
      (text) => this.notify(text),
      ({ message }: Error) => this.notify(`Repairs that were due could not be made: ${message}`),
    );
  }

  private notify(text: string): void {
    if (text !== '') this.options.post({ type: 'notice', text });
  }

  private sendDelta(
    board: MirroredBoard,
    changed: readonly TaskView[],
    removed: readonly string[],
    reordered: boolean,
  ): void {
    for (let start = 0; start === 0 || start < changed.length; start += TASKS_PER_MESSAGE) {
      const isLastPart = start + TASKS_PER_MESSAGE >= changed.length;
      const delta: BoardDelta = {
        board: { ...board.view, writeError: writeErrorOf(this.desk.backend, board) },
        // A page has no use for paths, which are the longest part of a task.
        changed: changed.slice(start, start + TASKS_PER_MESSAGE).map((task) => ({ ...task, file: '' })),
        removed: start === 0 ? removed : [],
        order: isLastPart && reordered ? board.tasks.map(({ key }) => key) : undefined,
        isLastPart,
      };
      this.options.post({ type: 'delta', delta });
    }
  }
}
