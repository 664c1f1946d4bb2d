import type { Finding, Fix } from '../../../core/model/finding';
import type { Span, TextEdit } from '../../../core/text/edits';
import { inFile } from '../block-edits';
import type { ManifestBoard } from '../board';
import { place, type Section } from '../document';

/** The part of a finding that says where it is, from a span within a block. */
export function at(
  board: ManifestBoard,
  section: Section,
  span: Span,
): Pick<Finding, 'file' | 'span' | 'task'> {
  return { file: board.location.path, span: place(section, span), task: section.block.header?.id };
}

export function manifestFix({ layout }: ManifestBoard, title: string, edits: readonly TextEdit[]): Fix {
  return { title, changes: [{ kind: 'edit', file: layout.manifest, edits }], locks: [layout.lock] };
}

/** A fix within one block. A legacy task has no block in the file yet, and so gets none. */
export function blockFix(board: ManifestBoard, section: Section, title: string, ...edits: TextEdit[]): Fix[] {
  return section.legacy ? [] : [manifestFix(board, title, inFile(section, edits))];
}
