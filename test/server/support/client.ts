import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import * as fs from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { createMessageConnection } from 'vscode-jsonrpc/node';
import { TextDocument } from 'vscode-languageserver-textdocument';

const CLI = join(__dirname, '../../../dist/cli.js');

export const CAPABILITIES = {
  workspace: {
    workspaceFolders: true,
    configuration: true,
    workspaceEdit: { documentChanges: true, resourceOperations: ['create', 'rename', 'delete'] },
    codeLens: { refreshSupport: true },
    inlayHint: { refreshSupport: true },
    semanticTokens: { refreshSupport: true },
  },
  window: { showDocument: { support: true } },
  textDocument: {
    codeAction: { resolveSupport: { properties: ['edit'] } },
    completion: { completionItem: { snippetSupport: true } },
    definition: { linkSupport: true },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
  },
};

/** Retries an assertion until it holds. */
export async function eventually(check, patienceMs = 20_000) {
  for (const deadline = Date.now() + patienceMs; ; await setTimeout(10)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** A small editor: `plainboard lsp` in a process of its own, with buffers. Files are named from `root`. */
export class Editor extends EventEmitter {
  documents = new Map();
  diagnostics = new Map();
  /** Every notification and request from the server, in order. */
  received = [];
  /** The copy of the boards that deltas build. */
  boards = new Map();
  listed;
  /** Answers `window/showMessageRequest`. */
  choose = () => null;

  constructor(
    readonly root,
    nodeOptions = [],
  ) {
    super();
    this.process = spawn(process.execPath, [...nodeOptions, CLI, 'lsp'], {
      env: { ...process.env, NODE_OPTIONS: undefined, NODE_EXTRA_CA_CERTS: undefined },
      stdio: ['pipe', 'pipe', 'inherit', 'ipc'],
    });
    this.connection = createMessageConnection(this.process.stdout, this.process.stdin);
    this.connection.onNotification((method, params) => this.receive(method, params));
    this.connection.onRequest((method, params) => {
      this.receive(method, params);
      return method === 'window/showMessageRequest' ? this.choose(params) : null;
    });
    this.connection.listen();
  }

  static async start(root, { folders = [root], capabilities = CAPABILITIES, nodeOptions, ...options } = {}) {
    const editor = new Editor(root, nodeOptions);
    editor.initialized = await editor.request('initialize', {
      processId: process.pid,
      rootUri: null,
      workspaceFolders: folders.map((folder) => ({ name: 'folder', uri: pathToFileURL(folder).href })),
      capabilities,
      initializationOptions: options,
    });
    assert.deepEqual(editor.received, [], 'The server may send nothing before it has answered');
    await editor.notify('initialized', {});
    return editor;
  }

  /** Fails if the server logged a fault, which a request's empty answer would otherwise hide. */
  async stop() {
    await this.request('shutdown');
    const exited = once(this.process, 'exit');
    await this.notify('exit');
    const [code] = await exited;
    this.connection.dispose();
    assert.deepEqual(this.all('window/logMessage'), []);
    assert.equal(code, 0);
  }

  private receive(method, params) {
    this.received.push({ method, params });
    if (method === 'textDocument/publishDiagnostics')
      this.diagnostics.set(this.nameOf(params.uri), params.diagnostics);
    if (method === 'plainboard/boards') {
      this.listed = params.boards;
      for (const path of this.boards.keys()) if (!params.boards.includes(path)) this.boards.delete(path);
    }
    if (method === 'plainboard/changed') {
      const { path } = params.board.location;
      const { tasks = new Map(), order } = this.boards.get(path) ?? {};
      for (const task of params.changed) tasks.set(task.key, task);
      for (const key of params.removed) tasks.delete(key);
      this.boards.set(path, { view: params.board, tasks, order: params.order ?? order });
    }
    this.emit(method, params);
  }

  all = (method) => this.received.filter((sent) => sent.method === method).map(({ params }) => params);
  request = (...args) => this.connection.sendRequest(...args);
  notify = (...args) => this.connection.sendNotification(...args);
  uri = (name) => pathToFileURL(join(this.root, name)).href;
  nameOf = (uri) => relative(this.root, fileURLToPath(uri));
  text = (name) => this.document(name).getText();

  document(name) {
    const saved = () => fs.readFileSync(join(this.root, name), 'utf8').replace(/^\ufeff/, '');
    return this.documents.get(name) ?? TextDocument.create(this.uri(name), 'markdown', 1, saved());
  }

  open(name, text = this.text(name)) {
    const uri = this.uri(name);
    this.documents.set(name, TextDocument.create(uri, 'markdown', 1, text));
    return this.notify('textDocument/didOpen', {
      textDocument: { uri, languageId: 'markdown', version: 1, text },
    });
  }

  change(name, contentChanges) {
    if (!this.documents.has(name)) void this.open(name);
    const document = this.documents.get(name);
    const { uri, version } = TextDocument.update(document, contentChanges, document.version + 1);
    return this.notify('textDocument/didChange', { textDocument: { uri, version }, contentChanges });
  }

  /** Replaces the first `from` in a buffer. */
  type(name, from, text) {
    const document = this.document(name);
    const start = document.getText().indexOf(from);
    assert.ok(start >= 0, `No "${from}" in ${name}`);
    const range = { start: document.positionAt(start), end: document.positionAt(start + from.length) };
    return this.change(name, [{ range, text }]);
  }

  save(name) {
    fs.mkdirSync(dirname(join(this.root, name)), { recursive: true });
    fs.writeFileSync(join(this.root, name), this.text(name));
    return this.notify('textDocument/didSave', { textDocument: { uri: this.uri(name) } });
  }

  close(name) {
    this.documents.delete(name);
    return this.notify('textDocument/didClose', { textDocument: { uri: this.uri(name) } });
  }

  /** The place that `‸` marks in a piece of the file's text, or else the start of the piece. */
  at(name, marked) {
    const document = this.document(name);
    const start = document.getText().indexOf(marked.replace('‸', ''));
    assert.ok(start >= 0, `No "${marked}" in ${name}`);
    const position = document.positionAt(start + Math.max(0, marked.indexOf('‸')));
    return { textDocument: { uri: this.uri(name) }, position };
  }

  ask = (feature, name, marked, more = {}) =>
    this.request(`textDocument/${feature}`, { ...this.at(name, marked), ...more });

  askFile = (feature, name, more = {}) =>
    this.request(`textDocument/${feature}`, { textDocument: { uri: this.uri(name) }, ...more });

  /** A location as `file:line text`, with lines from 1. */
  quote({ uri, range }) {
    const name = this.nameOf(uri);
    return `${name}:${range.start.line + 1} ${this.document(name).getText(range)}`;
  }

  /** Every diagnostic, as `file kind text`. */
  problems() {
    const quoted = [...this.diagnostics].flatMap(([name, diagnostics]) =>
      diagnostics.map(({ code, range }) => `${name} ${code} ${this.document(name).getText(range)}`),
    );
    return quoted.sort();
  }

  expectProblems = (...expected) => eventually(() => assert.deepEqual(this.problems(), expected.sort()));

  actions(name, marked, context = {}) {
    const { textDocument, position } = this.at(name, marked);
    return this.request('textDocument/codeAction', {
      textDocument,
      range: { start: position, end: position },
      context: { diagnostics: [], ...context },
    });
  }

  /** Picks a code action and carries it out. */
  async act(name, marked, title, context) {
    const actions = await this.actions(name, marked, context);
    const action = actions.find((one) => (title.test ? title.test(one.title) : one.title === title));
    assert.ok(action, `No "${title}" among: ${actions.map((one) => one.title).join('; ')}`);
    const { edit, command } = action.data ? await this.request('codeAction/resolve', action) : action;
    if (edit) await this.apply(edit);
    return command && this.request('workspace/executeCommand', command);
  }

  /** As in VS Code, edits go to buffers and file operations to the disk. */
  async apply({ documentChanges }) {
    for (const step of documentChanges) {
      const name = this.nameOf(step.textDocument?.uri ?? step.oldUri ?? step.uri);
      const path = join(this.root, name);
      const { documents } = this;
      const text = documents.get(name)?.getText();
      if (step.edits) {
        const { version } = step.textDocument;
        assert.equal(version ?? documents.get(name)?.version, documents.get(name)?.version, 'A stale edit');
        await this.change(name, [{ text: TextDocument.applyEdits(this.document(name), step.edits) }]);
        continue;
      }
      const made = fileURLToPath(step.newUri ?? step.uri);
      fs.mkdirSync(dirname(made), { recursive: true });
      if (step.kind === 'create') fs.writeFileSync(path, '', { flag: 'wx' });
      if (step.kind === 'delete') fs.rmSync(path, { recursive: true });
      if (step.kind === 'rename') fs.renameSync(path, made);
      if (text !== undefined) await this.close(name);
      if (text !== undefined && step.newUri) await this.open(this.nameOf(step.newUri), text);
    }
  }
}

const FEATURES = [
  ...['hover', 'completion', 'definition', 'references', 'documentHighlight', 'prepareCallHierarchy'],
  ...['codeAction', 'inlayHint', 'codeLens', 'documentSymbol', 'foldingRange', 'documentLink'],
  'semanticTokens/full',
];
const CONTENT_MODIFIED = -32801;

/** None may fail. `Editor.stop` also checks that none was answered only by the guard against faults. */
export function askEverything(editor, name, range, features = FEATURES) {
  const params = { position: range.start, range, context: { diagnostics: [], includeDeclaration: true } };
  const unlessOutdated = (error) => assert.equal(error.code, CONTENT_MODIFIED, error.message);
  return Promise.all(features.map((feature) => editor.askFile(feature, name, params).catch(unlessOutdated)));
}

/** Call it in a `describe`. It gives a way to start editors, which are stopped after each test. */
export function editors() {
  const started = [];
  afterEach(() => Promise.all(started.splice(0).map((editor) => editor.stop())));
  return async (project, options) => {
    started.push(await Editor.start(project.root, options));
    return started.at(-1);
  };
}
