import { cyclicGroups, localTargets, spellPath } from '../../../core/graph/cycles';
import type { Board } from '../../../core/model/board';
import type { Change } from '../../../core/model/change';
import { conflict, usage } from '../../../core/model/errors';
import { isFinished } from '../../../core/model/task';
import type { TextEdit } from '../../../core/text/edits';
import { isRecord } from '../../../core/text/yaml/mapping';
import { defineVerb } from '../../../operations/verb';
import type { ManifestBoard } from '../board';
import { createBrief } from '../brief';
import { appendJsonLines, readJsonLines } from '../json-lines';
import { pointingAt } from '../plans/drop';
import { depsValue, newId } from '../plans/new-task';
import { fieldChanges } from '../plans/set-fields';
import type { ManifestTask } from '../task';
import { idsOf } from '../wording';
import type { Writer } from '../writer';
import { blockOfEntry, resolveDependencies } from './batch-entries';
import { parseObject, Problems } from './json-input';
import { readSplit, type Split } from './split-input';
import { change, taskOn, tense, type Planned } from './support';

interface SplitOutcome {
  readonly message: string;
  readonly source: string;
  /** By ref. */
  readonly ids: Readonly<Record<string, string>>;
}

const withSortedKeys = (_key: string, value: unknown): unknown =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** Each unfinished dependant of the source either keeps waiting for it, or waits for one of the new tasks instead. */
function reallocate(
  writer: Writer,
  source: string,
  split: Split,
  ids: Map<string, string>,
  problems: Problems,
): TextEdit[] {
  const dependants = pointingAt(writer.board, new Set([source]), (task) =>
    isFinished(task) ? [] : task.block.summary.deps,
  );
  for (const id of split.dependents.keys())
    if (!dependants.some((task) => task.id === id))
      problems.add('dependents', `${id} does not wait for ${source}.`);
  return dependants.flatMap(({ id, block }) => {
    const choice = split.dependents.get(id);
    const target =
      choice === 'keep' ? source : choice?.startsWith('@') ? ids.get(choice.slice(1)) : undefined;
    if (target === undefined)
      problems.add('dependents', `${id} waits for ${source}; map it to "keep" or to "@" and a ref.`);
    if (target === undefined || target === source) return [];
    return writer.setFields(id, {
      deps: depsValue([...new Set(block.summary.deps.map((ref) => (ref === source ? target : ref)))]),
    });
  });
}

function splitSteps(
  writer: Writer,
  task: ManifestTask,
  split: Split,
  made: Map<string, string>,
): { edits: TextEdit[]; before: Change[] } {
  const { board } = writer;
  const { id, status, block } = task;
  if (isFinished(task) || status === 'doing')
    throw conflict(
      `${id} is ${block.summary.duplicateOf ? 'a duplicate' : status}. Only a todo or backlog task can be split.`,
    );
  const ids = new Map([...made, ['source', id]]);
  const problems = new Problems();
  const blocks = split.entries.flatMap(
    (entry) => problems.attempt(`@${entry.ref}`, () => blockOfEntry(board, entry, ids)) ?? [],
  );
  const amended = problems.attempt('amend', () => {
    const deps = split.deps && depsValue(resolveDependencies(board, split.deps, ids));
    const { edits, before } = fieldChanges(writer, task, split.amend);
    // The dependencies come first in a block, and so first among insertions at one place.
    return { edits: [...(deps === undefined ? [] : writer.setFields(id, { deps })), ...edits], before };
  });
  const reallocated = reallocate(writer, id, split, ids, problems);
  problems.refuseAny();
  const briefs = split.entries.flatMap(({ ref, brief }) => {
    const newTask = ids.get(ref) ?? '';
    return board.briefs().has(newTask) ? [] : createBrief(board, newTask, brief);
  });
  return {
    edits: [
      ...(amended?.edits ?? []),
      ...reallocated,
      ...(blocks.length > 0 ? [writer.insertBlocks(blocks)] : []),
    ],
    before: [...briefs, ...(amended?.before ?? [])],
  };
}

/** The log says which ids a split chose before anything uses them, so the same input again finishes the same split. */
function planSplit(writer: Writer, typed: string, text: string, done: string): Planned<SplitOutcome> {
  const { board } = writer;
  const { host, layout } = board;
  const task = taskOn(board, typed);
  const source = task.id;
  const input = parseObject(text);
  const split = readSplit(input, task, task.block.value('path') ?? board.scope?.name);
  const { op } = split;
  const fingerprint = host.sha256(JSON.stringify({ ...input, source }, withSortedKeys));
  const earlier = readJsonLines(host.files, layout.splits).findLast(({ record }) => record.op === op)?.record;
  if (earlier && earlier.fingerprint !== fingerprint)
    throw usage(`The op "${op}" was used for another split. Choose a new one.`);

  const chosen = (ref: string): string => {
    const id = isRecord(earlier?.ids) ? earlier.ids[ref] : undefined;
    return typeof id === 'string' && /^k\w{4}$/.test(id) ? id : newId(board);
  };
  const made = new Map(split.entries.map(({ ref }) => [ref, chosen(ref)]));
  const ids = Object.fromEntries(made);
  const outcome = (summary: string): SplitOutcome => ({
    message: [summary, ...[...made].map(([ref, id]) => `@${ref} is ${id}`)].join('\n'),
    source,
    ids,
  });
  if (earlier?.state === 'done')
    return { changes: [], outcome: outcome(`${op} was already applied to ${source}.`) };

  const ts = new Date(host.now()).toISOString();
  const logged = (state: string): Change =>
    appendJsonLines(layout.splits, [{ op, fingerprint, source, ids, state, ts }]);
  const isWritten = [...made.values()].some((id) => board.resolve(id));
  const { edits, before } = isWritten ? { edits: [], before: [] } : splitSteps(writer, task, split, made);
  const title = `split ${source} (${split.shape}): ${[split.reason ?? [], ...made.values()].flat().join(', ')}`;
  const after = [...writer.journalNotes([{ id: source, title }]), logged('done')];
  return {
    ...writer.rewrite(edits, { before: [logged('begun'), ...before], after }),
    outcome: outcome(`${done} ${source}.`),
  };
}

function refuseNewCycles(before: ManifestBoard, after: Board): void {
  const members = (board: Board): string[][] => cyclicGroups(board.tasks, localTargets).map(idsOf);
  const old = new Set(members(before).flat());
  const cycle = members(after).find((group) => group.some((id) => !old.has(id)));
  if (cycle) throw conflict(`That would close a cycle among ${spellPath(cycle)}`, { cycle });
}

export const split = defineVerb({
  name: 'manifest.split',
  summary: "Separate a person's share of a task from an agent's, all or nothing",
  writes: true,
  input: (s) => s.object({ id: s.text('The task'), split: s.text('JSON, as split --schema describes') }),
  run: ({ id, split: text }, session) =>
    change(
      session,
      (writer) => {
        const plan = planSplit(writer, id, text, tense(session, 'Split', 'split'));
        refuseNewCycles(writer.board, writer.board.after(plan.changes));
        return plan;
      },
      { id },
    ),
});
