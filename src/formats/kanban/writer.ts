import { basename, dirname, join } from 'node:path';
import type { Actor } from '../../core/model/board';
import type { Change, Plan } from '../../core/model/change';
import { conflict, usage } from '../../core/model/errors';
import type { FolderEntry } from '../../core/model/files';
import type { Host } from '../../core/model/host';
import { applyEdits, replace, type TextEdit } from '../../core/text/edits';
import { lineEndingOf, trimBlankLines, withLineEnding } from '../../core/text/lines';
import { utcSeconds } from '../../core/text/time';
import { isRecord } from '../../core/text/yaml/mapping';
import { editKeys, type KeyValues } from '../../core/text/yaml/span-editor';
import { flowSource, Verbatim } from '../../core/text/yaml/span-editor-values';
import { indexOfText, SCHEMA, type IndexFile } from './index-file';
import { entriesBelow, freeName, INDEX, mintId, TRASH } from './layout';
import { isLeaving, LEAVING } from './leaving';
import type { Node } from './node';

export type ObjectKind = 'board' | 'lane' | 'card' | 'comment' | 'attachment' | 'relation';

/** The app and its scripts sign with these. */
const RESERVED_SIGNERS = ['shortcuts', 'healer', 'tracker', 'board', 'anyone'];

/** Whoever is at the keyboard. A stamp that names nobody means the board's owner. */
export const owner = (host: Host): Actor => ({ name: host.login(), holder: host.login(), explicit: false });

/** Moves aside what holds a name that the format claims. It is never destroyed. */
export function displace(squatter: FolderEntry, siblings: readonly FolderEntry[]): Plan {
  const folder = dirname(squatter.path);
  const name = freeName(squatter.name, siblings);
  return {
    changes: [{ kind: 'move', file: squatter.path, to: join(folder, name), below: folder }],
    notes: [`Renamed "${squatter.name}" to "${name}" in ${folder}: the format needs that name.`],
  };
}

function bodyEdit({ text, frontmatter }: IndexFile, body: string): TextEdit {
  const { bodyStart } = frontmatter;
  const old = text.slice(bodyStart);
  const kept = trimBlankLines(old);
  const eol = lineEndingOf(text);
  const fresh = withLineEnding(trimBlankLines(body), eol);
  const start = bodyStart + old.indexOf(kept);
  // The blank lines around a body, and a final newline or its absence, are not part of it.
  if (kept !== '' && fresh !== '') return replace({ start, end: start + kept.length }, fresh);
  const lead = text[bodyStart - 1] === '\n' ? '' : eol;
  return replace({ start: bodyStart, end: text.length }, fresh && lead + fresh + eol);
}

/** Makes and changes `index.md` files, with the stamps of the board's generation. */
export class Writer {
  /** Bare timestamps, `author`, `iconColor` and flat attachments. The board's own file decides. */
  readonly isFirstGeneration: boolean;

  constructor(
    readonly host: Host,
    readonly actor: Actor,
    root: IndexFile | undefined,
  ) {
    const stamps = [root?.value('created'), root?.value('modified')];
    this.isFirstGeneration = stamps.some((stamp) => typeof stamp === 'string') && !stamps.some(isRecord);
  }

  /** Always on one line. A person signs only comments. */
  stamp(at = this.host.now(), isSigned = this.actor.explicit): Verbatim {
    const { name, explicit } = this.actor;
    if (explicit && RESERVED_SIGNERS.includes(name.toLowerCase()))
      throw usage(`Lanework keeps the name "${name}" for itself. Act under another.`);
    const by = isSigned ? { name, kind: explicit ? 'agent' : 'human' } : undefined;
    return new Verbatim(flowSource(this.isFirstGeneration ? utcSeconds(at) : { at: utcSeconds(at), by }));
  }

  /** The keys that record a change of content. The last writer's name goes with the last time. */
  modified(at?: number): KeyValues {
    return { modified: this.stamp(at), 'modified-by': undefined };
  }

  /** Changes keys without a stamp, and adds `kind` where it is missing. */
  splice(index: IndexFile, kind: ObjectKind, values: KeyValues): TextEdit[] {
    if (index.refusal)
      throw conflict(`Cannot edit ${index.path}: ${index.refusal.message}.`, { file: index.path });
    const isSpent = LEAVING in index.values && ('order' in values || !isLeaving(index.path, index.values));
    return editKeys(index, {
      ...(index.value('kind') === undefined && { kind }),
      ...(isSpent && { [LEAVING]: undefined }),
      ...values,
    });
  }

  /** Where an item stands among its siblings is not its content, so this stamps nothing. */
  rerank(index: IndexFile, kind: ObjectKind, order: number): Change {
    return { kind: 'edit', file: index.path, edits: this.splice(index, kind, { order }) };
  }

  rewrite(index: IndexFile, kind: ObjectKind, values: KeyValues, body?: string): Change & { kind: 'edit' } {
    const edits = this.splice(index, kind, { ...this.modified(), ...values });
    const isSameBody = body === undefined || withLineEnding(trimBlankLines(body), '\n') === index.body();
    if (!isSameBody) edits.push(bodyEdit(index, body));
    return { kind: 'edit', file: index.path, edits };
  }

  text(kind: ObjectKind, values: KeyValues, body = ''): string {
    const isComment = kind === 'comment';
    const now = this.host.now();
    const empty = indexOfText(INDEX, '---\n---\n');
    const keys = editKeys(empty, {
      schema: SCHEMA,
      kind,
      ...values,
      author: isComment && this.isFirstGeneration ? this.actor.name : undefined,
      created: this.stamp(now, isComment || this.actor.explicit),
      modified: this.stamp(now),
    });
    return applyEdits(empty.text, [...keys, bodyEdit(empty, body)]);
  }

  /** `below` is the item that the new folder goes into, which is never made again if it has moved. */
  create(folder: string, below: string, kind: ObjectKind, values: KeyValues, body?: string): Change {
    return {
      kind: 'create',
      file: join(folder, INDEX),
      text: this.text(kind, values, body),
      below,
      partOf: folder,
    };
  }

  /** Frees a folder's name first, if a file or link holds it. */
  claiming(entries: readonly FolderEntry[], name: string, changes: readonly Change[]): Plan {
    const squatter = entries.find((entry) => entry.name === name && entry.kind !== 'folder');
    const freed = squatter && displace(squatter, entries);
    return { changes: [...(freed?.changes ?? []), ...changes], notes: freed?.notes };
  }

  /** Moves a folder into the trash beside `entries`. An older copy of it there makes way, under a fresh id. */
  intoTrash(container: string, entries: readonly FolderEntry[], { id, folder }: Node): Plan {
    const into = (file: string, name: string): Change => ({
      kind: 'move',
      file,
      to: join(container, TRASH, name),
      below: container,
    });
    const ghosts = entriesBelow(this.host.files, entries, TRASH).filter(
      ({ name }) => name.toLowerCase() === id,
    );
    return this.claiming(entries, TRASH, [
      ...ghosts.map(({ path }) => into(path, mintId(this.host))),
      into(folder, basename(folder)),
    ]);
  }

  /** Trashes a comment or relation, beside its siblings. */
  discard(card: Node, child: string, node: Node, kind: ObjectKind): Plan {
    const siblings = entriesBelow(this.host.files, card.entries, child);
    const { changes, notes } = this.intoTrash(join(card.folder, child), siblings, node);
    return { changes: [this.rewrite(node.index, kind, {}), ...changes], notes };
  }
}
