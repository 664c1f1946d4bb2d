import { join, relative, sep } from 'node:path';
import type { Ignore } from 'ignore';
import { ignoreRules } from '../../../core/files/ignore-rules';
import { BoardError, orRefusal } from '../../../core/model/errors';
import type { FolderEntry, TextFile } from '../../../core/model/files';
import { FILE_START, type Fix } from '../../../core/model/finding';
import { lazy } from '../../../core/model/lazy';
import { AttachmentShelf } from '../attachments';
import type { KanbanBoard } from '../board';
import { NOISE } from '../guide';
import type { Observation } from '../integrity';
import { ATTACHMENTS, COMMENTS, INDEX, isItemFolder, isTemporary, RELATIONS, TRASH } from '../layout';
import { titleOf, type Node } from '../node';
import { subkey } from '../values';
import { displace } from '../writer';

type Claims = ReadonlyMap<string, FolderEntry['kind']>;

const folders = (...names: string[]): Claims => new Map(names.map((name) => [name, 'folder']));
const AT_ROOT: Claims = new Map([...folders(TRASH), ['CLAUDE.md', 'file']]);
const IN_CARD = folders(ATTACHMENTS, COMMENTS, RELATIONS);
const IN_COMMENT = folders(ATTACHMENTS);
const IN_THREAD = folders(TRASH, '.draft');
const ROOT_RESIDENTS =
  /^(?:AGENTS\.md|CLAUDE\.user\.md|\.schema|\.log|\.tracker\.nosync|\.git(?:ignore|attributes)?)$/;

const parseIgnore = ({ text }: Pick<TextFile, 'text'>): Ignore => ignoreRules(text);

/** A `.gitignore` would mean something else to git in another folder. */
const isLoose = ({ kind, name }: FolderEntry): boolean => kind === 'file' && name !== '.gitignore';

/** Judges what stands in a board's folders besides its items. */
export class FolderRules {
  private readonly noise = lazy((): Ignore => {
    const { tree, host, location } = this.board;
    const hasOwn = tree.entries.some(({ name, kind }) => name === '.gitignore' && kind === 'file');
    const own = hasOwn
      ? orRefusal(() => host.files.parsed(join(location.path, '.gitignore'), parseIgnore))
      : undefined;
    return own && !(own instanceof BoardError) ? own : parseIgnore({ text: NOISE });
  });

  constructor(private readonly board: KanbanBoard) {}

  atRoot(): Observation[] {
    const { entries, root } = this.board.tree;
    const image = subkey(root?.value('background'), 'image');
    const isResident = ({ name }: FolderEntry): boolean =>
      ROOT_RESIDENTS.test(name) ||
      (typeof image === 'string' && image.replace(/^\.\//, '').split('/')[0] === name);
    return this.inContainer(entries, AT_ROOT, isResident);
  }

  inThread(entries: readonly FolderEntry[]): Observation[] {
    return this.inContainer(entries, IN_THREAD);
  }

  /** A folder that holds items: the board, a lane, the trash or a thread. */
  inContainer(
    entries: readonly FolderEntry[],
    claims?: Claims,
    isResident?: (entry: FolderEntry) => boolean,
  ): Observation[] {
    const others = entries.filter((entry) => !isItemFolder(entry) && !isResident?.(entry));
    return [...this.squatters(entries, claims), ...this.unclaimed(others, claims).map(stray)];
  }

  /** A file beside the `index.md` of a card or comment belongs in its attachments. */
  inLeaf(leaf: Node, kind: 'card' | 'comment', card: Node): Observation[] {
    if (leaf.entries.length === 1) return [];
    const claims = kind === 'card' ? IN_CARD : IN_COMMENT;
    const others = this.unclaimed(leaf.entries, claims);
    const loose = others.filter(isLoose);
    const where = `${kind === 'comment' ? 'a comment on ' : ''}"${titleOf(card)}"`;
    const repair = lazy(() => this.relocation(leaf, loose, where));
    return [
      ...this.squatters(leaf.entries, claims),
      ...others.filter((entry) => !isLoose(entry)).map(stray),
      ...loose.map(({ name, path }): Observation => ({
        kind: 'loose-file',
        message: `"${name}" lies beside ${where}, and belongs in its attachments`,
        file: path,
        span: FILE_START,
        repair,
      })),
    ];
  }

  /** All of a folder's loose files at once, so that they cannot be given one name. */
  private relocation(leaf: Node, loose: readonly FolderEntry[], where: string): Fix | undefined {
    // Whatever holds the folder's name is moved aside first, and then rides along.
    if (leaf.entries.some(({ name, kind }) => name === ATTACHMENTS && kind !== 'folder')) return undefined;
    const shelf = new AttachmentShelf(this.board.writer(), leaf);
    const names = loose.map(({ name, path }) => {
      const given = shelf.receive('move', path, name).name;
      return given === name ? `"${name}"` : `"${name}" (as "${given}")`;
    });
    return {
      title: 'Move into attachments',
      changes: shelf.changes,
      notes: [`Moved ${names.join(', ')} into the attachments of ${where}.`],
    };
  }

  private squatters(entries: readonly FolderEntry[], claims: Claims | undefined): Observation[] {
    return entries
      .filter(({ name, kind }) => (claims?.get(name) ?? kind) !== kind)
      .map((entry) => ({
        kind: 'claimed-name',
        message: `"${entry.name}" must be a ${claims?.get(entry.name)} here, not a ${entry.kind}`,
        file: entry.path,
        span: FILE_START,
        repair: () => ({ title: 'Move it aside', ...displace(entry, entries) }),
      }));
  }

  private unclaimed(entries: readonly FolderEntry[], claims: Claims | undefined): FolderEntry[] {
    const isNoise = ({ path, kind }: FolderEntry): boolean =>
      this.noise().ignores(
        relative(this.board.location.path, path).replaceAll(sep, '/').replace(/^\.+$/, '_') +
          (kind === 'folder' ? '/' : ''),
      );
    return entries.filter(
      (entry) =>
        entry.name !== INDEX && !claims?.has(entry.name) && !isTemporary(entry.name) && !isNoise(entry),
    );
  }
}

function stray({ name, path, kind }: FolderEntry): Observation {
  const why = kind === 'link' ? 'links are never followed' : 'lanes and cards are folders named by UUID';
  return {
    kind: 'stray',
    message: `"${name}" is not part of the board: ${why}`,
    file: path,
    span: FILE_START,
  };
}

export const hollowFolder = (file: string): Observation => ({
  kind: 'stray',
  message: 'This folder has no index.md file, so it is not shown',
  file,
  span: FILE_START,
});
