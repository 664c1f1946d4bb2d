import { basename, join, resolve } from 'node:path';
import type { Change } from '../../../core/model/change';
import { notFound, usage } from '../../../core/model/errors';
import { localDate } from '../../../core/text/time';
import { collapseSpace, plural, requireOneLine, slugOf } from '../../../core/text/words';
import type { Session } from '../../../operations/session';
import { defineVerb } from '../../../operations/verb';
import { add } from '../../../operations/verbs/edits';
import type { ManifestBoard } from '../board';
import { DRAFT_MARK, draftsOf, type TaskDraft } from '../drafts';
import { variable } from '../environment';
import { expectedInstead } from '../fields';
import { boardFor } from '../format';
import { sameWorkKey, workKeyOf } from '../rules/likely-duplicates';
import { derivedRoot, pathField, workingRoot } from '../root';
import { change, readBoard, tense } from './support';

type Shelf = 'consumed' | 'rejected';

/** File systems differ in how they store accents. */
const isNamed =
  (typed: string) =>
  ({ name }: { name: string }): boolean =>
    name.normalize() === typed.normalize();

/** By its exact name in the listing, so that neither a path nor another case can reach a file that was not meant. */
function findDraft(board: ManifestBoard, name: string): TaskDraft {
  const draft = draftsOf(board).find(isNamed(name));
  if (draft) return draft;
  throw notFound(`There is no pending draft "${name}". Give its file name alone, as "gather" prints it.`);
}

/** One that was consumed already passes, so that a batch can be applied twice. */
export function requireDraftName(board: ManifestBoard, name: string): void {
  const consumed = board.host.files.list(join(board.layout.drafts, 'consumed'));
  if (!consumed.some(isNamed(name))) findDraft(board, name);
}

function freePath({ host }: ManifestBoard, folder: string, name: string): string {
  let path = join(folder, name);
  for (let count = 1; host.files.stat(path); count++)
    path = join(folder, name.replace(/\.md$/, `-${count}.md`));
  return path;
}

const shelve = (
  board: ManifestBoard,
  { file, name }: TaskDraft,
  shelf: Shelf,
): Change & { readonly to: string } => ({
  kind: 'move',
  file,
  to: freePath(board, join(board.layout.drafts, shelf), name),
});

export async function consumeDrafts(session: Session, names: readonly string[]): Promise<void> {
  if (names.length === 0) return;
  await change(session, (writer) => {
    const drafts = draftsOf(writer.board).filter((draft) => names.some((name) => isNamed(name)(draft)));
    const after = drafts.map((draft) => shelve(writer.board, draft, 'consumed'));
    return { ...writer.rewrite([], { after }), outcome: { message: '' } };
  });
}

/** Text in the opening comment must not be able to end it. */
const headerLine = (key: string, value: string | undefined): string[] =>
  value?.trim() ? [`${key}: ${collapseSpace(value).replaceAll('-->', '-- >')}`] : [];

export const draft = defineVerb({
  name: 'manifest.draft',
  summary: "Propose a task for this project's inbox, or for another's",
  writes: true,
  action: {
    title: 'Draft Task',
    target: 'board',
    prompts: () => [
      {
        name: 'title',
        label: 'What should be done? It waits under Drafts until someone accepts it',
        kind: 'text',
      },
      { name: 'why', label: 'Why?', kind: 'text', optional: true },
    ],
  },
  input: (s) =>
    s.object({
      title: s.text('One line'),
      to: s.optional(s.text('A folder of the project that should get it')),
      do: s.optional(s.text('The instruction')),
      done_when: s.optional(s.text('What can be observed once it is finished')),
      why: s.optional(s.text('The reason for it')),
      by: s.optional(s.text('The model that wrote it')),
      body: s.optional(s.text('Markdown, in place of the text made from the other inputs')),
    }),
  run(input, session) {
    const { host } = session;
    const title = requireOneLine('title', input.title);
    const folder = host.files.realPath(resolve(host.cwd, input.to ?? '.'));
    if (host.files.stat(folder)?.kind !== 'folder') throw usage(`There is no folder ${input.to}.`);
    const location = input.to === undefined ? session.location() : boardFor(derivedRoot(folder, host), host);
    if (!location) throw notFound(`There is no task manifest for ${folder}.`);
    const machine = variable(host, 'MACHINE')?.trim();
    const from = `${slugOf(basename(derivedRoot(host.cwd, host))) || 'unknown'}${machine ? `@${machine}` : ''} ${localDate(host)}`;
    const header = [
      ...headerLine('from', from),
      ...headerLine('from-model', input.by),
      ...headerLine('path', pathField(workingRoot(location.root, { ...host, cwd: folder }), folder)),
      ...headerLine('why', input.why),
    ];
    const stated = (label: string, value: string | undefined): string[] =>
      value?.trim() ? [`**${label}:** ${collapseSpace(value)}`] : [];
    const context = input.why?.trim() ? ['## Context', input.why.trim()] : [];
    const given = input.body?.trim();
    const paragraphs = given
      ? [given]
      : [...stated('do', input.do), ...stated('done-when', input.done_when), ...context];
    const body = (given?.startsWith('# ') ? paragraphs : [`# ${title}`, ...paragraphs]).join('\n\n');
    const text = `${[DRAFT_MARK, ...header, '-->'].join('\n')}\n\n${body}\n`;
    const name = `draft-${slugOf(title).slice(0, 40) || 'task'}-${Math.floor(host.now() / 1000)}-${host.pid}.md`;
    return change(session.on(location), ({ board }) => {
      const file = freePath(board, board.layout.drafts, name);
      return {
        changes: [{ kind: 'create', file, text }],
        outcome: { message: `${tense(session, 'Drafted', 'draft')} ${file}`, file },
      };
    });
  },
});

export const acceptDraft = defineVerb({
  name: 'manifest.acceptDraft',
  summary: 'Make a draft a task, with its text as the brief',
  writes: true,
  input: (s) => s.object({ draft: s.text("The draft's file name") }),
  async run({ draft: name }, session) {
    const board = readBoard(session);
    const { file, title, header, body } = findDraft(board, name);
    // Refuses one that cannot be read, which the inbox lists all the same.
    board.host.files.read(file);
    const stated = (label: string): string | undefined =>
      new RegExp(`^\\*\\*${label}:\\*\\*[ \\t]*(\\S.*)`, 'm').exec(body)?.[1]?.trim();
    const path = expectedInstead('path', header.path ?? '') ? undefined : header.path;
    const known = {
      do: stated('do'),
      'done-when': stated('done-when'),
      why: header.why,
      from: header.from,
      'created-by': header['from-model'],
      path,
      brief: body,
    };
    const fields = Object.fromEntries(
      Object.entries(known).filter((entry): entry is [string, string] => Boolean(entry[1])),
    );
    const key = sameWorkKey(title, known.do ?? title, path);
    const existing = board.tasks.find((task) => workKeyOf(task) === key);
    const { id, notes } = existing
      ? { id: existing.id, notes: undefined }
      : await add.run({ title, fields }, session);
    await consumeDrafts(session, [name]);
    return {
      message: `${existing ? 'It is already on the board as' : tense(session, 'Added', 'add')} ${id}: ${title}`,
      id,
      notes,
    };
  },
});

export const rejectDrafts = defineVerb({
  name: 'manifest.rejectDrafts',
  summary: 'Set drafts aside',
  writes: true,
  input: (s) =>
    s.object({
      drafts: s.optional(s.texts('File names')),
      all: s.flag('Every pending draft'),
      reason: s.optional(s.text('Why')),
    }),
  run: ({ drafts: names = [], all = false, reason }, session) =>
    change(session, (writer) => {
      const { board } = writer;
      if (all === names.length > 0) throw usage('Name the drafts, or give --all.');
      const drafts = all ? draftsOf(board) : [...new Set(names)].map((name) => findDraft(board, name));
      const why = reason?.trim() ? `: ${collapseSpace(reason)}` : '';
      const after = drafts.map((each) => shelve(board, each, 'rejected'));
      const notes = drafts.map(({ name }) => ({ id: '-', title: `rejected ${name}${why}` }));
      const message = `${tense(session, 'Rejected', 'reject')} ${plural(drafts.length, 'draft')}.`;
      return {
        ...writer.announcing(notes, writer.rewrite([], { after })),
        outcome: { message, rejected: drafts.map(({ name }) => name) },
      };
    }),
});
