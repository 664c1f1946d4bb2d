import { hostAfter } from '../../src/core/files/overlay';
import { isWithin } from '../../src/core/files/paths';
import type { Change } from '../../src/core/model/change';
import { conflict } from '../../src/core/model/errors';
import type { Finding, Fix } from '../../src/core/model/finding';
import { combineRepairs } from '../../src/core/model/repairs';
import { defineVerb } from '../../src/operations/verb';
import type { BoardFile } from './board-file';

/** One repair can uncover or hold up another, but not for ever. */
const MOST_ROUNDS = 10;

/** Names a fix so that it can be worked out again at the moment of use, from the files as they then are. */
export interface FixKey {
  readonly board: string;
  readonly file: string;
  readonly task?: string;
  readonly kind: string;
  readonly start: number;
  readonly message: string;
  readonly title: string;
  readonly isRepair?: boolean;
}

/** Kept because a fix may mint an id, and would come out differently a second time. */
const offered = new WeakMap<Finding, { key: FixKey; fix: Fix }[]>();

export function fixesOf(board: string, finding: Finding): { key: FixKey; fix: Fix }[] {
  const known = offered.get(finding);
  if (known) return known;
  const { file, task, kind, span, message } = finding;
  const repair = finding.repair?.();
  const fixes = [...(repair ? [repair] : []), ...(finding.choices?.() ?? [])].map((fix) => ({
    fix,
    key: {
      board,
      file,
      task,
      kind,
      start: span.start,
      message,
      title: fix.title,
      isRepair: fix === repair,
    },
  }));
  offered.set(finding, fixes);
  return fixes;
}

export function findFix(findings: readonly Finding[], key: FixKey): Fix {
  const finding = findings.find(
    ({ file, kind, span, message }) =>
      file === key.file && kind === key.kind && span.start === key.start && message === key.message,
  );
  const found =
    finding &&
    fixesOf(key.board, finding).find((other) =>
      key.isRepair ? other.key.isRepair : other.key.title === key.title,
    );
  if (!found) throw conflict(`"${key.title}" no longer applies: the board has changed since it was offered.`);
  return found.fix;
}

/** For a fix that an editor cannot make as an edit. */
export const commitFix = defineVerb({
  name: 'fix',
  summary: "Write one of a finding's fixes",
  writes: true,
  input: (s) =>
    s.object({
      board: s.text('The board'),
      file: s.text("The finding's file"),
      task: s.optional(s.text('Its task')),
      kind: s.text('Its kind'),
      start: s.number('Where it starts'),
      message: s.text('Its message'),
      title: s.text("The fix's title"),
      isRepair: s.flag('The fix is the safe repair'),
    }),
  async run(key, session) {
    const { plan } = await session.write(
      session.location(),
      ({ board }) => {
        const task = key.task === undefined ? undefined : board.resolve(key.task);
        const fix = findFix([...board.findings(), ...((task && board.findingsWithin?.(task)) ?? [])], key);
        return fix.asWriter?.() ?? fix;
      },
      { evenIfBroken: true },
    );
    return { message: `${key.title}: done.`, notes: plan.notes };
  },
});

/** Every safe repair of a file's findings that `allows` lets through, round after round. */
export function allRepairs(file: BoardFile, allows: (changes: readonly Change[]) => boolean): Change[] {
  const { workspace, snapshot } = file;
  let { path } = file;
  const { location } = snapshot.latest;
  let changes: Change[] = [];
  let findings = file.findings();
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const repairs = findings.flatMap((finding) => (finding.file === path ? (finding.repair?.() ?? []) : []));
    const plan = combineRepairs(repairs.filter((repair) => allows(repair.changes)));
    if (plan.count === 0) break;
    changes = changes.concat(plan.changes);
    for (const change of plan.changes)
      if (change.kind === 'move' && isWithin(path, change.file))
        path = change.to + path.slice(change.file.length);
    findings = workspace.settings.adjust(
      snapshot.format.read(location, hostAfter(snapshot.host, changes)).findings(),
    );
  }
  return changes;
}
