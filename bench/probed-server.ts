import { on, once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Editor } from '../test/server/support/client';

const PATIENCE_MS = 120_000;
const LINES_ON_SCREEN = 60;

/** A language server that is driven as an editor drives it, and can be asked what it has used. */
export class ProbedServer {
  startMs: number;
  /** The file, and the last letter of the reference in it, at which the typing is done. */
  name: string;
  letter;
  private letters: string[];
  private version = 1;

  private constructor(readonly editor: Editor) {}

  static async start(root: string): Promise<ProbedServer> {
    const started = performance.now();
    const nodeOptions = ['--expose-gc', '--require', join(__dirname, 'server-probe.cjs')];
    const server = new ProbedServer(await Editor.start(root, { views: true, nodeOptions }));
    await server.next('plainboard/boards');
    server.startMs = performance.now() - started;
    return server;
  }

  get board(): string {
    return this.editor.listed[0];
  }

  get tasks() {
    const { order, tasks } = this.editor.boards.get(this.board);
    return order.map((key) => tasks.get(key));
  }

  async probe(question = 'look') {
    this.editor.process.send(question);
    return (await once(this.editor.process, 'message'))[0];
  }

  /** Another program changes a title, and then changes it back. */
  async timeChangeOnDisk(): Promise<number> {
    await this.rest();
    const { file } = this.tasks[0];
    // The rest may be escaped in the file.
    const [title] = /^[ -~]*/.exec(this.tasks[0].title);
    const text = readFileSync(file, 'utf8');
    const times = [];
    for (const version of [text.replace(title, `X${title.slice(1)}`), text]) {
      writeFileSync(file, version);
      const started = performance.now();
      await this.next('plainboard/changed', ({ changed }) =>
        changed.some((task) => task.title.startsWith('X') === (version !== text)),
      );
      times.push(performance.now() - started);
    }
    return Math.max(...times);
  }

  /** A reference in the middle of the board or, where hardly any names a task, the first that is underlined. */
  async openAtReference(): Promise<void> {
    const { editor, tasks } = this;
    const later = tasks.slice(tasks.length / 2);
    // Another suite may have added a dependant, beyond the last diagnostic that a file is sent.
    const areMostMissing =
      later.filter(({ dependencies }) => dependencies[0]?.id).length < later.length / 100;
    const dependant = areMostMissing ? undefined : later.find(({ dependencies }) => dependencies[0]?.id);
    const [name, [underlined]] = [...editor.diagnostics][0] ?? ['', []];
    const { uri, range } = dependant
      ? await this.useOf(dependant.dependencies[0].id)
      : { ...underlined, uri: editor.uri(name) };
    this.name = editor.nameOf(uri);
    this.letter = { start: { ...range.end, character: range.end.character - 1 }, end: range.end };
    this.letters = ['u', editor.document(this.name).getText(this.letter)];
    // Otherwise every other key would restore the saved text, whose parse is cached.
    await editor.open(this.name, `${editor.text(this.name)}\n`);
    await this.rest();
  }

  /** Waits until the server watches all that it has read, and has told the views of every change. */
  async rest(): Promise<void> {
    await this.editor.request('plainboard/run', { verb: 'boards', input: {} });
  }

  /** Each key breaks the reference or mends it, so each one changes the diagnostics. */
  async typeKey(): Promise<void> {
    const uri = this.editor.uri(this.name);
    // Not through `change`, whose copy of the whole text would be timed too.
    void this.editor.notify('textDocument/didChange', {
      textDocument: { uri, version: ++this.version },
      contentChanges: [{ range: this.letter, text: this.letters.reverse()[1] }],
    });
    await this.next('textDocument/publishDiagnostics', (published) => published.uri === uri);
  }

  /** A file that holds only this task is closed again, unsaved. */
  async typeInTitle({ file, title, key }, keys: number): Promise<void> {
    const { editor } = this;
    const name = relative(editor.root, file);
    if (this.name !== name && this.name) await editor.close(this.name);
    this.name = name;
    const { position } = editor.at(name, `${title}‸`);
    const range = { start: position, end: position };
    for (let typed = 0; typed < keys; typed++) void editor.change(name, [{ range, text: typed ? 'e' : 's' }]);
    await editor.request('plainboard/locate', { board: this.board, key });
    editor.received.length = 0;
  }

  ask(feature: string, more = {}) {
    const { start } = this.letter;
    const range = { start, end: { line: start.line + LINES_ON_SCREEN, character: 0 } };
    return this.editor.askFile(feature, this.name, { position: start, range, ...more });
  }

  private async next(method: string, isAwaited: (params) => boolean = () => true): Promise<void> {
    for await (const [params] of on(this.editor, method, { signal: AbortSignal.timeout(PATIENCE_MS) }))
      if (isAwaited(params)) return;
  }

  private async useOf(key: string) {
    const { editor } = this;
    const { file, ...position } = await editor.request('plainboard/locate', { board: this.board, key });
    const context = { includeDeclaration: false };
    return (await editor.askFile('references', relative(editor.root, file), { position, context })).at(-1);
  }
}

async function calls(server: ProbedServer, direction: string) {
  const [item] = (await server.ask('prepareCallHierarchy')) ?? [];
  return item && server.editor.request(`callHierarchy/${direction}`, { item });
}

const plain = (feature: string, more = {}) => ({
  [feature]: (server: ProbedServer) => server.ask(feature, more),
});

/** Every request that the server answers, by the name that the tables give it. */
export const REQUESTS: Record<string, (server: ProbedServer) => Promise<unknown>> = {
  ...plain('completion'),
  ...plain('hover'),
  ...plain('definition'),
  ...plain('references', { context: { includeDeclaration: true } }),
  ...plain('documentHighlight'),
  // A format that keeps its ids refuses, which is an answer too.
  prepareRename: (server) => server.ask('prepareRename').catch(() => undefined),
  ...plain('codeAction', { context: { diagnostics: [] } }),
  'fix all': (server) => server.ask('codeAction', { context: { diagnostics: [], only: ['source.fixAll'] } }),
  ...plain('inlayHint'),
  ...plain('codeLens'),
  ...plain('documentSymbol'),
  ...plain('foldingRange'),
  ...plain('documentLink'),
  ...plain('semanticTokens/range'),
  ...plain('semanticTokens/full', { range: undefined }),
  incomingCalls: (server) => calls(server, 'incomingCalls'),
  outgoingCalls: (server) => calls(server, 'outgoingCalls'),
  workspaceSymbol: ({ editor }) => editor.request('workspace/symbol', { query: 'billing' }),
  'Up next': ({ editor, board }) => editor.request('plainboard/next', { board, most: 20 }),
};
