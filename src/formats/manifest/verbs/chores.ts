import { conflict, notFound, usage } from '../../../core/model/errors';
import { localDate } from '../../../core/text/time';
import { requireOneLine } from '../../../core/text/words';
import { defineVerb } from '../../../operations/verb';
import { fieldEdits, inFile, renderBlock, titleEdit } from '../block-edits';
import { choresOf, type Chore } from '../chores';
import type { Editor } from '../editor';
import { checkedUpdates, refuseMismatches, type FieldUpdates } from '../fields';
import { isChoreId } from '../ids';
import { replaceManifest, textWith } from '../plans/layout-edits';
import { withConsequences } from '../plans/set-fields';
import { consumeFlips } from '../plans/spent-flips';
import { isArchive } from '../recognition';
import { change, tense } from './support';

const CHORE = 'Its id, such as R01';
const OTHER_FIELDS = 'last-done, exec, model or reasoning';

function findChore(editor: Editor, typed: string): Chore {
  const chores = choresOf(editor.editable());
  const exact = chores.filter(({ id }) => id === typed);
  const [chore, other] =
    exact.length > 0 ? exact : chores.filter(({ id }) => typed !== '' && id.startsWith(typed));
  if (!chore) throw notFound(`There is no chore "${typed}".`, { chore: typed });
  if (other)
    throw conflict(
      `"${typed}" could mean the chore on line ${chore.section.line} or the one on line ${other.section.line}.`,
    );
  return chore;
}

function choreUpdates(values: Readonly<Record<string, string>>): FieldUpdates {
  const updates = checkedUpdates(values, ['every', 'last-done']);
  const day = updates['last-done'];
  // A 30th of February parses, as a day in March.
  if (day !== undefined && !new Date(day).toISOString().startsWith(day))
    throw usage(`There is no day ${day}.`);
  return updates;
}

export const addChore = defineVerb({
  name: 'manifest.addChore',
  summary: 'Add a recurring chore',
  writes: true,
  action: {
    title: 'Add Recurring Chore',
    target: 'board',
    prompts: () => [
      { name: 'title', label: 'The chore', kind: 'text' },
      { name: 'every', label: 'How often? Days, weeks or months: 3d, 2w, 1m', kind: 'text', initial: '7d' },
      { name: 'do', label: 'What is to be done, in one sentence?', kind: 'text' },
    ],
  },
  input: (s) =>
    s.object({
      title: s.text('One line'),
      every: s.text('Such as 7d, 2w or 1m'),
      do: s.text('The instruction'),
      fields: s.optional(s.values(OTHER_FIELDS)),
    }),
  run: ({ title: typed, fields, ...required }, session) =>
    change(session, (writer) => {
      const { document } = writer.board;
      const title = requireOneLine('title', typed);
      const updates = choreUpdates({ ...fields, ...required });
      refuseMismatches('', updates, () => undefined, false);
      const used = [...document.byId().keys(), ...writer.board.requireArchive().byId().keys()].filter(
        isChoreId,
      );
      const highest = used.reduce((most, id) => Math.max(most, Number(id.slice(1))), 0);
      const id = `R${String(highest + 1).padStart(2, '0')}`;
      const block = renderBlock(`## ${id} [recurring] ${title}`, updates, '', document.eol);
      const message = `${tense(session, 'Added', 'add')} ${id}: ${title}`;
      return { ...writer.rewrite([writer.insertBlocks([block], 'chore')]), outcome: { message, id } };
    }),
});

export const setChore = defineVerb({
  name: 'manifest.setChore',
  summary: 'Edit a recurring chore',
  writes: true,
  input: (s) => s.object({ chore: s.text(CHORE), fields: s.values(`title, every, do, ${OTHER_FIELDS}`) }),
  run: ({ chore, fields: { title, ...fields } }, session) =>
    change(session, (writer) => {
      if (title === undefined && Object.keys(fields).length === 0)
        throw usage('Name at least one field to set.');
      const { id, section } = findChore(writer, chore);
      const { block } = section;
      const edits = [
        ...(title === undefined ? [] : titleEdit(block, requireOneLine('title', title))),
        ...fieldEdits(
          block,
          withConsequences(block, choreUpdates(fields), undefined),
          writer.board.document.eol,
        ),
      ];
      return {
        ...writer.rewrite(inFile(section, edits)),
        outcome: { message: `${tense(session, 'Updated', 'update')} ${id}.`, id },
      };
    }),
});

export const did = defineVerb({
  name: 'manifest.did',
  summary: 'Record that a chore was done today',
  writes: true,
  input: (s) => s.object({ chore: s.text(CHORE) }),
  async run({ chore }, session) {
    const today = localDate(session.host);
    const outcome = await setChore.run({ chore, fields: { 'last-done': today } }, session);
    return { ...outcome, message: `${outcome.id} was last done on ${today}.` };
  },
});

export const dropChore = defineVerb({
  name: 'manifest.dropChore',
  summary: 'Delete a recurring chore',
  writes: true,
  input: (s) => s.object({ chore: s.text(CHORE) }),
  run: ({ chore }, session) =>
    change(session, (writer) => {
      const board = writer.editable();
      const { id, title, section } = findChore(writer, chore);
      const edit = replaceManifest(
        board,
        textWith(board.document, new Map([[section, '']])),
        isArchive(board.archive().text),
      );
      const plan = writer.rewrite([edit], { after: consumeFlips(board, new Set([id])) });
      return {
        ...writer.announcing([{ id, title: `dropped ${id}: ${title}` }], plan),
        outcome: { message: `${tense(session, 'Dropped', 'drop')} ${id}: ${title}`, id },
      };
    }),
});
