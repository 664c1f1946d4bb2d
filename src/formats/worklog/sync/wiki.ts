import { dirname } from 'node:path';
import { checkoutAt } from '../../../core/files/checkout';
import { ancestors, isWithin } from '../../../core/files/paths';
import type { Change } from '../../../core/model/change';
import { isRemoteFailure, orFailure, RemoteFailure, type Remotes } from '../../../core/model/remotes';
import { plural } from '../../../core/text/words';
import type { Session } from '../../../operations/session';
import type { WorkBoard } from '../board';
import { readJsonFile, writeJsonFile } from '../documents/ledger';
import { ledgerPath } from '../layout';
import type { Fields } from '../log/event';
import { readBoard } from '../verbs/writing';
import { openService } from './access';
import { resultsOf, type Entry } from './report';
import { settingsOf, systemOf } from './settings';
import { resultsPath } from './state';
import { entryAfter, isPublishable, pageRenderer, pagesOf, type Page } from './wiki-pages';

/** Marks a page as ours, for a clone whose ledger does not have it yet. */
const stampFor = ({ key }: Page): string =>
  `<!-- worklog-page: ${encodeURIComponent(key).replaceAll('--', '-%2D')} -->`;

export function ledgerChanges({ host, location }: WorkBoard, entries: Fields): Change[] {
  const file = ledgerPath(location.path);
  return writeJsonFile(host.files, file, { ...readJsonFile(host.files, file), ...entries });
}

/** A repository says nothing of the files in its submodules, so each one above the file is asked. */
function isIgnored({ host, location }: WorkBoard, file: string): boolean {
  const root = host.files.realPath(location.root);
  const within = [...ancestors(dirname(file))].filter((folder) => folder !== root && isWithin(folder, root));
  return [root, ...within.filter((folder) => checkoutAt(host.files, folder))].some((folder) =>
    host.git(['check-ignore', '--', file], folder),
  );
}

/** What is due, and what cannot be published. A file that git ignores may well be a secret. */
export function duePages(board: WorkBoard): { pages: Page[]; due: Page[]; refused: Entry[] } {
  const { host, location } = board;
  const { pages, unreadable } = pagesOf(board);
  const real = ({ source }: Page): string => host.files.realPath(`${location.root}/${source}`);
  const wanted = pages.filter(({ due }) => due);
  const ignored = new Set(wanted.filter((page) => isIgnored(board, real(page))));
  const refusal = (title: string, detail: string): Entry => ({ sort: 'failed', title, detail });
  return {
    pages,
    due: wanted.filter((page) => !ignored.has(page)),
    refused: [
      ...unreadable.map(({ source }) =>
        refusal(source, 'not published: it is not a text file in this project'),
      ),
      ...[...ignored].map(({ source }) => refusal(source, 'not published, because git ignores it')),
    ],
  };
}

/** Publishes what is due, if the project has a wiki. With nothing due it contacts none. @throws RemoteFailure */
export async function publishPages(session: Session, remotes: Remotes): Promise<Entry[] | undefined> {
  const board = readBoard(session);
  const system = systemOf(board, 'wiki');
  if (!system) return undefined;
  const { pages, due, refused } = duePages(board);
  if (due.length === 0) return refused;
  const service = remotes.wiki(settingsOf(board, 'wiki'));
  if (!service) {
    const advice = 'List them with "plainboard worklog wiki due --json", and note each with "wiki record".';
    throw new RemoteFailure(
      'unavailable',
      `Plainboard cannot publish to ${system}, which lacks ${plural(due.length, 'page')}. ${advice}`,
    );
  }
  const urlOf = ({ name }: Page): string => service.pageUrl(name);
  const entryFor = (page: Page): Entry => ({
    sort: 'publish',
    title: page.title,
    key: page.name,
    url: urlOf(page),
    detail: page.due,
  });
  if (session.dryRun) return [...due.map(entryFor), ...refused];

  const wiki = await openService(session, remotes, board, service);
  remotes.attendant?.progress({ text: `Publishing ${plural(due.length, 'page')}` });
  const render = pageRenderer(pages, urlOf, (path, isImage) =>
    isPublishable(board, path) ? service.fileUrl(path, isImage) : undefined,
  );
  const others = new Set<Page>();
  const rev = await orFailure(() =>
    wiki.publish({
      message: `Publish ${due.length === 1 ? due[0]?.name : plural(due.length, 'page')}`,
      pages(existing) {
        const texts = new Map<string, string>();
        for (const page of due) {
          const old = existing(page.name);
          const isUnclaimed = old !== undefined && page.entry.source === undefined;
          if (isUnclaimed && !old.includes(stampFor(page))) others.add(page);
          else if (!(isUnclaimed && page.isFrozen && !page.supersededBy))
            texts.set(page.name, `${render(page)}\n${stampFor(page)}\n`);
        }
        return texts;
      },
    }),
  );
  const noted = (results: readonly Entry[], stopped?: string): Change[] =>
    writeJsonFile(
      board.host.files,
      resultsPath(board.location.path, 'wiki.json'),
      resultsOf(results, stopped),
    );
  if (isRemoteFailure(rev)) {
    await session.write(board.location, () => ({ changes: noted([], rev.message) }));
    throw rev;
  }
  const published = due.filter((page) => !others.has(page));
  const inTheWay = [...others].map((page): Entry => ({
    ...entryFor(page),
    sort: 'failed',
    detail: `someone else's page has that name; rename it, or claim it with: wiki-add ${page.source} --key ${page.key} --title ${page.name}`,
  }));
  const results = [...published.map(entryFor), ...inTheWay, ...refused];
  await session.write(board.location, (draft) => ({
    changes: [
      ...noted(results),
      ...(published.length > 0
        ? ledgerChanges(
            draft.board as WorkBoard,
            Object.fromEntries(published.map((page) => [page.key, entryAfter(page, urlOf(page), rev)])),
          )
        : []),
    ],
  }));
  return results;
}
