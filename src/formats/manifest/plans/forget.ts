import { join } from 'node:path';
import { editFile, joinPlans, type Change, type Plan } from '../../../core/model/change';
import { conflict } from '../../../core/model/errors';
import { applyEdits, replace, spanAt } from '../../../core/text/edits';
import { plural } from '../../../core/text/words';
import { isRecord } from '../../../core/text/yaml/mapping';
import { refuseIfHeldByAnother } from '../../../operations/write-task';
import { fieldEdits } from '../block-edits';
import type { ManifestDocument, Section } from '../document';
import { journalFiles } from '../journal';
import { readJsonLines, type JsonLine } from '../json-lines';
import { isArchive } from '../recognition';
import { removeLines } from '../set-aside';
import { idsOf, some } from '../wording';
import type { Writer } from '../writer';
import { pointingAt } from './drop';
import { replaceManifest, textWith } from './layout-edits';
import { depsValue } from './new-task';
import { consumeFlips } from './spent-flips';

/** The new text of each block that has one of these ids, which is none, or depends on one. */
function textsWithout({ sections, eol }: ManifestDocument, ids: ReadonlySet<string>): Map<Section, string> {
  const texts = new Map<Section, string>();
  for (const section of sections) {
    const { block } = section;
    const { deps } = block.summary;
    const kept = deps.filter((ref) => !ids.has(ref));
    if (ids.has(block.header?.id ?? '')) texts.set(section, '');
    else if (kept.length < deps.length)
      texts.set(section, applyEdits(block.text, fieldEdits(block, { deps: depsValue(kept) }, eol)));
  }
  return texts;
}

/** Erases tasks from every file of the board. Their blocks go last, so that a second run still finds them. */
export function planForget(
  writer: Writer,
  ids: ReadonlySet<string>,
): Plan & { readonly erased: readonly string[] } {
  const board = writer.editable();
  const { host, layout, document } = board;
  const { files } = host;
  const archive = board.requireArchive();
  for (const task of board.tasks) if (ids.has(task.id)) refuseIfHeldByAnother(task, writer.actor);
  const duplicates = idsOf(pointingAt(board, ids, ({ block }) => [block.summary.duplicateOf ?? '']));
  if (duplicates.length > 0)
    throw conflict(
      `${some(duplicates)} would be left as a duplicate of nothing. Forget them in the same command.`,
    );

  const erased: string[] = [];
  const count = (amount: number, noun: string): void =>
    void (amount > 0 && erased.push(plural(amount, noun)));
  const isNamed = (value: unknown): boolean => typeof value === 'string' && ids.has(value);
  const withoutLines = (
    paths: readonly string[],
    noun: string,
    names: (record: JsonLine['record']) => unknown[],
  ): Change[] => {
    const found = paths.map((path) => ({
      path,
      spans: readJsonLines(files, path).flatMap(({ record, span }) =>
        names(record).some(isNamed) ? span : [],
      ),
    }));
    count(found.flatMap(({ spans }) => spans).length, noun);
    return found.flatMap(({ path, spans }) => removeLines(files, path, spans));
  };

  const [live, archived] = [textsWithout(document, ids), textsWithout(archive, ids)];
  const removed = (texts: Map<Section, string>): number =>
    [...texts.values()].filter((text) => text === '').length;
  count(removed(live), 'block');
  count(removed(archived), 'archived block');
  count(live.size + archived.size - removed(live) - removed(archived), 'dependency link');
  const briefs = [...ids]
    .flatMap((id) => [layout.briefs, layout.archivedBriefs].map((folder) => join(folder, `${id}.md`)))
    .filter((path) => files.stat(path));
  count(briefs.length, 'brief');
  const setAside = [...ids].flatMap((id) => board.setAside().byId.get(id) ?? []);
  count([...ids].flatMap((id) => board.overlay.byId.get(id) ?? []).length + setAside.length, 'flip');

  const before: Change[] = [
    ...withoutLines(journalFiles(files, layout), 'journal event', ({ id }) => [id]),
    ...withoutLines([layout.ledger], 'ledger line', ({ a, b }) => [a, b]),
    ...withoutLines([layout.splits], 'split record', ({ source, ids: made }) => [
      source,
      ...(isRecord(made) ? Object.values(made) : []),
    ]),
    ...briefs.map((file): Change => ({ kind: 'delete', file })),
    ...removeLines(
      files,
      layout.setAside,
      setAside.map(({ span }) => span),
    ),
  ];
  const edits =
    live.size === 0 ? [] : [replaceManifest(board, textWith(document, live), isArchive(archive.text))];
  const after = [
    ...(archived.size === 0
      ? []
      : [editFile(archive.path, replace(spanAt(0, archive.text), textWith(archive, archived)))]),
    ...consumeFlips(board, ids),
  ];
  const freed = idsOf(
    pointingAt(board, ids, ({ state, block }) => (state === 'blocked' ? block.summary.deps : [])),
  );
  const notes = freed.length > 0 ? [`These tasks no longer wait for it: ${some(freed)}`] : [];
  return { ...joinPlans([writer.rewrite(edits, { before, after }), { changes: [], notes }]), erased };
}
