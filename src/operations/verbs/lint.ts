import type { Board, BoardLocation } from '../../core/model/board';
import type { Finding } from '../../core/model/finding';
import { combineRepairs } from '../../core/model/repairs';
import { plural } from '../../core/text/words';
import { findTask } from '../lookup';
import { dryRunReport, findingJson, receipt, type FindingJson } from '../results';
import type { Session } from '../session';
import { defineVerb } from '../verb';

/** One repair can uncover or hold up another, but not for ever. */
const MOST_ROUNDS = 10;

const everyFinding = (board: Board): Finding[] => [
  ...board.findings(),
  ...board.tasks.flatMap((task) => board.findingsWithin?.(task) ?? []),
];

async function repair(
  session: Session,
  location: BoardLocation,
  notes: string[],
  findingsOf = everyFinding,
): Promise<number> {
  const repairsOf = (board: Board): ReturnType<typeof combineRepairs> => {
    const fixes = board.writeError ? [] : findingsOf(board).flatMap((finding) => finding.repair?.() ?? []);
    return combineRepairs(fixes.map((fix) => fix.asWriter?.() ?? fix));
  };
  let fixed = 0;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const { plan } = await session.write(location, ({ board }) => repairsOf(board), { evenIfBroken: true });
    if (plan.count === 0) break;
    fixed += plan.count;
    for (const note of plan.notes ?? []) notes.push(note);
  }
  return fixed;
}

const inReadingOrder = (a: FindingJson, b: FindingJson): number =>
  (a.file < b.file ? -1 : Number(a.file > b.file)) || a.line - b.line || a.column - b.column;

export const lint = defineVerb({
  name: 'lint',
  summary: 'Check the boards',
  writes: true,
  input: (s) => s.object({ fix: s.flag('Apply the repairs that need no knowledge of intent') }),
  async run({ fix }, session) {
    const locations = session.someBoards();
    const notes: string[] = [];
    let fixed = 0;
    if (fix) for (const location of locations) fixed += await repair(session, location, notes);
    const host = session.currentHost();
    const boards = locations.map((location) => session.inspect(location, host));
    const findings = boards.flatMap((board) =>
      everyFinding(board)
        .map((finding) => findingJson(host.files, finding))
        .sort(inReadingOrder),
    );
    return {
      ok: !findings.some(({ severity }) => severity === 'error'),
      checked: boards.reduce((sum, { tasks }) => sum + tasks.length, 0),
      fixed,
      findings,
      notes: notes.length > 0 ? notes : undefined,
      ...dryRunReport(session),
    };
  },
});

export const heal = defineVerb({
  name: 'heal',
  summary: 'Make the repairs that a format asks for when a person opens a board',
  writes: true,
  input: (s) =>
    s.object({
      id: s.optional(s.text('The task that was opened, instead of the board')),
      files: s.optional(s.texts('Also repair the defects in these files')),
    }),
  async run({ id, files = [] }, session) {
    const location = session.location(id);
    const due = (board: Board): Finding[] =>
      (id === undefined ? board.findings() : (board.findingsWithin?.(findTask(board, id)) ?? [])).filter(
        ({ healsOnOpen, file, repair }) => repair && (healsOnOpen === true || files.includes(file)),
      );
    const notes: string[] = [];
    // Opening a sound board takes no lock, and so touches nothing.
    const fixed = due(session.inspect(location)).length > 0 ? await repair(session, location, notes, due) : 0;
    return { fixed, message: `Made ${plural(fixed, 'repair')}.`, ...receipt(session, location, notes) };
  },
});
