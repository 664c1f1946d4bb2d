import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { dirname, relative } from 'node:path';
import fc from 'fast-check';
import { formats } from '../../src/formats/registry';
import { taskViews } from '../../src/operations/views';
import { indexLines } from '../../src/core/text/lines';
import { Project } from '../support/project';
import { askEverything, Editor, eventually } from './support/client';

const PIECES = [
  '',
  '\n',
  '\r\n',
  ' ',
  '---\n',
  '```\n',
  '[',
  ']',
  '"',
  ':',
  '🎨',
  '## ',
  'x',
  'deps: ',
  '<<<<<<< HEAD\n',
];

const step = fc.record({
  kind: fc.constantFrom(
    'type',
    'type',
    'type',
    'cross',
    'cross',
    'save',
    'close',
    'write',
    'delete',
    'move',
    'verb',
  ),
  file: fc.nat(),
  at: fc.nat(),
  length: fc.nat(12),
  piece: fc.constantFrom(...PIECES),
});

async function seeded(format) {
  const project = new Project({ '.git/': '' });
  const { path } = await project.run('init', { format, name: format === 'kanban' ? 'Doors' : undefined });
  const ids = [];
  for (const title of ['Sand the door', 'Hang the door', 'Paint the door', 'Oil the hinge'])
    ids.push((await project.run('add', { title, depends_on: ids.slice(-1) })).id);
  return { project, path, ids };
}

/** What a process that has never seen the board makes of the same text. */
function freshLoad(project, editor, path) {
  const [location] = project.session().boards();
  if (location?.path !== path) return { problems: [] };
  const session = project.session({ dryRun: true });
  for (const [name, document] of editor.documents) {
    if (project.exists(name)) session.changes.push({ kind: 'delete', file: project.path(name) });
    session.changes.push({ kind: 'create', file: project.path(name), text: document.getText() });
  }
  const board = session.inspect(location);
  const { files } = session.currentHost();
  const problems = board.findings().map(({ file, span, kind, message }) => {
    const lines =
      files.stat(file)?.kind === 'file' ? files.parsed(file, indexLines) : indexLines({ text: '' });
    return [relative(project.root, file), lines.position(span.start).line, kind, message].join(' ');
  });
  const tasks = board.loadError ? undefined : JSON.parse(JSON.stringify([...taskViews(board)]));
  return { problems: problems.sort(), tasks };
}

function indexed(editor, path, withTasks) {
  const problems = [...editor.diagnostics].flatMap(([name, diagnostics]) =>
    diagnostics
      .filter(({ code }) => code !== 'frozen-file')
      .map(({ range, code, message }) => [name, range.start.line, code, message].join(' ')),
  );
  const copy = editor.boards.get(path);
  if (!copy) return { problems };
  return {
    problems: problems.sort(),
    tasks: withTasks ? copy.order.map((key) => copy.tasks.get(key)) : undefined,
  };
}

async function play({ project, ids }, editor, { kind, file, at, length, piece }) {
  const onDisk = Object.entries(project.snapshot()).flatMap(([name, bytes]) =>
    bytes !== null && /\.(md|jsonl|yml)$/.test(name) ? name : [],
  );
  const names = [...new Set([...onDisk, ...editor.documents.keys()])].sort();
  const name = names[file % names.length];
  if (name === undefined) return;
  const document = editor.document(name);
  const text = document.getText();
  // No editor splits a surrogate pair or a line ending.
  const stops = [...text.matchAll(/\r\n|[^]|$/gu)].map(({ index }) => index);
  const [start, end] = [at % stops.length, Math.min(stops.length - 1, (at % stops.length) + length)].map(
    (stop) => stops[stop],
  );
  const range = { start: document.positionAt(start), end: document.positionAt(end) };
  const isOpen = editor.documents.has(name);
  const [from, to] = [ids[at % ids.length], ids[length % ids.length]];

  if (kind === 'type') await editor.change(name, [{ range, text: piece }]);
  else if (kind === 'cross' && text.includes(from)) await editor.type(name, from, to);
  else if (kind === 'save' && isOpen) await editor.save(name);
  else if (kind === 'close' && isOpen) await editor.close(name);
  else if (['write', 'delete', 'move', 'verb'].includes(kind)) {
    // As an editor does, buffers with no edits follow the disk.
    const clean = [...editor.documents.keys()].filter(
      (open) => project.exists(open) && project.read(open) === editor.text(open),
    );
    if (kind === 'write') project.write({ [name]: text.slice(0, start) + piece + text.slice(end) });
    if (kind === 'delete') fs.rmSync(project.path(name), { force: true });
    if (kind === 'move' && project.exists(name) && dirname(dirname(name)) !== '.')
      fs.renameSync(project.path(dirname(name)), project.path(`${dirname(name)}-${at}`));
    if (kind === 'verb')
      await project
        .run(length % 2 ? 'claim' : 'add', length % 2 ? {} : { title: `Task ${at}` })
        .catch(() => {});
    for (const open of clean)
      await (project.exists(open) ? editor.change(open, [{ text: project.read(open) }]) : editor.close(open));
  }
  if (editor.documents.has(name)) await askEverything(editor, name, range);
}

describe('language server: the incremental index', () => {
  for (const { name: format } of formats) {
    it(`equals a fresh load after random edits of a ${format} board, and no request fails on the way`, async function () {
      this.timeout(300_000);
      const editor = await Editor.start('/', { folders: [], views: true });
      const property = fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 16 }), async (steps) => {
        const board = await seeded(format);
        const { project, path } = board;
        editor.root = project.root;
        const folders = [{ name: 'board', uri: editor.uri('') }];
        await editor.notify('workspace/didChangeWorkspaceFolders', {
          event: { added: folders, removed: [] },
        });
        try {
          for (const [index, one] of steps.entries()) {
            await play(board, editor, one);
            if (index % 6 !== 5 && index < steps.length - 1) continue;
            const fresh = freshLoad(project, editor, path);
            await eventually(() => assert.deepEqual(indexed(editor, path, fresh.tasks), fresh));
          }
        } finally {
          for (const name of [...editor.documents.keys()]) await editor.close(name);
          await editor.notify('workspace/didChangeWorkspaceFolders', {
            event: { added: [], removed: folders },
          });
          await editor.expectProblems();
        }
      });
      const { SEED = 4, RUNS = 8 } = process.env;
      await fc
        .assert(property, { seed: Number(SEED), numRuns: Number(RUNS), endOnFailure: true })
        .finally(() => editor.stop());
    });
  }
});
