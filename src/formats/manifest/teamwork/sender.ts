import { textOf } from '../../../core/text/edits';
import { nextLineStart } from '../../../core/text/lines';
import { entriesIn, type Detail, type Passage, type Sender } from '../../../operations/teamwork';
import { endWithContinuation } from '../block-edits';
import type { ManifestBoard } from '../board';
import type { ManifestDocument } from '../document';
import { expectedInstead } from '../fields';
import type { ManifestTask } from '../task';

const COMMON_FIELDS = ['deps', 'area', 'priority', 'created', 'lease'];
const TITLE_AND_VERSION = /^# Tasks\b.*|^\s*<!--\s*board-format:.*/gm;

function passagesOf({ preamble, sections }: ManifestDocument, tasks: readonly ManifestTask[]): Passage[] {
  const ofTasks = new Set(tasks.map(({ section }) => section));
  const others = sections.filter((section) => !ofTasks.has(section));
  return [
    { what: 'preamble', title: 'Preamble', text: preamble.replace(TITLE_AND_VERSION, '').trim() },
    ...others.map(({ block: { header, text } }) => {
      const title = text.slice('## '.length, nextLineStart(text, 0));
      return {
        what: header?.kind === 'chore' ? 'chore' : 'section',
        title,
        text: text.slice(nextLineStart(text, 0)).trim() || title,
      };
    }),
  ];
}

export const sender: Sender = {
  details(board, task) {
    const { block, header, flip, waitingOn } = task as ManifestTask;
    // Until a reconcile, the block still describes the status before the flip.
    const { evidence, completed } = flip ? board.ownFields(task) : {};
    const isCarried = (name: string, value: string): boolean =>
      value === '-' ||
      (name === 'blocker' && value === waitingOn) ||
      (COMMON_FIELDS.includes(name) && expectedInstead(name, value) === undefined);
    const fields = block.fields
      .filter(({ name, value }) => !isCarried(name, value))
      .map((field): Detail => {
        const end = field.name === 'fork' ? endWithContinuation(block, field) : field.end;
        return [field.name, field.value + textOf(block.text, { start: field.end, end })];
      });
    const pending = Object.entries({ evidence, completed }).flatMap(([name, value]): Detail[] =>
      typeof value === 'string' ? [[name, value]] : [],
    );
    return [
      ['status remark', header.bracket.trim().slice(header.token.length).trim()],
      ...fields,
      ...pending,
    ];
  },

  passages(board) {
    const manifest = board as ManifestBoard;
    return [
      ...passagesOf(manifest.document, manifest.tasks),
      ...passagesOf(manifest.archive(), manifest.shelved()),
    ];
  },

  files(board) {
    const manifest = board as ManifestBoard;
    const { layout, host } = manifest;
    const inFolder = (what: string, folder: string): { what: string; path: string }[] =>
      entriesIn(host.files, folder).map(({ path }) => ({ what, path }));
    const unowned = [...manifest.briefs()].filter(([id]) => !manifest.resolve(id) || !manifest.brief({ id }));
    return [
      ...inFolder('journal file', layout.journal),
      ...inFolder('draft', layout.drafts),
      ...unowned.map(([, path]) => ({ what: 'brief', path })),
      { what: 'ledger', path: layout.ledger },
      { what: 'set-aside file', path: layout.setAside },
    ];
  },
};
