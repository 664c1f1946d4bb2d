import { basename, dirname, join, resolve } from 'node:path';
import { isWithin } from '../../core/files/paths';
import type { BoardLocation } from '../../core/model/board';
import type { Change } from '../../core/model/change';
import { notFound, usage } from '../../core/model/errors';
import type { Host } from '../../core/model/host';
import { plural } from '../../core/text/words';
import { findTask } from '../../operations/lookup';
import { boardJson, receipt, type BoardJson, type Receipt } from '../../operations/results';
import type { Session } from '../../operations/session';
import { defineVerb, type Outcome } from '../../operations/verb';
import type { KanbanBoard } from './board';
import type { Card } from './cards';
import { ghostsOf } from './copies';
import { duplicate, instantiate, saveAsTemplate } from './forks';
import { companionFiles } from './guide';
import { readIndex } from './index-file';
import { BOARD_SUFFIX, compareText, entriesOf, FORMAT, freeName, isItemFolder, SUFFIX } from './layout';
import { locationOf, newBoardPath } from './locations';
import { folderTitle } from './links';
import { numberOf, subkey } from './values';

/** Hidden, so that templates are not taken for the project's boards. */
const TEMPLATE_STORE = '.lanework-templates';
const NAME = 'The name of the new folder, or its path';

export interface Template {
  readonly name: string;
  readonly title: string;
  readonly path: string;
}

/** By `template.order`, then by name. */
export function templatesIn(root: string, { files }: Host): Template[] {
  return entriesOf(files, join(root, TEMPLATE_STORE))
    .filter(({ name, kind }) => kind === 'folder' && BOARD_SUFFIX.test(name))
    .map(({ path }) => {
      const index = readIndex(files, entriesOf(files, path));
      const name = folderTitle(path);
      return {
        name,
        title: index?.title ?? name,
        path,
        order: numberOf(subkey(index?.value('template'), 'order')),
      };
    })
    .sort((a, b) => (a.order ?? Infinity) - (b.order ?? Infinity) || compareText(a.name, b.name));
}

/** A name goes into `folder`. A path is taken as typed. */
function destination(session: Session, folder: string, typed: string): { path: string; title: string } {
  const isPath = /^\.{0,2}[\\/]/.test(typed) || (/[\\/]/.test(typed) && BOARD_SUFFIX.test(typed));
  const path = resolve(session.host.cwd, typed);
  return isPath
    ? newBoardPath(dirname(path), basename(path), session.host)
    : newBoardPath(folder, typed, session.host);
}

async function fork(
  session: Session,
  source: BoardLocation,
  to: string,
  changesOf: (board: KanbanBoard) => Change[],
): Promise<Outcome & BoardJson & Receipt> {
  if (isWithin(to, source.path)) throw usage('A board cannot be copied into itself.');
  // A template may be anywhere, even read-only, so the write belongs to the new board's project.
  const location = locationOf(to, session.host);
  const plan = (): { changes: Change[] } => ({ changes: changesOf(session.read(source) as KanbanBoard) });
  await session.commit({ location, plan });
  return { ...boardJson(location), message: `Created ${to}.`, ...receipt(session, location) };
}

export const duplicateBoard = defineVerb({
  name: 'kanban.duplicateBoard',
  summary: 'Copy the whole board, with its ids and its trash',
  writes: true,
  action: { title: 'Duplicate Board', target: 'board' },
  input: (s) => s.object({ name: s.optional(s.text(NAME)) }),
  run({ name }, session) {
    const source = session.location();
    const folder = dirname(source.path);
    const suffix = BOARD_SUFFIX.exec(source.path)?.[0] ?? SUFFIX;
    const copy = freeName(`${folderTitle(source.path)} copy${suffix}`, entriesOf(session.host.files, folder));
    const { path } = destination(session, folder, name ?? copy);
    return fork(session, source, path, (board) => duplicate(board, path));
  },
});

export const saveTemplate = defineVerb({
  name: 'kanban.saveTemplate',
  summary: 'Save the board as a template, without its trash',
  writes: true,
  action: {
    title: 'Save Board as Template',
    target: 'board',
    prompts: ({ name }) => [{ name: 'name', label: 'Name of the template', kind: 'text', initial: name }],
  },
  input: (s) => s.object({ name: s.optional(s.text(NAME)) }),
  run({ name }, session) {
    const source = session.location();
    const { path } = destination(
      session,
      join(source.root, TEMPLATE_STORE),
      name ?? folderTitle(source.path),
    );
    return fork(session, source, path, (board) => saveAsTemplate(board, path));
  },
});

export const newFromTemplate = defineVerb({
  name: 'kanban.newFromTemplate',
  summary: 'Create a board from a template, with fresh ids and stamps',
  writes: true,
  action: {
    title: 'New Board from Template',
    target: 'board',
    applies: (board) => templatesIn(board.location.root, (board as KanbanBoard).host).length > 0,
    prompts: (board) => [
      {
        name: 'template',
        label: 'Template',
        kind: 'pick',
        options: templatesIn(board.location.root, (board as KanbanBoard).host).map(({ path, name }) => ({
          value: path,
          label: name,
        })),
      },
      { name: 'name', label: 'Name of the new board', kind: 'text' },
    ],
  },
  input: (s) =>
    s.object({ template: s.text("A template's name, or the path of any board"), name: s.text(NAME) }),
  run({ template, name }, session) {
    const { host } = session;
    const saved = allTemplates(session).find((known) => known.name === template);
    const source = session.format(FORMAT).at(saved?.path ?? resolve(host.cwd, template), host);
    if (!source) throw notFound(`There is no template "${template}".`);
    const { path, title } = destination(session, host.cwd, name);
    return fork(session, source, path, (board) =>
      instantiate(board, board.writer(session.actor(source)), path, title),
    );
  },
});

export function allTemplates(session: Session): Template[] {
  const { root, boards } = session.project();
  return [...new Set([root, ...boards.map((board) => board.root)])].flatMap((folder) =>
    templatesIn(folder, session.host),
  );
}

export const writeGuide = defineVerb({
  name: 'kanban.writeGuide',
  summary: 'Add the agent guide and .gitignore, keeping any that the board has',
  writes: true,
  action: { title: 'Add Agent Guide to Board', target: 'board' },
  input: (s) => s.object({}),
  async run(_input, session) {
    const location = session.location();
    const { plan } = await session.write(location, ({ board }) => ({
      changes: companionFiles(location.path, (board as KanbanBoard).tree.entries),
    }));
    const names = plan.changes.map(({ file }) => basename(file)).join(', ');
    return {
      message: names ? `Added ${names}.` : 'The board has them already.',
      ...receipt(session, location),
    };
  },
});

/** Never done unasked: the app keeps them there for its own undo. */
export const eraseRemovedComments = defineVerb({
  name: 'kanban.eraseRemovedComments',
  summary: 'Erase the removed comments and relations of a card, or of every card',
  writes: true,
  action: { title: 'Erase Removed Comments', target: 'board', erases: true },
  input: (s) => s.object({ id: s.optional(s.text('The card; without it, all of them')) }),
  async run({ id }, session) {
    const location = session.location(id);
    const { plan } = await session.write(location, ({ board }) => {
      const { files } = (board as KanbanBoard).host;
      const cards = (
        id === undefined ? [...board.tasks, ...board.shelved()] : [findTask(board, id)]
      ) as Card[];
      const folders = cards.flatMap(({ item }) => ghostsOf(files, item));
      return {
        changes: folders.map((file): Change => ({ kind: 'delete', file })),
        count: folders.flatMap((folder) => entriesOf(files, folder).filter(isItemFolder)).length,
      };
    });
    const what = `${plural(plan.count, 'item')} removed from comments and relations`;
    const message = session.dryRun ? `This erases ${what} for good.` : `Erased ${what}.`;
    return { count: plan.count, message, ...receipt(session, location) };
  },
});
