import assert from 'node:assert/strict';
import { Desk } from '../../../src/extension/board/desk';
import { PageSession } from '../../../src/extension/board/page-session';
import { MirroredBoard } from '../../../src/extension/mirror';
import { Editor, eventually } from '../../server/support/client';

/** The extension's side of the board, over a real language server, with VS Code's own effects noted down. */
export class BoardHost {
  boards = new Map();
  /** What the editor was asked to do, as `[name, ...arguments]`. */
  effects = [];
  confirms = true;
  /** Lets a test act just before a verb is sent. */
  beforeRun;
  private preferences = new Map();
  desk = new Desk({
    boards: this.boards,
    request: (method, params) => this.server.request(method, params),
    attempt: async (verb, input, options) => {
      await this.beforeRun?.(verb);
      const answer = await this.server.request('plainboard/run', { verb, input, ...options });
      if ('result' in answer && !options.dryRun) this.desk.noteRun({ verb, input, ...options, ...answer });
      return answer;
    },
    isTrusted: () => this.trusted,
    leaseTerms: () => ({}),
  });

  private constructor(
    readonly server,
    readonly trusted,
  ) {
    const waiting = [];
    const receive = (delta) => {
      waiting.push(delta);
      if (!delta.isLastPart) return;
      const { path } = delta.board.location;
      if (!this.boards.has(path)) this.boards.set(path, new MirroredBoard(delta.board));
      const change = this.boards.get(path).apply(waiting.splice(0));
      for (const page of this.desk.pages) page.boardChanged(change);
    };
    server.all('plainboard/changed').forEach(receive);
    server.on('plainboard/changed', receive);
  }

  static async start(root, { trusted = true } = {}) {
    const host = new BoardHost(await Editor.start(root, { views: true, trusted }), trusted);
    await eventually(() => assert.ok(host.server.listed), 120_000);
    return host;
  }

  async stop() {
    this.desk.dispose();
    await this.server.stop();
  }

  boardAt(part = '') {
    return [...this.boards.values()].find(({ path }) => path.includes(part));
  }

  session(post, { board = '', subject = { tab: 'board' }, attended = true } = {}) {
    const noted =
      (name) =>
      (...args) =>
        void this.effects.push([name, ...args]);
    const names = [
      'act',
      'openText',
      'openCard',
      'openFile',
      'openWeb',
      'exportBoard',
      'showProblems',
      'close',
    ];
    const editor = {
      ...Object.fromEntries(names.map((name) => [name, noted(name)])),
      preferences: (path) => this.preferences.get(path),
      prefer: (path, preferences) => this.preferences.set(path, preferences),
      confirm: async (...args) => (noted('confirm')(...args), this.confirms),
    };
    const resolve = async () => ({ board: this.boardAt(board).path, subject });
    return new PageSession(this.desk, { editor, post, resolve, attended });
  }

  /** A page with no browser behind it. Its requests resolve to their answers. */
  async connect(options) {
    const received = [];
    const session = this.session((message) => received.push(message), options);
    let last = 0;
    const send = async (name, params = {}) => {
      const serial = ++last;
      await session.receive({ serial, name, params });
      return received.find((message) => message.serial === serial)?.answer;
    };
    const ok = async (name, params) => {
      const answer = await send(name, params);
      assert.equal(answer.error, undefined);
      return answer.result;
    };
    await send('ready');
    return { session, received, send, ok, perform: (...steps) => ok('gesture', { label: 'Test', steps }) };
  }
}
