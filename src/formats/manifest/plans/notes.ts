import type { Plan } from '../../../core/model/change';
import { conflict } from '../../../core/model/errors';
import { insert } from '../../../core/text/edits';
import { localDate } from '../../../core/text/time';
import { endOfFields, inFile } from '../block-edits';
import { addDatedLine } from '../brief';
import type { ManifestTask } from '../task';
import { oneLine } from '../wording';
import type { Writer } from '../writer';

const EARLIER_NOTES = /^(?:\r?\nupdate \d{4}-\d\d-\d\d: [^\r\n]*)*/;

function checkedNote({ id, status }: ManifestTask, text: string): string {
  if (status === 'forbidden')
    throw conflict(`${id} is forbidden, and a tombstone takes no notes.`, { status });
  return oneLine('note', text);
}

/** A dated line below the fields and any earlier notes. It has no field's shape, so readers pass over it. */
export function planNote(writer: Writer, task: ManifestTask, text: string): Plan {
  const { id } = task;
  const { host, document } = writer.board;
  const note = checkedNote(task, text);
  const { section, block } = writer.blockOf(id);
  const fieldsEnd = endOfFields(block);
  const at = fieldsEnd + (EARLIER_NOTES.exec(block.text.slice(fieldsEnd))?.[0].length ?? 0);
  const edits = inFile(section, [insert(at, `${document.eol}update ${localDate(host)}: ${note}`)]);
  return writer.rewrite(edits, { after: writer.journalNotes([{ id, title: `note ${id}: ${note}` }]) });
}

export function planBriefNote(writer: Writer, task: ManifestTask, text: string): Plan {
  const { id } = task;
  const note = checkedNote(task, text);
  if (!writer.board.briefs().has(id))
    throw conflict(`${id} has no brief. Use "note" to write on its block instead.`);
  const journal = writer.journalNotes([{ id, title: `brief note ${id}: ${note}` }]);
  return writer.rewrite([], { after: [addDatedLine(writer.board, id, 'Updates', note), ...journal] });
}
