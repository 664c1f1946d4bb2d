import type { Board } from '../../../core/model/board';
import type { Plan } from '../../../core/model/change';
import { usage } from '../../../core/model/errors';
import type { Task } from '../../../core/model/task';
import { escapeMarkdown } from '../../../core/text/markdown';
import { findTask } from '../../../operations/lookup';
import { receipt, type Receipt } from '../../../operations/results';
import type { Session } from '../../../operations/session';
import type { Action, Outcome } from '../../../operations/verb';
import { ManifestBoard } from '../board';
import { layoutOf } from '../layout';
import type { IdFilter } from '../plans/harvest';
import { hasLiveLog, planSnapshot } from '../plans/spent-flips';
import type { ManifestTask } from '../task';
import { Writer } from '../writer';

export function asManifest(board: Board): ManifestBoard {
  if (board instanceof ManifestBoard) return board;
  throw usage(`${board.location.path} is not a task manifest.`);
}

export const readBoard = (session: Session, id?: string): ManifestBoard =>
  asManifest(session.read(session.location(id)));

export const taskOn = (board: ManifestBoard, id: string): ManifestTask => findTask(board, id) as ManifestTask;

export const tasksOn = (board: ManifestBoard, ids: readonly string[]): ManifestTask[] => [
  ...new Set(ids.map((id) => taskOn(board, id))),
];

/** The editor names one task as `id`, and the command line several as `ids`. */
export function idsGiven({ id, ids = [] }: { id?: string; ids?: readonly string[] }): string[] {
  const given = [id ?? [], ids].flat();
  if (given.length === 0) throw usage('Name at least one task.');
  return given;
}

export const whenTask =
  (test: (task: ManifestTask, board: ManifestBoard) => boolean): Action['applies'] =>
  (board: Board, task: Task | undefined) =>
    task !== undefined && test(task as ManifestTask, asManifest(board));

export const SCOPED = 'Inside a submodule, only the tasks whose path lands in it';

export function scopeFilter(board: ManifestBoard, isScoped: boolean | undefined): IdFilter | undefined {
  const { scope } = board;
  if (!scope || !isScoped) return undefined;
  return (id) => {
    const task = board.resolve(id);
    return task !== undefined && scope.includes(task);
  };
}

export type Planned<O> = Plan & { readonly outcome: O };

interface ChangeOptions {
  /** The task that the request is about, which may tell the board. */
  readonly id?: string;
  /** For a plan that takes flips out of the overlay. */
  readonly consumesFlips?: boolean;
}

/** Commits a plan, and returns its outcome. */
export async function change<O extends Outcome>(
  session: Session,
  plan: (writer: Writer) => Planned<O>,
  { id, consumesFlips }: ChangeOptions = {},
): Promise<O & Receipt> {
  const location = session.location(id);
  if (consumesFlips && hasLiveLog(session.host, layoutOf(location))) {
    await session.write(location, ({ board, actor }) => {
      const snapshot = planSnapshot(asManifest(board));
      // A request that is going to be refused must not get as far as renaming the log.
      if (snapshot.changes.length > 0) plan(new Writer(asManifest(board), actor));
      return snapshot;
    });
  }
  const written = await session.write(location, ({ board, actor }) =>
    plan(new Writer(asManifest(board), actor)),
  );
  return { ...written.plan.outcome, ...receipt(session, location, written.plan.notes) };
}

/** A message is read after the write, or in a dry run before it. */
export const tense = (session: Session, done: string, would: string): string =>
  session.dryRun ? `Would ${would}` : done;

export interface ReportPart {
  readonly heading: string;
  readonly lines: readonly string[];
}

export interface Report extends Outcome {
  /** What a terminal prints in place of the page. */
  readonly text: string;
}

const asMarkdownText = (text: string): string => text.split(/\r?\n/).map(escapeMarkdown).join('  \n  ');

/** One report, as a page for the editor and as text. Parts with no lines are left out. */
export function report(title: string, message: string, all: readonly ReportPart[]): Report {
  const parts = all.filter(({ lines }) => lines.length > 0);
  const listed = (lines: readonly string[], spell: (line: string) => string): string =>
    lines.map(spell).join('\n');
  const markdown = parts.map(
    ({ heading, lines }) =>
      `## ${asMarkdownText(heading)}\n\n${listed(lines, (line) => `- ${asMarkdownText(line)}`)}`,
  );
  const text = parts.map(
    ({ heading, lines }) => `${heading}\n${listed(lines, (line) => `  ${line.replaceAll('\n', '\n    ')}`)}`,
  );
  return {
    message,
    page: {
      title,
      markdown: [`# ${asMarkdownText(title)}`, asMarkdownText(message), ...markdown].join('\n\n'),
    },
    text: [message, ...text].join('\n\n'),
  };
}
