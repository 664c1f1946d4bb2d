import { editFile, type Change } from '../../core/model/change';
import { usage } from '../../core/model/errors';
import { insert, remove, replace } from '../../core/text/edits';
import { lineEndingOf, wholeLines } from '../../core/text/lines';
import { wordScalar } from '../../core/text/yaml/frontmatter';
import { entrySpan, lastEntry } from '../../core/text/yaml/mapping';
import { receipt } from '../../operations/results';
import { defineVerb, type Prompt, type Verb } from '../../operations/verb';
import { set } from '../../operations/verbs/edits';
import type { DotBoard } from './board';
import { parseConfig } from './config';
import { reindexChanges } from './index-page';
import { configPath, graphLock, indexPath, PHASE_PATTERN } from './layout';

export const reindex = defineVerb({
  name: 'dottasks.reindex',
  summary: 'Write _index.md, an overview of the tree',
  writes: true,
  action: { title: 'Regenerate Index', target: 'board' },
  input: (s) => s.object({}),
  async run(_input, session) {
    const location = session.location();
    const { plan } = await session.write(location, ({ board }) => ({
      changes: reindexChanges((board as DotBoard).tree, session.host.files),
      locks: [graphLock(location.path)],
    }));
    const message = plan.changes.length > 0 ? 'Wrote _index.md.' : '_index.md is up to date.';
    return { message, open: indexPath(location.path), ...receipt(session, location) };
  },
});

function phasePrompt(board: DotBoard, label: string, optional: boolean): Prompt {
  const phases = board.tree.folders.map(({ name }) => name);
  return {
    name: 'phase',
    kind: 'text',
    optional,
    label: phases.length > 0 ? `${label} (${phases.join(', ')})` : label,
  };
}

export const move = defineVerb({
  name: 'dottasks.move',
  summary: 'Move a task to another phase',
  writes: true,
  action: {
    title: 'Move to Phase',
    target: 'task',
    prompts: (board) => [phasePrompt(board as DotBoard, 'Phase', false)],
  },
  input: (s) =>
    s.object({ id: s.text('The task'), phase: s.text('Its new phase, which is made if need be') }),
  async run({ id, phase }, session) {
    const task = await set.run({ id, fields: { phase } }, session);
    return { ...task, message: `Moved ${task.id} to ${phase}.` };
  },
});

function activePhaseChanges({ host, location }: DotBoard, phase: string | undefined): Change[] {
  const file = configPath(location.path);
  const line = phase === undefined ? undefined : `active_phase: ${wordScalar(phase)}`;
  const text = host.files.read(file)?.text;
  const mapping = host.files.parsed(file, parseConfig)?.mapping;
  if (text === undefined || !mapping)
    return line ? [{ kind: 'create', file, text: `version: 1\n${line}\n` }] : [];
  const entry = lastEntry(mapping, 'active_phase');
  if (entry)
    return [
      editFile(file, line ? replace(entrySpan(entry), line) : remove(wholeLines(text, entrySpan(entry)))),
    ];
  const eol = lineEndingOf(text);
  return line
    ? [editFile(file, insert(text.length, (text === '' || text.endsWith('\n') ? '' : eol) + line + eol))]
    : [];
}

export const activePhase = defineVerb({
  name: 'dottasks.activePhase',
  summary: 'Choose the phase that lists show by default',
  writes: true,
  action: {
    title: 'Set Active Phase',
    target: 'board',
    prompts: (board) => [phasePrompt(board as DotBoard, 'Active phase, or nothing for the whole tree', true)],
  },
  input: (s) => s.object({ phase: s.optional(s.text('The phase; without it, lists show the whole tree')) }),
  async run(input, session) {
    const phase = input.phase || undefined;
    if (phase !== undefined && !PHASE_PATTERN.test(phase)) throw usage(`"${phase}" is not a valid phase.`);
    const location = session.location();
    const { plan } = await session.write(
      location,
      ({ board }) => ({
        notes:
          phase && !board.tasks.some((task) => task.phase === phase) ? [`No task is in ${phase} yet.`] : [],
        changes: activePhaseChanges(board as DotBoard, phase),
        locks: [graphLock(location.path)],
      }),
      {
        check(after) {
          if (after.loadError || after.scope?.name !== phase) {
            throw usage(
              `${configPath(location.path)} is laid out in a way that Plainboard cannot edit. Set active_phase by hand.`,
            );
          }
        },
      },
    );
    const message = phase ? `Lists now show the phase ${phase}.` : 'Lists now show the whole tree.';
    return { message, active_phase: phase ?? null, ...receipt(session, location, plan.notes) };
  },
});

export const verbs: readonly Verb[] = [reindex, move, activePhase];
