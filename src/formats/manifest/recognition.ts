import { basename, dirname, join } from 'node:path';
import { BoardError, orRefusal } from '../../core/model/errors';
import type { Host } from '../../core/model/host';
import { collapseSpace } from '../../core/text/words';
import { parseDocument, type ManifestDocument } from './document';

/** How the comment starts by which the format's tools know a board that has no task. */
export const BOARD_MARK = '<!-- Task board manifest v1.';

export const titleLine = (root: string): string => `# Tasks: ${collapseSpace(basename(root))}`;
export const archiveTitleLine = (root: string): string => `# Tasks Archive: ${collapseSpace(basename(root))}`;

/** A board from before the version line, all of whose tasks have been archived, is known by its title. */
export function looksLikeManifest(document: ManifestDocument, hasArchive: () => boolean): boolean {
  const { sections, preamble, version, isTooLarge } = document;
  if (version || isTooLarge || sections.some(({ block }) => block.header && block.header.kind !== 'ghost'))
    return true;
  if (preamble.includes(BOARD_MARK) || document.hasOnlyCarriageReturns || document.legacy().length > 0)
    return true;
  return /^\s*(?:# Tasks: |$)/.test(preamble) && hasArchive();
}

export const isArchive = (text: string): boolean => /^\s*# Tasks Archive: /.test(text);

/** Most files named TASKS.md belong to other tools, so a manifest is known by what it holds. */
export function isManifest(path: string, { files }: Host): boolean {
  const document = orRefusal(() => files.parsed(path, parseDocument));
  // What cannot be read cannot be told apart, and a board must not vanish unexplained.
  if (!document || document instanceof BoardError) return document !== undefined;
  return looksLikeManifest(document, () => {
    const archive = orRefusal(() => files.read(join(dirname(path), 'TASKS_ARCHIVE.md')));
    return !(archive instanceof BoardError) && isArchive(archive?.text ?? '');
  });
}
