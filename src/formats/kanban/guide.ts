import { join } from 'node:path';
import type { Change } from '../../core/model/change';
import type { FolderEntry } from '../../core/model/files';

/** What a board ignores when it has no `.gitignore` of its own, and what a new one is given. */
export const NOISE = '.DS_Store\n.*.lanework-*\n';

const GUIDE = `# Working on this board

This folder is a Lanework board. Each lane is a folder in it, and each card a folder in a lane. Folders are
named by UUID, and each holds an \`index.md\`: YAML frontmatter, then Markdown.

## With Plainboard

Its commands lock the board, stamp what they change and refuse a card that someone else holds. Add
\`--as <your name>\` to each, and \`--json\` for output to parse. The start of an id stands for all of it.

    plainboard next                      the cards that are ready, best first
    plainboard claim [id]                take one for 30 minutes; "renew" extends it, "release" returns it
    plainboard show <id>                 a card with its comments
    plainboard note <id> <text>          add a comment
    plainboard status <id> <lane title>  move a card
    plainboard add <title>               add a card
    plainboard dep add <id> <other>      make a card wait for another
    plainboard lint                      check the board

## By hand

- To add a card, make \`<lane>/<new lowercase UUID>/index.md\` with \`schema: 1\`, \`kind: card\` and a \`title\`
  in double quotes. A folder with any other kind of name is not shown.
- \`order\` ranks a card in its lane, lowest first. Leave it out to go last.
- To move a card, move its folder and keep the name. To delete one, move it into \`.trash/\`.
- When you change a card or its lane, replace \`modified\` whole:
  \`modified: {at: 2027-01-31T09:30:00Z, by: {name: <you>, kind: agent}}\`. A change of \`order\` needs no stamp.
- Keep keys that you do not know. Write UTF-8 without a byte-order mark.
- Put a card's files under its \`attachments/\`, and a comment in \`comments/<new UUID>/index.md\`.
- Find the card again just before you write: someone may have moved it.
- Leave a card alone while its \`claimed.until\` is in the future, unless \`claimed.by\` is you.
`;

/** The agent guide and `.gitignore`, but for those that the board has. */
export function companionFiles(board: string, present: readonly FolderEntry[]): Change[] {
  return Object.entries({ '.gitignore': NOISE, 'AGENTS.md': GUIDE, 'CLAUDE.md': GUIDE })
    .filter(([name]) => !present.some((entry) => entry.name === name))
    .map(([name, text]) => ({ kind: 'create', file: join(board, name), text }));
}
