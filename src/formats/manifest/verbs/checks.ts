import { relative } from 'node:path';
import { BoardError, orRefusal } from '../../../core/model/errors';
import type { Finding } from '../../../core/model/finding';
import { groupBy } from '../../../core/model/grouping';
import { lazy } from '../../../core/model/lazy';
import { plural } from '../../../core/text/words';
import { dryRunReport, findingJson, type FindingJson } from '../../../operations/results';
import type { Session } from '../../../operations/session';
import { defineVerb } from '../../../operations/verb';
import { dependencies } from '../../../operations/verbs/dependencies';
import { refuseIfHeldByAnother } from '../../../operations/write-task';
import type { ManifestBoard } from '../board';
import { staleHeaders } from '../extras';
import { Verdicts } from '../plans/merge';
import { asManifest, change, readBoard, report, SCOPED, scopeFilter, taskOn } from './support';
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

/** Tells the task that a cut-off id can only have meant. A whole id that dangles may be anything, and is left to a person. */
function repointer(board: ManifestBoard): (finding: Finding) => string | undefined {
  const starts = [3, 4].map((length) =>
    lazy(() => groupBy([...board.tasks, ...board.shelved()], ({ id }) => id.slice(0, length))),
  );
  return ({ kind, subject = '', task = '' }) => {
    const isDependency = kind === 'malformed-ref' && board.find(task)?.block.summary.deps.includes(subject);
    if (!isDependency || !/^k\w{2,3}$/.test(subject)) return undefined;
    const [match, other] = starts[subject.length - 3]?.().get(subject) ?? [];
    return other ? undefined : match?.id;
  };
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

/** In one write, since importing a board twice leaves as many duplicates as tasks. */
async function mergeAll(
  session: Session,
  duplicates: readonly Finding[],
  refused: string[],
): Promise<number> {
  const { refusals } = await change(session, ({ board, actor }) => {
    const verdicts = new Verdicts(board);
    const reasons = duplicates.flatMap(({ task = '', subject = '' }) => {
      const result = orRefusal(() => {
        refuseIfHeldByAnother(taskOn(board, task), actor);
        verdicts.merge(taskOn(board, task), taskOn(board, subject));
      });
      return result instanceof BoardError ? result.message : [];
    });
    return { ...verdicts.plan(), outcome: { message: '', refusals: reasons } };
  });
  for (const reason of refusals) refused.push(reason);
  return duplicates.length - refusals.length;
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
    const repointed = repointer(board);
    const asJson = (finding: Finding): FindingJson & { repoint?: string } => ({
      ...findingJson(session.host.files, finding),
      repoint: repointed(finding),
    });
    const found = { stale_headers: stale, dead_deps: dead.map(asJson), duplicates: duplicates.map(asJson) };

    const refused: string[] = [];
    let fixed = 0;
    if (apply) {
      fixed += stale.length * (await attempt(refused, () => reconcile.run({ scoped }, session)));
      for (const { task, subject = '', repoint } of found.dead_deps) {
        const input = { id: task ?? '', add: [repoint ?? ''], remove: [subject] };
        if (repoint) fixed += await attempt(refused, () => dependencies.run(input, session));
      }
      fixed += await mergeAll(session, duplicates, refused);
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
