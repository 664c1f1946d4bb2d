import { basename, dirname, join } from 'node:path';
import type { Change } from '../../core/model/change';
import { BoardError, conflict, orRefusal } from '../../core/model/errors';
import type { Files, FolderEntry } from '../../core/model/files';
import { applyEdits, replace } from '../../core/text/edits';
import type { KeyValues } from '../../core/text/yaml/span-editor';
import { quoted } from '../../core/text/yaml/span-editor-values';
import type { KanbanBoard } from './board';
import { indexOfText } from './index-file';
import { ATTACHMENTS, COMMENTS, compareText, DRAFT, entriesBelow, mintId, RELATIONS, TRASH } from './layout';
import { targetOf } from './relations';
import { readNode, readNodes, titleOf, type Node } from './node';
import type { ObjectKind, Writer } from './writer';

/** Something with an `index.md` inside what is being copied. */
export interface Part {
  readonly node: Node;
  readonly kind: ObjectKind;
  /** The card or lane to name when it is at fault. */
  readonly owner: Node;
}

/** Two local items must never both claim to be one in a tracker, and a copy is nobody's work yet. */
const SEVERED: KeyValues = {
  remote: undefined,
  'remote-state': undefined,
  'cite-as': undefined,
  claimed: undefined,
};

/** A node and everything below it, each before its children. Strays are copied too, but are no parts. */
export function partsOf(files: Files, node: Node, kind: ObjectKind, above: Node = node): Part[] {
  const owner = kind === 'lane' || kind === 'card' ? node : above;
  const below = (name: string): readonly FolderEntry[] => entriesBelow(files, node.entries, name);
  const each = (nodes: readonly Node[], inner: ObjectKind): Part[] =>
    nodes.flatMap((child) => partsOf(files, child, inner, owner));
  const self = { node, kind, owner };
  if (kind === 'board' || kind === 'lane')
    return [self, ...each(readNodes(files, node.entries), kind === 'board' ? 'lane' : 'card')];
  if (kind === 'attachment' || kind === 'relation') return [self];
  const attachments = each(readNodes(files, below(ATTACHMENTS)), 'attachment');
  if (kind === 'comment') return [self, ...attachments];
  const draft = below(COMMENTS).flatMap(
    (entry) => (entry.name === DRAFT && entry.kind === 'folder' && readNode(files, entry)) || [],
  );
  return [
    self,
    ...attachments,
    ...each([...readNodes(files, below(COMMENTS)), ...draft], 'comment'),
    ...each(readNodes(files, below(RELATIONS)), 'relation'),
  ];
}

/** The folders that hold a card's removed comments and relations. */
export const ghostsOf = (files: Files, card: Node): string[] =>
  [COMMENTS, RELATIONS]
    .flatMap((name) => entriesBelow(files, card.entries, name))
    .filter(({ name, kind }) => name === TRASH && kind === 'folder')
    .map(({ path }) => path);

/** Those of these parts, which no copy carries. */
export const ghostsIn = (files: Files, parts: readonly Part[]): string[] =>
  parts.flatMap(({ kind, node }) => (kind === 'card' ? ghostsOf(files, node) : []));

const postedAt = ({ node, kind }: Part): number =>
  (kind === 'comment' ? node.index.time('created') : undefined) ?? Infinity;

/** Ids break ties of rank and of time, so fresh ones are given out in the order that the old ones had. */
const byTieBreak = (a: Part, b: Part): number =>
  postedAt(a) - postedAt(b) || compareText(a.node.id, b.node.id);

/** Gives fresh identities to what is being copied, and points references within it at the copies. */
export class Reminting {
  private readonly names = new Map<string, string>();
  /** The new ids of comments and attachments, by their old ones, for each card. */
  private readonly innerIds = new Map<Node, Map<string, string>>();

  constructor(
    private readonly source: KanbanBoard,
    private readonly writer: Writer,
    private readonly linkToCopy: (id: string) => string,
    parts: readonly Part[],
  ) {
    const reminted = parts.filter(({ node, kind }) => kind !== 'board' && node.id !== DRAFT).sort(byTieBreak);
    const ids = reminted.map(() => mintId(writer.host)).sort(compareText);
    for (const [at, { node, owner }] of reminted.entries()) {
      const id = ids[at] ?? node.id;
      this.names.set(node.folder, id);
      if (node !== owner)
        this.innerIds.set(owner, (this.innerIds.get(owner) ?? new Map<string, string>()).set(node.id, id));
    }
  }

  idOf({ folder }: Node): string {
    return this.names.get(folder) ?? basename(folder);
  }

  /**
   * Turns a byte-for-byte copy at `to` of `parts[0]` into a new item. Working this out is the
   * preflight: one file that cannot be edited refuses the whole copy.
   */
  finish(parts: readonly Part[], top: string, to: string, valuesOf: (part: Part) => KeyValues): Change[] {
    const copied = (path: string): string => to + path.slice(top.length);
    const edits = parts.map((part): Change => {
      const { text, path } = part.node.index;
      const edit = replace({ start: 0, end: text.length }, this.textOfCopy(part, valuesOf(part)));
      return { kind: 'edit', file: copied(path), edits: [edit] };
    });
    const renames = parts
      .filter(({ node }) => node.folder !== top && this.names.has(node.folder))
      .map(({ node }): Change => {
        const file = copied(node.folder);
        return { kind: 'move', file, to: join(dirname(file), this.idOf(node)), below: to };
      });
    const ghosts = ghostsIn(this.writer.host.files, parts).map((path): Change => ({
      kind: 'delete',
      file: copied(path),
    }));
    return [...ghosts, ...edits, ...renames.reverse()];
  }

  private textOfCopy({ node, kind, owner }: Part, values: KeyValues): string {
    const ids = this.innerIds.get(owner);
    const text = node.index.text.replace(
      /(attachments\/|\b(?:hero|in-reply-to|comment): *["']?)([\da-f-]{36})/gi,
      (whole, lead: string, id: string) =>
        ids?.has(id.toLowerCase()) ? lead + ids.get(id.toLowerCase()) : whole,
    );
    const index =
      node.index.refusal || text === node.index.text ? node.index : indexOfText(node.index.path, text);
    const keys = {
      ...this.writer.modified(),
      ...SEVERED,
      ...(kind === 'relation' && this.relinked(node)),
      ...values,
    };
    const edits = orRefusal(() => this.writer.splice(index, kind, keys));
    if (!(edits instanceof BoardError)) return applyEdits(text, edits);
    const what = node === owner ? `"${titleOf(owner)}"` : `a ${kind} of "${titleOf(owner)}"`;
    throw conflict(
      `Nothing was copied, because ${what} cannot take its new stamp. ${edits.message}`,
      edits.details,
    );
  }

  private relinked(relation: Node): KeyValues {
    const { ref, local } = this.source.resolver.dependency(targetOf(relation));
    const copy = local ? this.names.get(this.source.tree.byId.get(ref)?.folder ?? '') : undefined;
    return copy === undefined ? {} : { to: quoted(this.linkToCopy(copy)) };
  }
}
