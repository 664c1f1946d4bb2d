import { defineVerb } from '../../../operations/verb';
import { createBrief } from '../brief';
import { newId } from '../plans/new-task';
import { sameWorkKey, workKeyOf } from '../rules/likely-duplicates';
import { blockOfEntry, entriesOf } from './batch-entries';
import { consumeDrafts, requireDraftName } from './drafts';
import { listIn, parseObject, Problems } from './json-input';
import { change, tense } from './support';

export const BATCH_SHAPE = `{"tasks": [{
  "ref": "a",              required: names this entry within the batch
  "title": "…", "do": "…", "doneWhen": "…", "effort": "S | M | L",       all required
  "brief": {"intent", "decisions", "pointers", "rejected", "doneWhen", "gotchas"},
                           all required; decisions, rejected and gotchas may be "None — <why>"
  "status": "todo | backlog",
  "deps": ["k7m2q", "@b"], ids, or @ and the ref of another entry
  "area": ["api"],
  "draft": "draft-….md",   a pending draft, which is then consumed
  "exec", "model", "reasoning", "priority", "path", "createdBy", "from", "source", "verified",
  "blocker", "waitsOn", "verify", "why", "default", "undoCost"           text or null
}]}

An entry whose title, do and path are already on the board or in the archive is skipped.`;

export const converge = defineVerb({
  name: 'manifest.converge',
  summary: 'Create a batch of tasks with their briefs, all or none',
  writes: true,
  input: (s) => s.object({ batch: s.text('JSON: {"tasks":[…]}') }),
  async run({ batch }, session) {
    const objects = listIn(parseObject(batch), 'tasks');
    const { drafts, ...outcome } = await change(session, (writer) => {
      const { board } = writer;
      const problems = new Problems();
      // Tasks made inside a submodule get its path, or they would not be listed there.
      const entries = entriesOf(objects, problems, board.scope?.name);
      problems.refuseAny();

      const known = new Map([...board.shelved(), ...board.tasks].map((task) => [workKeyOf(task), task.id]));
      const ids = new Map<string, string>();
      const tasks = entries.map((entry) => {
        const { ref, title, fields, draft } = entry;
        if (draft !== undefined) problems.attempt(`@${ref}`, () => requireDraftName(board, draft));
        const key = sameWorkKey(title.trim(), fields.do?.trim(), fields.path?.trim());
        const existing = known.get(key);
        const id = existing ?? newId(board);
        known.set(key, id);
        ids.set(ref, id);
        return { entry, id, isSkipped: existing !== undefined };
      });
      const fresh = tasks.filter(({ isSkipped }) => !isSkipped);
      const blocks = fresh.flatMap(
        ({ entry }) => problems.attempt(`@${entry.ref}`, () => blockOfEntry(board, entry, ids)) ?? [],
      );
      problems.refuseAny();

      // The one write to the manifest is what makes the batch exist.
      const before = fresh.map(({ id, entry }) => createBrief(board, id, entry.brief));
      const lines = tasks.map(({ entry, id, isSkipped }) =>
        isSkipped
          ? `Skipped @${entry.ref}, which is already ${id}`
          : `${tense(session, 'Added', 'add')} @${entry.ref} as ${id}: ${entry.title}`,
      );
      return {
        ...writer.rewrite(blocks.length > 0 ? [writer.insertBlocks(blocks)] : [], { before }),
        outcome: {
          message: lines.join('\n'),
          tasks: tasks.map(({ entry: { ref, title }, id, isSkipped }) => ({
            ref,
            id,
            title,
            skipped: isSkipped,
          })),
          drafts: entries.flatMap(({ draft }) => draft ?? []),
        },
      };
    });
    await consumeDrafts(session, drafts);
    return outcome;
  },
});
