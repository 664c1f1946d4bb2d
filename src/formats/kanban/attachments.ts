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
    const suffix = extname(name).replace(/^\.$/, '');
    const [title, extension] = [name.slice(0, name.length - suffix.length), suffix.slice(1) || undefined];
    // A move that was interrupted left its record, and only the file has yet to follow.
    const begun = readNodes(writer.host.files, owner.below(ATTACHMENTS)).find(
      ({ index, entries }) =>
        entries.length === 1 && index.title === title && index.line('extension') === extension,
    );
    const id = begun?.id ?? mintId(writer.host);
    const folder = begun?.folder ?? join(below, ATTACHMENTS, id);
    const to = join(folder, `blob${suffix}`);
    const record = begun
      ? []
      : [writer.create(folder, below, 'attachment', { title: quoted(title), extension })];
    // A file that is the only one of its kind never goes into a temporary folder, which a crash would strand.
    this.changes.push(...record, {
      kind,
      file: source,
      to,
      below,
      partOf: kind === 'copy' ? folder : undefined,
    });
    return { id, name, file: to, link: `${ATTACHMENTS}/${id}/blob${encodeURIComponent(suffix)}` };
  }
}
