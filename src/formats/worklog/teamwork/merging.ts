import { basename, dirname } from 'node:path';
import { isRecord } from '../../../core/text/yaml/mapping';
import type { Merging, Part } from '../../../operations/teamwork';
import { FOLDER, ledgerPath } from '../layout';
import { canonicalJson } from '../log/event';

// Every member is given a comma while it is merged, so that any of them may come last.

/** The comma of a last member, also where that is one side of a conflict at the end. */
const LAST_COMMA = /,(?=\n(?:(?:={7,}\n(?: .*\n)*)?>{7,}.*\n)? *\})/g;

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

  finish(text, conflicts) {
    const json = text.replace(LAST_COMMA, '');
    return conflicts > 0 ? json : `${canonicalJson(JSON.parse(json), '  ')}\n`;
  },
};
