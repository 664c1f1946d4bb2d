import { applyEdits, replace, spanAt, type TextEdit } from '../../../core/text/edits';
import { contentEnd } from '../block-edits';
import type { ManifestBoard } from '../board';
import { parseDocument, refuseOpenFence, type ManifestDocument, type Section } from '../document';
import { BOARD_MARK, looksLikeManifest, titleLine } from '../recognition';

// Edits that take whole blocks out of a file or move them within it.

export const contentOf = (text: string): string => text.slice(0, contentEnd(text));

/** The last block of a file with an open fence also holds every block below that fence. */
export function refuseIfOpenEnded(
  document: ManifestDocument,
  isTouched: (section: Section) => boolean,
): void {
  const last = document.sections.at(-1);
  if (last && isTouched(last))
    refuseOpenFence(document, `all that follows would go along with ${last.block.header?.id}`);
}

/** The file with new text for some blocks, and without those whose text is empty. */
export function textWith(
  document: ManifestDocument,
  texts: ReadonlyMap<Section, string>,
  endsOnce = false,
): string {
  refuseIfOpenEnded(document, (section) => texts.get(section) === '');
  const text = applyEdits(
    document.text,
    [...texts].map(([section, own]) => replace(section, own)),
  );
  const last = document.sections.at(-1);
  return endsOnce || (last && texts.get(last) === '') ? contentOf(text) + document.eol : text;
}

/** Replaces the manifest's text. A board that loses its last task is marked, so that it is still known as one. */
export function replaceManifest(
  { document, location }: ManifestBoard,
  text: string,
  hasArchive: boolean,
): TextEdit {
  const whole = spanAt(0, document.text);
  const { path, eol, version } = document;
  const titled = text.trim() === '' ? titleLine(location.root) + eol : text;
  const isKnown =
    version !== undefined ||
    // Only a fence could make this wrong, and it spares a second parse of a large board.
    (/\n## (?:T\d+|k[0-9a-hjkmnp-tv-z]{4}) \[\w+\]/.test(text) && !/```|~~~/.test(text)) ||
    looksLikeManifest(parseDocument({ path, text: titled }), () => hasArchive);
  if (isKnown) return replace(whole, titled);
  return replace(
    whole,
    titled.replace(/^(?:# [^\n]*\n)?/, (title) => `${title}${BOARD_MARK} -->${eol}`),
  );
}

/** Puts the blocks in another order. The blank lines between them stay where they are. */
export function reorderEdits(
  document: ManifestDocument,
  order: readonly Section[],
  textOf = (section: Section) => section.block.text,
): TextEdit[] {
  refuseIfOpenEnded(document, (last) => order.at(-1) !== last);
  return document.sections.flatMap((slot, index) => {
    const section = order[index] ?? slot;
    if (section === slot && textOf(slot) === slot.block.text) return [];
    return replace(spanAt(slot.start, contentOf(slot.block.text)), contentOf(textOf(section)));
  });
}
