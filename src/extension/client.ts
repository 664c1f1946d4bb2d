import { EventEmitter, window, workspace, type CancellationToken, type ExtensionContext } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { toBoardError } from '../core/model/errors';
import type { ConsentRequest } from '../core/model/programs';
import type { CommonVerbs, InputOf, OutputOf } from '../operations/catalogue';
import type { Outcome } from '../operations/verb';
import type { Answer, BoardDelta, Refusal, Requests, RunParams } from '../protocol';
import { connect } from './connection';
import { inform, warn, withoutLinks } from './messages';
import { MirroredBoard, type BoardChange } from './mirror';
import { askConsent, offerToSave, unsavedFiles } from './permissions';
import { hasBoard, whenBoardAppears } from './presence';
import { withProgressIfSlow } from './progress';
import { reworded } from './wording';

type Input<V> = V extends keyof CommonVerbs ? InputOf<V> : RunParams['input'];
type Output<V> = V extends keyof CommonVerbs ? OutputOf<V> : Outcome;
export type RunOptions = Pick<RunParams, 'board' | 'folder' | 'dryRun' | 'expect'>;

/** The person said no, and needs no message about it. */
export const isCancelled = ({ details }: Refusal): boolean => details?.cancelled === true;

export function showRefusal(refusal: Refusal): void {
  if (refusal.code === 'INTERNAL') void window.showErrorMessage(withoutLinks(refusal.message));
  else if (!isCancelled(refusal)) void warn(refusal.message);
}

/** Shows an answer's refusal, or the side effects that it notes. Returns its result. */
export function report<T>(answer: Answer<T>): T | undefined {
  if ('error' in answer) return void showRefusal(answer.error);
  const { notes = [], dry_run, followUp } = answer.result as Partial<Outcome> & { dry_run?: true };
  const shown = notes.filter((note) => !followUp?.notes.includes(note));
  if (shown.length > 0 && !dry_run) void inform(shown.join(' '));
  return answer.result;
}

/** The extension's one way to the boards. The language server starts only once there is a use for it. */
export class Client {
  private readonly mirrors = new Map<string, MirroredBoard>();
  private readonly parts = new Map<string, BoardDelta[]>();
  /** Mirrors of a server that has stopped. The next one starts from nothing. */
  private readonly outdated = new Set<string>();
  private readonly boardChanged = new EventEmitter<BoardChange>();
  private readonly boardsChanged = new EventEmitter<void>();
  private readonly ran = new EventEmitter<RunParams & { readonly result: unknown }>();
  private connection: Promise<LanguageClient> | undefined;
  private firstRead: Promise<void>;
  private endFirstRead = (): void => undefined;

  /** The server was stopped, by the person or by its own faults, so nothing is known of any board. */
  isStopped = false;

  /** By path. */
  readonly boards: ReadonlyMap<string, MirroredBoard> = this.mirrors;
  readonly onDidChange = this.boardChanged.event;
  /** A board came or went. */
  readonly onDidChangeBoards = this.boardsChanged.event;
  /** A verb succeeded, and not as a dry run. */
  readonly onDidRun = this.ran.event;

  constructor(readonly context: ExtensionContext) {
    context.subscriptions.push(workspace.onDidGrantWorkspaceTrust(() => this.connection && this.restart()));
    this.firstRead = hasBoard(context).then((isFound) => {
      if (isFound) void this.start();
      else context.subscriptions.push(whenBoardAppears(context, () => void this.start()));
      return this.connection && this.firstRead;
    });
  }

  get boardList(): MirroredBoard[] {
    return [...this.mirrors.values()];
  }

  /** Resolves once the boards have been read, or at once if there is none. */
  ready(): Promise<void> {
    return this.firstRead;
  }

  async request<M extends keyof Requests>(
    method: M,
    params: Requests[M][0],
    token?: CancellationToken,
  ): Promise<Requests[M][1]> {
    const connection = await this.start();
    return token ? connection.sendRequest(method, params, token) : connection.sendRequest(method, params);
  }

  /** Runs a verb on the files as saved, whatever the buffers hold. Asks and shows nothing. */
  async send<T>(params: RunParams, token?: CancellationToken): Promise<Answer<T>> {
    const answer = await this.request('plainboard/run', params, token).catch((cause: unknown) => {
      const { code, message } = toBoardError(cause);
      return { error: { code, message } };
    });
    if ('result' in answer && !params.dryRun) this.ran.fire({ ...params, result: answer.result });
    return answer as Answer<T>;
  }

  /** Runs a verb, offering to save any file that it must rewrite, and to approve any program that it must run. */
  async attempt<V extends string>(verb: V, input: Input<V>, options: RunOptions): Promise<Answer<Output<V>>> {
    const allow: string[] = [];
    for (;;) {
      const params = { verb, input: input as RunParams['input'], ...options, allow, unsaved: unsavedFiles() };
      const title = allow.length > 0 ? `Running ${allow.join('; ')}` : 'Working on the board';
      const answer = await withProgressIfSlow(title, ({ token }) => this.send<Output<V>>(params, token));
      if ('result' in answer) return answer;
      const { details } = answer.error;
      const { unsaved, consent } = (details ?? {}) as { unsaved?: string[]; consent?: ConsentRequest };
      const board = this.boards.get(options.board ?? '');
      if (!unsaved && !consent)
        return { error: { ...answer.error, message: reworded(board, answer.error.message) } };
      const agreed = consent ? await askConsent(consent) : await offerToSave(unsaved ?? []);
      if (!agreed) return { error: { ...answer.error, details: { ...details, cancelled: true } } };
      if (consent) allow.push(consent.command);
      if (agreed === 'always')
        report(
          await this.send({ verb: 'approve', input: { command: consent?.command }, board: options.board }),
        );
    }
  }

  /** Like `attempt`, and also shows a refusal or the notes. */
  async run<V extends string>(verb: V, input: Input<V>, options: RunOptions): Promise<Output<V> | undefined> {
    return report(await this.attempt(verb, input, options));
  }

  async stop(): Promise<void> {
    await (await this.connection)?.dispose();
  }

  async restart(): Promise<void> {
    const connection = await this.connection;
    if (!connection) return void (await this.start());
    // First, so that a command given while the server stops waits for the next one.
    this.awaitFirstRead();
    await connection.stop().catch(() => undefined);
    await connection.start();
  }

  private start(): Promise<LanguageClient> {
    if (this.connection) return this.connection;
    this.awaitFirstRead();
    this.connection = connect(
      this.context,
      {
        'plainboard/changed': (delta) => this.receive(delta),
        'plainboard/boards': ({ boards }) => this.keepOnly(boards),
      },
      (isForGood) => this.stopped(isForGood),
    );
    this.connection.catch(() => this.stopped(true));
    return this.connection;
  }

  private awaitFirstRead(): void {
    this.endFirstRead();
    const read = new Promise<void>((resolve) => (this.endFirstRead = resolve));
    this.firstRead = withProgressIfSlow('Reading the boards', ({ token }) => {
      token.onCancellationRequested(async () => {
        this.stopped(true);
        // A server that is too busy to answer is killed.
        await (await this.connection)?.stop().catch(() => undefined);
      });
      return read;
    });
  }

  private stopped(isForGood: boolean): void {
    this.parts.clear();
    for (const path of this.mirrors.keys()) this.outdated.add(path);
    if (isForGood) this.keepOnly([], true);
  }

  private receive(delta: BoardDelta): void {
    const { path } = delta.board.location;
    const parts = [...(this.parts.get(path) ?? []), delta];
    if (!delta.isLastPart) return void this.parts.set(path, parts);
    this.parts.delete(path);
    const known = this.mirrors.get(path);
    if (this.outdated.delete(path) && known)
      parts.unshift({ ...delta, changed: [], removed: known.tasks.map(({ key }) => key), order: [] });
    const board = known ?? new MirroredBoard(delta.board);
    const change = board.apply(parts);
    this.mirrors.set(path, board);
    this.boardChanged.fire(change);
  }

  private keepOnly(paths: readonly string[], isStopped = false): void {
    this.isStopped = isStopped;
    for (const path of this.mirrors.keys()) if (!paths.includes(path)) this.mirrors.delete(path);
    this.endFirstRead();
    this.boardsChanged.fire();
  }
}
