import { basename, join } from 'node:path';
import { inOneFolder, type Change } from '../../core/model/change';
import { BoardError, orRefusal } from '../../core/model/errors';
import { replace } from '../../core/text/edits';
import { utcSeconds } from '../../core/text/time';
import { flowSource, quoted, Verbatim } from '../../core/text/yaml/span-editor-values';
import type { KanbanBoard } from './board';
import { ghostsIn, partsOf, Reminting, type Part } from './copies';
import { companionFiles } from './guide';
import { entriesBelow, isTemporary, mintId, TRASH } from './layout';
import { Node } from './node';
import { subkey } from './values';
import type { Writer } from './writer';

// Copies of a whole board. Each appears whole or not at all.

const NOT_IN_TEMPLATES = ['.git', TRASH, '.log'];

function boardParts({ location, tree, host }: KanbanBoard): Part[] {
  const { files } = host;
  return tree.root ? partsOf(files, new Node(files, '', location.path, tree.root), 'board') : [];
}

function assemble(
  board: KanbanBoard,
  to: string,
  without: readonly string[],
  finish: readonly Change[],
): Change[] {
  const copies = board.tree.entries
    .filter(({ name }) => !isTemporary(name) && !without.includes(name))
    .map(({ name, path }): Change => ({ kind: 'copy', file: path, to: join(to, name), below: to }));
  return inOneFolder(to, [{ kind: 'make-folder', file: to }, ...copies, ...finish]);
}

function withoutGhosts(board: KanbanBoard, parts: readonly Part[], to: string): Change[] {
  const { length } = board.location.path;
  return ghostsIn(board.host.files, parts).map((path) => ({
    kind: 'delete',
    file: to + path.slice(length),
  }));
}

/** A board that is a repository of its own keeps its history, but must not push to the original's remote. */
function withoutRemotes({ host, tree }: KanbanBoard, to: string): Change[] {
  const entry = entriesBelow(host.files, tree.entries, '.git').find(
    ({ name, kind }) => name === 'config' && kind === 'file',
  );
  const config = entry && orRefusal(() => host.files.read(entry.path));
  if (!config || config instanceof BoardError) return [];
  const text = config.text.replace(/^\[(?:remote|branch) "[^\n]*\n(?:(?!\[)[^\n]*\n)*/gm, '');
  return [
    {
      kind: 'edit',
      file: join(to, '.git', basename(config.path)),
      edits: [replace({ start: 0, end: config.text.length }, text)],
    },
  ];
}

/** Ids, stamps and the trash all stay as they are. */
export function duplicate(board: KanbanBoard, to: string): Change[] {
  const { tree, host } = board;
  const trashed = tree.trash.flatMap((item) => (item.parent ? [] : partsOf(host.files, item, item.kind)));
  // A file of that name points at another checkout's repository.
  const pointer = tree.entries.some(({ name, kind }) => name === '.git' && kind !== 'folder') ? ['.git'] : [];
  return assemble(board, to, pointer, [
    ...withoutGhosts(board, [...boardParts(board), ...trashed], to),
    ...withoutRemotes(board, to),
  ]);
}

export function saveAsTemplate(board: KanbanBoard, to: string): Change[] {
  return assemble(board, to, NOT_IN_TEMPLATES, withoutGhosts(board, boardParts(board), to));
}

/** The new board is born today: every id and stamp is fresh. */
export function instantiate(template: KanbanBoard, writer: Writer, to: string, title: string): Change[] {
  const parts = boardParts(template);
  const id = mintId(template.host);
  const reminting = new Reminting(template, writer, (card) => `lanework://${id}/${card}`, parts);
  const valuesOf = ({ node, kind }: Part): Record<string, unknown> => {
    // A comment's author is part of what it says.
    const by = kind === 'comment' ? subkey(node.index.value('created'), 'by') : undefined;
    const created = by
      ? new Verbatim(flowSource({ at: utcSeconds(template.host.now()), by }))
      : writer.stamp();
    return { created, ...(kind === 'board' && { title: quoted(title), id }) };
  };
  return assemble(template, to, NOT_IN_TEMPLATES, [
    ...reminting.finish(parts, template.location.path, to, valuesOf),
    ...companionFiles(to, template.tree.entries),
  ]);
}
