import { dirname, resolve } from 'node:path';
import type { Board } from '../core/model/board';
import { BoardError, orRefusal } from '../core/model/errors';
import type { Files } from '../core/model/files';
import { plural } from '../core/text/words';
import type { CardDetails } from './card';
import { confinedTo } from './confinement';
import { decodedAddress, imageType } from './files';
import type { Snapshot } from './messages';

const MOST_MIB = { each: 10, inAll: 40 };

/** The target of `![alt](target)` or of a `[name]: target` line. */
const ADDRESS = /(?:\]\(|^ {0,3}\[[^\]\n]+\]:)[ \t]*(?:<([^<>\n]+)>|([^\s()]+(?:\([^\s()]*\)[^\s()]*)?))/gm;

function picturesIn(file: string, markdown: string): string[] {
  if (!markdown.includes('![')) return [];
  return [...markdown.matchAll(ADDRESS)].flatMap(([, bracketed, bare = '']) => {
    const path = decodedAddress(bracketed ?? bare);
    return path !== undefined && imageType(path) ? resolve(dirname(file), path) : [];
  });
}

function filesOf(
  board: Board,
  { id, values, brief, attachments = [], comments = [] }: CardDetails,
): string[] {
  const own = { file: board.find(id)?.file ?? '', text: values.body ?? '' };
  return [
    ...[own, ...(brief ? [brief] : []), ...comments].flatMap(({ file, text }) => picturesIn(file, text)),
    ...[...attachments, ...comments.flatMap((comment) => comment.attachments)].map(({ file }) => file),
  ];
}

/** The cards' pictures and attachments in base64, pictures first. A link that leaves the board is not followed. */
export function embeddedFiles(
  files: Files,
  board: Board,
  cards: readonly CardDetails[],
): { readonly embedded: Snapshot['files']; readonly notes: string[] } {
  const confined = confinedTo(files, board.location.path);
  const wanted = [...new Set(cards.flatMap((card) => filesOf(board, card)))];
  const embedded: Snapshot['files'][number][] = [];
  let room = MOST_MIB.inAll * 2 ** 20;
  let tooLarge = 0;
  const notes: string[] = [];
  for (const file of wanted.sort((a, b) => Number(!imageType(a)) - Number(!imageType(b)))) {
    const stat = confined(file) === undefined ? undefined : files.stat(file);
    if (stat?.kind !== 'file') continue;
    if (stat.size > Math.min(room, MOST_MIB.each * 2 ** 20)) {
      tooLarge++;
      continue;
    }
    const base64 = orRefusal(() => files.base64?.(file));
    if (base64 instanceof BoardError) notes.push(`Left out ${base64.message}`);
    else if (base64 !== undefined) embedded.push({ file, base64 });
    room -= stat.size;
  }
  const limits = `an export holds ${MOST_MIB.each} MiB a file and ${MOST_MIB.inAll} MiB in all`;
  if (tooLarge > 0) notes.push(`Left out ${plural(tooLarge, 'file')}: ${limits}.`);
  return { embedded, notes };
}
