import { relative } from 'node:path';
import { BoardError, orRefusal } from '../../../core/model/errors';
import type { Finding } from '../../../core/model/finding';
import { plural } from '../../../core/text/words';
import { matchTask } from '../../../operations/lookup';
import { dryRunReport, findingJson, type FindingJson } from '../../../operations/results';
import type { Session } from '../../../operations/session';
import { defineVerb } from '../../../operations/verb';
import { dependencies } from '../../../operations/verbs/dependencies';
import type { ManifestBoard } from '../board';
import { staleHeaders } from '../extras';
import { groupBy } from '../grouping';
import { merge } from './erase';
import { asManifest, readBoard, report, SCOPED, scopeFilter } from './support';
import { pendingFlips, reconcile } from './upkeep';

// Both are views of the board's findings, the same ones that an editor underlines.

const DEAD_DEPENDENCIES = ['dependency-missing', 'malformed-ref', 'dependency-forbidden'];

/** What the format's own doctor fails for: a task, or a whole board, that some of its tools would not see. */
const isBlocking = ({ kind, severity }: Finding): boolean =>
  kind === 'ghost-id' ? severity === 'error' : kind === 'legacy-board' || kind === 'competing-manifest';

const lineOf = ({ location }: ManifestBoard, { file, line, message }: FindingJson): string =>
  `${relative(location.root, file)}:${line}: ${message}`;

export const doctor = defineVerb({
  name: 'manifest.doctor',
  summary: 'Check the board, and say where its files are',
  writes: false,
  action: { title: 'Run Doctor', target: 'board' },
  input: (s) => s.object({}),
  run(_input, session) {
    const board = asManifest(session.inspect(session.location()));
    const { location, tasks, loadError } = board;
    const findings = board.findings().map((finding) => findingJson(session.host.files, finding));
    const ok = !loadError && !board.findings().some(isBlocking);
    const pending = pendingFlips(board);
    const counts = `${plural(tasks.length, 'task')}, ${board.shelved().length} archived, ${plural(pending, 'pending flip')}`;
    const verdict = ok ? `${plural(findings.length, 'finding')}.` : 'Some tasks are hidden from some tools.';
    const parts = [...groupBy(findings, ({ kind, severity }) => `${kind} (${severity})`)].map(
      ([heading, found]) => ({
        heading,
        lines: found.map((finding) => lineOf(board, finding)),
      }),
    );
    const summary = report(`Doctor for ${board.name}`, `${location.path}: ${counts}. ${verdict}`, parts);
    return {
      ...summary,
      ok,
      root: location.root,
      manifest: location.path,
      checked: tasks.length,
      pending,
      findings,
    };
  },
});

/** The task that a cut-off id can only have meant. A whole id that dangles may be anything, and is left to a person. */
function repointed(board: ManifestBoard, { kind, subject = '', task }: Finding): string | undefined {
  const isDependency =
    kind === 'malformed-ref' && board.find(task ?? '')?.block.summary.deps.includes(subject);
  if (!isDependency || !/^k\w{2,3}$/.test(subject)) return undefined;
  const match = orRefusal(() => matchTask([...board.tasks, ...board.shelved()], subject, true));
  return match instanceof BoardError ? undefined : match?.id;
}

async function attempt(refused: string[], fix: () => unknown): Promise<number> {
  try {
    await fix();
    return 1;
  } catch (error) {
    if (!(error instanceof BoardError)) throw error;
    refused.push(error.message);
    return 0;
  }
}

async function applyFixes(
  session: Session,
  board: ManifestBoard,
  findings: readonly Finding[],
  refused: string[],
): Promise<number> {
  let fixed = 0;
  for (const finding of findings) {
    const { kind, task: id = '', subject = '' } = finding;
    const target = repointed(board, finding);
    if (kind === 'likely-duplicate')
      fixed += await attempt(refused, () => merge.run({ id, survivor: subject }, session));
    else if (target)
      fixed += await attempt(refused, () =>
        dependencies.run({ id, add: [target], remove: [subject] }, session),
      );
  }
  return fixed;
}

export const hygiene = defineVerb({
  name: 'manifest.hygiene',
  summary: 'Find stale headers, dead dependencies and duplicates, or fix those that need no judgement',
  writes: true,
  input: (s) =>
    s.object({
      apply: s.flag('Reconcile, complete cut-off ids, and merge exact duplicates'),
      scoped: s.flag(SCOPED),
    }),
  async run({ apply, scoped }, session) {
    const board = readBoard(session);
    if (apply && board.writeError) throw board.writeError;
    const includes = scopeFilter(board, scoped) ?? (() => true);
    const ofKinds = (kinds: readonly string[]): Finding[] =>
      board.findings().filter(({ kind, task = '' }) => kinds.includes(kind) && includes(task));
    const stale = staleHeaders(board)
      .filter(({ id }) => includes(id))
      .map(({ id, header, status }) => ({ id, header: header.token, status }));
    const [dead, duplicates] = [ofKinds(DEAD_DEPENDENCIES), ofKinds(['likely-duplicate'])];
    const asJson = (finding: Finding): FindingJson & { repoint?: string } => ({
      ...findingJson(session.host.files, finding),
      repoint: repointed(board, finding),
    });
    const found = { stale_headers: stale, dead_deps: dead.map(asJson), duplicates: duplicates.map(asJson) };

    const refused: string[] = [];
    let fixed = 0;
    if (apply) {
      fixed += stale.length * (await attempt(refused, () => reconcile.run({ scoped }, session)));
      fixed += await applyFixes(session, board, [...dead, ...duplicates], refused);
    }
    const total = stale.length + dead.length + duplicates.length;
    const summary = report(
      `Hygiene of ${board.name}`,
      `${plural(total, 'thing')} to tidy${apply ? `, ${fixed} fixed` : ''}.`,
      [
        {
          heading: 'Stale headers',
          lines: stale.map(({ id, header, status }) => `${id} says ${header}, and is ${status}`),
        },
        {
          heading: 'Dead dependencies',
          lines: found.dead_deps.map(
            (each) => lineOf(board, each) + (each.repoint ? ` (meant: ${each.repoint})` : ''),
          ),
        },
        { heading: 'Duplicates', lines: found.duplicates.map((each) => lineOf(board, each)) },
        { heading: 'Refused', lines: refused },
      ],
    );
    return { ...summary, ...found, fixed, refused, ...dryRunReport(session) };
  },
});
