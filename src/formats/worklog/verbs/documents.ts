import { join, resolve } from 'node:path';
import { hostAfter } from '../../../core/files/overlay';
import { conflict, notFound, usage } from '../../../core/model/errors';
import { plural } from '../../../core/text/words';
import { boardJson, taskJson } from '../../../operations/results';
import type { SchemaKit } from '../../../operations/schema';
import { defineVerb, type Prompt } from '../../../operations/verb';
import type { WorkBoard } from '../board';
import { REPORT_KINDS, type ReportKind } from '../config';
import { portablePath, writeWhole } from '../documents/frozen';
import { registerPage } from '../documents/ledger';
import { nextUp } from '../documents/next-up';
import { planCapture, plansOf } from '../documents/plans';
import { gatherFacts, type Facts } from '../documents/report-facts';
import { factsJson } from '../documents/report-json';
import { isSameReport, reportProse, reportText } from '../documents/report-prose';
import { reportWindow } from '../documents/report-window';
import { roadmapChanges, roadmapKeeper, snapshotChange, UPSTREAM_GUARDS_IT } from '../documents/roadmap-file';
import { literal, mention } from '../markdown';
import { afterCapture, afterReport } from '../sync/automatic';
import { checkedChoice } from '../values';
import { awaitsFirstCommit, gitCommit, readBoard, writeBoard } from './writing';

const SUGGESTIONS = 5;

const shown = ({ location }: WorkBoard, file: string): string => portablePath(location.root, file);

export const capturePlan = defineVerb({
  name: 'worklog.capturePlan',
  summary: 'Keep a plan as a document, and add an epic with an item for each of its tasks',
  writes: true,
  action: {
    title: 'Capture Plan',
    target: 'board',
    prompts(board) {
      const earlier = plansOf(board as WorkBoard).map(({ name }) => ({ value: name, label: name }));
      const options = [{ value: '', label: 'None' }, ...earlier.reverse()];
      const supersedes: Prompt = {
        name: 'supersedes',
        kind: 'pick',
        label: 'The plan that it supersedes',
        options,
      };
      return [
        { name: 'file', kind: 'file', label: 'The draft, with checkboxes under a heading "Tasks"' },
        {
          name: 'slug',
          kind: 'text',
          label: 'A short name for its file, or nothing to use its title',
          optional: true,
        },
        ...(earlier.length > 0 ? [supersedes] : []),
      ];
    },
  },
  input: (s) =>
    s.object({
      draft: s.optional(s.text('The plan, in Markdown')),
      file: s.optional(s.text('A file that holds the plan, instead')),
      slug: s.optional(s.text('A short name, never used before; by default made from the title')),
      title: s.optional(s.text("The epic's title; by default the plan's first heading")),
      priority: s.optional(s.text("The epic's priority; by default P1")),
      body: s.optional(s.text("The epic's body")),
      supersedes: s.optional(s.text('The earlier plan that this one replaces')),
    }),
  async run({ file, draft: given, ...request }, session) {
    const { files, cwd } = session.host;
    const draft = file === undefined ? given : files.read(resolve(cwd, file))?.text;
    if (draft === undefined)
      throw file === undefined ? usage('Give the plan, or its file.') : notFound(`There is no file ${file}.`);
    const captured = await writeBoard(session, (board, actor) => {
      const capture = planCapture(board, actor.name, { ...request, draft });
      const keeper = roadmapKeeper(board);
      const after = (): WorkBoard =>
        session.inspect(board.location, hostAfter(board.host, capture.changes)) as WorkBoard;
      return {
        ...capture,
        changes: [...capture.changes, ...(keeper === 'generated' ? roadmapChanges(after()) : [])],
        notes: [...(capture.notes ?? []), ...(keeper === 'upstream' ? [UPSTREAM_GUARDS_IT] : [])],
        message: `Captured ${shown(board, capture.path)}: an epic with ${plural(capture.items.length, 'item')}.`,
        open: capture.path,
      };
    });
    return afterCapture(session, captured, [captured.epic, ...captured.items]);
  },
});

export const planNext = defineVerb({
  name: 'worklog.planNext',
  summary: 'Suggest what to do next, with reasons; changes nothing',
  writes: false,
  action: { title: 'Suggest Next Work', target: 'board' },
  input: (s) => s.object({ limit: s.optional(s.count(`How many to suggest; by default ${SUGGESTIONS}`)) }),
  run({ limit = SUGGESTIONS }, session) {
    const board = readBoard(session);
    const suggestions = nextUp(board, limit);
    const list = suggestions.map(
      ({ task, reasons }, index) => `${index + 1}. **${mention(task)}** — ${literal(reasons.join('; '))}`,
    );
    const message = list.length > 0 ? `${plural(list.length, 'suggestion')}.` : 'Nothing is ready.';
    return {
      board: boardJson(board.location),
      count: suggestions.length,
      tasks: suggestions.map(({ task, reasons }) => ({ ...taskJson(board, task), reasons })),
      message,
      page: { title: 'Up next', markdown: `# Up next\n\n${list.join('\n') || message}\n` },
    };
  },
});

export const renderRoadmap = defineVerb({
  name: 'worklog.renderRoadmap',
  summary: 'Write the roadmap from the log',
  writes: true,
  action: { title: 'Render Roadmap', target: 'board' },
  input: (s) =>
    s.object({
      diagram: s.flag('Add a diagram of the dependencies; by default, as the roadmap has it now'),
      force: s.flag('Replace a roadmap that was written by hand'),
    }),
  run: ({ diagram, force }, session) =>
    writeBoard(session, (board) => {
      const path = board.config().roadmap;
      const keeper = roadmapKeeper(board);
      if (keeper === 'upstream') return { changes: [], path, message: UPSTREAM_GUARDS_IT };
      if (keeper === 'handwritten' && !force)
        throw conflict(
          `${path} was not generated. Move it, set paths.roadmap in .work/config.yml, or use --force.`,
          { file: path },
        );
      const changes = roadmapChanges(board, diagram);
      const message =
        changes.length > 0 ? `Wrote ${shown(board, path)}.` : `${shown(board, path)} is up to date.`;
      return { changes, path, open: path, message };
    }),
});

export const snapshotRoadmap = defineVerb({
  name: 'worklog.snapshotRoadmap',
  summary: "Freeze today's roadmap in a dated file",
  writes: true,
  action: {
    title: 'Snapshot Roadmap',
    target: 'board',
    prompts: () => [
      { name: 'name', kind: 'text', label: 'A name to follow the date, such as v2.0', optional: true },
    ],
  },
  input: (s) => s.object({ name: s.optional(s.text('A name to follow the date')) }),
  run: ({ name }, session) =>
    writeBoard(session, (board) => {
      const change = snapshotChange(board, name);
      return {
        changes: [change],
        path: change.file,
        open: change.file,
        message: `Wrote ${shown(board, change.file)}.`,
      };
    }),
});

interface ReportRequest {
  readonly kind?: string;
  readonly since?: string;
  readonly until?: string;
  readonly week?: string;
  readonly actor?: string;
  readonly force?: boolean;
}

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- zod's inferred type is the point
const reportRequest = (s: SchemaKit) => ({
  kind: s.optional(s.text('daily, weekly or timecard; by default status.default_kind')),
  since: s.optional(s.text('The first day, or a time')),
  until: s.optional(s.text('The last day, or a time')),
  week: s.optional(s.text('An ISO week, such as 2026-W29')),
  actor: s.optional(s.text('Whose work a timecard covers')),
});

function factsFor(board: WorkBoard, request: ReportRequest): Facts {
  const usual = request.week === undefined ? board.config().defaultReport : 'weekly';
  const kind = checkedChoice('kind of report', request.kind ?? usual, REPORT_KINDS) as ReportKind;
  return gatherFacts(board, kind, reportWindow(board, { ...request, kind }), request.actor);
}

export const reportFacts = defineVerb({
  name: 'worklog.reportFacts',
  summary: 'Gather the facts for a status report',
  writes: false,
  input: (s) => s.object(reportRequest(s)),
  run(request, session) {
    const board = readBoard(session);
    return factsJson(board, factsFor(board, request));
  },
});

const REPORT_PROMPTS: readonly Prompt[] = [
  {
    name: 'kind',
    kind: 'pick',
    label: 'Which report?',
    options: [
      { value: 'daily', label: 'Daily', detail: 'What changed since the last one, and what is blocked' },
      { value: 'weekly', label: 'Weekly', detail: 'What shipped, what slipped and what is next, by epic' },
      { value: 'timecard', label: 'Timecard', detail: 'A paragraph for each of the last seven days' },
    ],
  },
  {
    name: 'save',
    kind: 'pick',
    label: 'A report is frozen once written',
    options: [
      { value: 'preview', label: 'Preview', detail: 'Write nothing' },
      { value: 'commit', label: 'Write and Commit', detail: 'Commit that one file' },
      { value: 'write', label: 'Write Only' },
    ],
  },
];

export const report = defineVerb({
  name: 'worklog.report',
  summary: 'Write a daily, weekly or timecard report, and commit it',
  writes: true,
  action: { title: 'Write Status Report', target: 'board', prompts: () => REPORT_PROMPTS },
  input: (s) =>
    s.object({
      ...reportRequest(s),
      prose: s.optional(s.text('Its text; without it, one is written from the facts')),
      save: s.optional(s.oneOf(['commit', 'write', 'preview'], 'How far to go; by default, commit')),
      force: s.flag('Replace a report that exists'),
    }),
  async run({ prose, save = 'commit', ...request }, session) {
    const isPreview = save === 'preview' || session.dryRun;
    const written = await writeBoard(session, (board) => {
      const facts = factsFor(board, request);
      const name = `${facts.window.date}-${facts.kind}`;
      const path = join(board.config().reports, `${name}.md`);
      const bodyOn = (known: typeof facts): string => (prose?.trim() ? prose : reportProse(board, known));
      const body = bodyOn(facts);
      const text = reportText(board, facts, body);
      const isFrozen = board.host.files.stat(path) !== undefined && !request.force;
      const frozen = `${shown(board, path)} is frozen. Put a correction in the next report, or use --force.`;
      // An interrupted run has written this very report, and left only the commit to make.
      const isResumed = (): boolean => {
        const asFirst = factsFor(board, { ...request, force: true });
        const isSame = isSameReport(
          board.host.files.read(path)?.text ?? '',
          reportText(board, asFirst, bodyOn(asFirst)),
        );
        return isSame && save === 'commit' && awaitsFirstCommit(board, path);
      };
      if (isFrozen && !isPreview && !isResumed()) throw conflict(frozen, { file: path });
      return {
        changes: isFrozen || save === 'preview' ? [] : writeWhole(board.host.files, path, text),
        notes: isFrozen && isPreview ? [frozen] : [],
        name,
        path,
        text,
        message: isPreview ? 'Nothing was written.' : `Wrote ${shown(board, path)}.`,
        ...(isPreview ? { page: { title: name, markdown: body } } : { open: path }),
      };
    });
    if (isPreview) return { ...written, committed: false };
    if (save !== 'commit') return afterReport(session, { ...written, committed: false });
    const { committed, notes } = gitCommit(
      session,
      session.location(),
      [written.path],
      `docs(status): ${written.name}`,
    );
    return afterReport(session, {
      ...written,
      committed,
      notes,
      message: committed ? written.message.replace('Wrote', 'Wrote and committed') : written.message,
    });
  },
});

export const wikiAdd = defineVerb({
  name: 'worklog.wikiAdd',
  summary: 'Register a file to be published to the wiki',
  writes: true,
  input: (s) =>
    s.object({
      file: s.text('A file in the project'),
      key: s.text('A lasting name for the page'),
      title: s.text('Its title'),
    }),
  run: ({ file, key, title }, session) =>
    writeBoard(session, (board) => ({
      changes: registerPage(board, file, key, title),
      key,
      message: `Registered ${file} as ${key}.`,
    })),
});
