import { extname, join } from 'node:path';
import type { Attachment } from '../../core/model/cards';
import type { Change } from '../../core/model/change';
import type { Files, FolderEntry } from '../../core/model/files';
import { lazy } from '../../core/model/lazy';
import { quoted } from '../../core/text/yaml/span-editor-values';
import { ATTACHMENTS, entriesBelow, freeName, isItemFolder, mintId } from './layout';
import { readNodes, type Node } from './node';
import type { Writer } from './writer';

const finderOrder = lazy(() => new Intl.Collator('en', { numeric: true }));

const isFlatFile = ({ kind, name }: FolderEntry): boolean => kind === 'file' && !name.startsWith('.');

export const countAttachments = (files: Files, owner: Node): number =>
  entriesBelow(files, owner.entries, ATTACHMENTS).filter((entry) => isFlatFile(entry) || isItemFolder(entry))
    .length;

function inFolder({ id, folder, entries, index }: Node): Attachment | [] {
  const extension = index.line('extension');
  const suffix = extension === undefined ? '' : `.${extension}`;
  const blob = entries.find(({ name, kind }) => name === `blob${suffix}` && kind === 'file');
  if (!blob) return [];
  const link = `${ATTACHMENTS}/${folder.slice(-id.length)}/${encodeURIComponent(blob.name)}`;
  return { id, name: `${index.title ?? 'Untitled'}${suffix}`, file: blob.path, link };
}

const flat = (name: string, file: string): Attachment => ({
  id: name,
  name,
  file,
  link: `${ATTACHMENTS}/${encodeURIComponent(name)}`,
});

/** The files of a card or comment in both layouts: flat, and one folder each. */
export function attachmentsOf(files: Files, owner: Node): Attachment[] {
  const entries = entriesBelow(files, owner.entries, ATTACHMENTS);
  return [
    ...entries.filter(isFlatFile).map(({ name, path }) => flat(name, path)),
    ...readNodes(files, entries).flatMap(inFolder),
  ].sort((a, b) => finderOrder().compare(a.name, b.name));
}

/** Plans the arrival of files in one `attachments` folder, in the layout of the board's generation. */
export class AttachmentShelf {
  readonly changes: Change[] = [];
  private readonly taken: { readonly name: string }[];

  constructor(
    private readonly writer: Writer,
    private readonly owner: Node,
  ) {
    const { files } = writer.host;
    this.taken = [...entriesBelow(files, owner.entries, ATTACHMENTS), ...attachmentsOf(files, owner)];
  }

  receive(kind: 'copy' | 'move', source: string, wanted: string): Attachment {
    const { writer, owner } = this;
    const name = freeName(wanted, this.taken);
    this.taken.push({ name });
    const below = owner.folder;
    if (writer.isFirstGeneration) {
      const to = join(below, ATTACHMENTS, name);
      this.changes.push({ kind, file: source, to, below });
      return flat(name, to);
    }
    const id = mintId(writer.host);
    const suffix = extname(name).replace(/^\.$/, '');
    const folder = join(below, ATTACHMENTS, id);
    const to = join(folder, `blob${suffix}`);
    const title = quoted(name.slice(0, name.length - suffix.length));
    this.changes.push(
      // A moved file is the only one of its kind, so nothing may sweep its new folder away.
      { kind: 'make-folder', file: folder, below, staged: kind === 'copy' },
      writer.create(folder, below, 'attachment', { title, extension: suffix.slice(1) || undefined }),
      { kind, file: source, to, below },
    );
    return { id, name, file: to, link: `${ATTACHMENTS}/${id}/blob${encodeURIComponent(suffix)}` };
  }
}
