import { basename, join } from 'node:path';
import { editFile, type Change, type Plan } from '../../../core/model/change';
import { conflict, notFound, usage } from '../../../core/model/errors';
import { foldText } from '../../../core/query/filter';
import { insert } from '../../../core/text/edits';
import { lineEndingOf, withLineEnding } from '../../../core/text/lines';
import { collapseSpace, plural, requireOneLine, shorten, slugOf } from '../../../core/text/words';
import { findFrontmatter, quotedScalar, wordScalar } from '../../../core/text/yaml/frontmatter';
import type { WorkBoard } from '../board';
import { isTooLongATitle, MAX_BODY_BYTES, MAX_TITLE_LENGTH } from '../fields';
import { canonicalJson, spell, stringsIn, textIn } from '../log/event';
import { isUlid } from '../log/ulid';
import { addCreate } from '../planner';
import { isOpen } from '../task';
import { checkedChoice, checkedValues, excerpt } from '../values';
import { PLAN_NAME, portablePath, textOrNothing, utcDate } from './frozen';
import { frontmatterValue, readDraft } from './plan-draft';
import { requireFileName } from './roadmap-file';

export interface PlanFile {
  readonly path: string;
  /** `2026-07-16-auth-refactor`, which is how plans refer to each other. */
  readonly name: string;
  readonly slug: string;
}

export const plansOf = (board: WorkBoard): PlanFile[] =>
  board.host.files.list(board.config().plans).flatMap(({ name, path }) => {
    const slug = PLAN_NAME.exec(name)?.[1];
    return slug === undefined ? [] : { path, name: basename(name, '.md'), slug };
  });

export interface CaptureRequest {
  readonly draft: string;
  readonly slug?: string;
  readonly title?: string;
  readonly priority?: string;
  readonly body?: string;
  /** An earlier plan's slug, name or path. */
  readonly supersedes?: string;
}

export interface Capture extends Plan {
  readonly path: string;
  readonly epic: string;
  readonly items: readonly string[];
}

const LONGEST_DERIVED_SLUG = 60;

/** A step's title and body, cut to what an event can hold. The plan keeps all of them. */
function fitted(fullTitle: string, fullBody: string, plan: string): { title: string; body: string | null } {
  const title = shorten(fullTitle, MAX_TITLE_LENGTH);
  const body = isTooLongATitle(collapseSpace(fullTitle)) ? `${fullTitle}\n\n${fullBody}`.trim() : fullBody;
  const fits = canonicalJson(body).length - 2 <= MAX_BODY_BYTES;
  return { title, body: fits ? body || null : excerpt(body, `…\n\nThe rest is in ${plan}.`) };
}

/** The one edit that a captured plan ever gets: the name of its successor. */
function supersede(
  board: WorkBoard,
  typed: string,
  successor: string,
): { name: string; changes: Change[]; notes: string[] } {
  const wanted = basename(typed, '.md').normalize();
  const old = plansOf(board).findLast(
    ({ name, slug }) => name.normalize() === wanted || slug.normalize() === wanted,
  );
  const text = old && board.host.files.read(old.path)?.text;
  if (!old || text === undefined) throw notFound(`There is no plan "${typed}" in ${board.config().plans}.`);
  const already = frontmatterValue(text, 'superseded_by');
  if (already === successor) return { name: old.name, changes: [], notes: [] };
  if (already) throw conflict(`${old.name} is already superseded by ${spell(already)}. Supersede that one.`);
  const frontmatter = findFrontmatter(text);
  const line = `superseded_by: ${wordScalar(successor)}\n`;
  const eol = lineEndingOf(text);
  const placeholder =
    frontmatter?.closed && /^superseded_by:.*\r?\n/m.exec(text.slice(0, frontmatter.yaml.end));
  const edit = placeholder
    ? {
        start: placeholder.index,
        end: placeholder.index + placeholder[0].length,
        text: withLineEnding(line, eol),
      }
    : frontmatter?.closed
      ? insert(frontmatter.yaml.end, withLineEnding(line, eol))
      : insert(0, withLineEnding(`---\n${line}---\n\n`, eol));
  const source = portablePath(board.location.root, old.path).normalize();
  const open = board.tasks.filter(
    (task) => textIn(task.item.fields.plan)?.normalize() === source && isOpen(task),
  ).length;
  const notes =
    open > 0
      ? [`${old.name} still has ${plural(open, 'open item')}. Cancel any that this plan replaces.`]
      : [];
  return { name: old.name, changes: [editFile(old.path, edit)], notes };
}

/** The ids that a plan's file promises, epic first, if the capture that wrote it stopped before the log had them. */
function unloggedIds(board: WorkBoard, { path }: PlanFile, draft: string): string[] | undefined {
  const text = textOrNothing(board.host.files, path) ?? '';
  const ids = stringsIn([frontmatterValue(text, 'epic'), frontmatterValue(text, 'items')].flat());
  const isUnlogged = ids.length > 0 && ids.every((id) => isUlid(id) && !board.find(id));
  return isUnlogged && text.endsWith(draft) ? [...ids] : undefined;
}

export function planCapture(board: WorkBoard, actor: string, request: CaptureRequest): Capture {
  const draft = readDraft(request.draft);
  if (draft.steps.length === 0)
    throw usage('The plan has no tasks. List them under a heading "Tasks", each as "- [ ] (P1) Title".');
  const typedTitle = request.title || draft.title;
  if (!typedTitle) throw usage('The plan has no "# Title" line, so give it a title.');
  const title = requireOneLine('title', typedTitle);
  const typedSlug = request.slug || slugOf(slugOf(title).slice(0, LONGEST_DERIVED_SLUG));
  if (typedSlug === '') throw usage(`No slug can be made from the title "${title}". Give one with --slug.`);
  const slug = requireFileName('slug', typedSlug);
  const taken = plansOf(board).find((plan) => foldText(plan.slug) === foldText(slug));
  const promised = taken && unloggedIds(board, taken, request.draft);
  if (taken && promised?.length !== draft.steps.length + 1) {
    const message = `${taken.path} has that slug, and a plan is never rewritten. Choose another, and supersede it.`;
    throw conflict(message, { file: taken.path });
  }
  const date = utcDate(board.host.now());
  const name = taken?.name ?? `${date}-${slug}`;
  const path = join(board.config().plans, `${name}.md`);
  const plan = portablePath(board.location.root, path);

  const writer = board.writer(actor);
  const newId = (): string => promised?.shift() ?? writer.newItemId();
  const epic = newId();
  const { body } = checkedValues(board, { body: request.body ?? '' });
  const priority = checkedChoice('priority', request.priority ?? 'P1');
  addCreate(writer, epic, {
    title: shorten(title, MAX_TITLE_LENGTH),
    body,
    level: 'epic',
    kind: 'feature',
    priority,
    plan,
  });
  let lastTask = epic;
  const items = draft.steps.map((step) => {
    const id = newId();
    const place = step.isSubtask ? { level: 'subtask', parent: lastTask } : { level: 'task', parent: epic };
    addCreate(writer, id, {
      ...fitted(step.title, step.body, plan),
      ...place,
      kind: 'feature',
      priority: step.priority,
      plan,
    });
    if (step.isDone) writer.add(id, 'close', { set: { status: 'done' } });
    if (!step.isSubtask) lastTask = id;
    return id;
  });

  const predecessor = request.supersedes || draft.supersedes;
  const old = predecessor ? supersede(board, predecessor, name) : undefined;
  const head = [
    '---',
    `date: ${date}`,
    `slug: ${wordScalar(slug)}`,
    `title: ${quotedScalar(title)}`,
    `epic: ${wordScalar(epic)}`,
    `items: [${items.map(wordScalar).join(', ')}]`,
    ...(old ? [`supersedes: ${wordScalar(old.name)}`] : []),
    '---\n\n',
  ].join('\n');
  const text = withLineEnding(head, lineEndingOf(request.draft)) + request.draft;
  const created: Change[] = taken ? [] : [{ kind: 'create', file: path, text }];
  // The events go last: until they are in the log, a second run takes up the same plan.
  const changes = [...created, ...(old?.changes ?? []), ...writer.changes];
  return { changes, notes: old?.notes, path, epic, items };
}
