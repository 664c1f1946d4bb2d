import { basename, dirname } from 'node:path';
import { isRecord } from '../../../core/text/yaml/mapping';
import type { Merging, Part, Piece } from '../../../operations/teamwork';
import { FOLDER, ledgerPath } from '../layout';
import { canonicalJson } from '../log/event';

// Every member is given a comma while it is merged, so that any of them may come last.

function partsOf(members: Record<string, unknown>, head: string, tail: string, margin: string): Part[] {
  const parts = Object.keys(members)
    .sort()
    .map((key): Part => {
      const value = members[key];
      const name = `${margin}${canonicalJson(key)}: `;
      const text = `${name}${canonicalJson(value, '  ').replaceAll('\n', `\n${margin}`)},\n`;
      const inner = (page: Record<string, unknown>): Part[] =>
        partsOf(page, `${name}{\n`, `${margin}},\n`, `${margin}  `);
      return { key: `member ${key}`, text, parts: isRecord(value) ? () => inner(value) : undefined };
    });
  return [{ key: 'head', text: head }, ...parts, { key: 'tail', text: tail, isLast: true }];
}

const isCertain = (piece: Piece): boolean =>
  typeof piece === 'string' || (piece.ours !== '' && piece.theirs !== '');

const sideOf = (pieces: readonly Piece[], side: 'ours' | 'theirs'): string =>
  pieces.map((piece) => (typeof piece === 'string' ? piece : piece[side])).join('');

function withoutComma(piece: Piece): Piece {
  const cut = (text: string): string => text.replace(/,\n$/, '\n');
  return typeof piece === 'string' ? cut(piece) : { ours: cut(piece.ours), theirs: cut(piece.theirs) };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The logs need no driver of ours: git's own `union` merges them. */
export const merging: Merging = {
  patterns: () => [`${FOLDER}/${basename(ledgerPath(FOLDER))}`],

  outline(path, text) {
    const isLedger = basename(dirname(path)) === FOLDER && path === ledgerPath(dirname(path));
    const pages = isLedger && parsed(text);
    return isRecord(pages) ? partsOf(pages, '{\n', '}\n', '  ') : undefined;
  },

  arrange(pieces) {
    const members = pieces.slice(1, -1);
    // What comes last must be there whichever sides are kept, or the comma before it would be left dangling.
    const last = members.findLast(isCertain);
    const listed = last
      ? [...members.filter((member) => member !== last), withoutComma(last)]
      : members.length > 0
        ? [withoutComma({ ours: sideOf(members, 'ours'), theirs: sideOf(members, 'theirs') })]
        : [];
    return [...pieces.slice(0, 1), ...listed, ...pieces.slice(-1)];
  },
};
