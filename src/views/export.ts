import { dirname, join, relative, resolve, sep } from 'node:path';
import type { Board } from '../core/model/board';
import type { Change } from '../core/model/change';
import { BoardError, conflict } from '../core/model/errors';
import type { Finding } from '../core/model/finding';
import type { Host } from '../core/model/host';
import type { Task } from '../core/model/task';
import { plural } from '../core/text/words';
import { receipt, type Receipt } from '../operations/results';
import type { Session } from '../operations/session';
import type { Outcome } from '../operations/verb';
import { boardView, taskView, taskViews } from '../operations/views';
import { cardDetails } from './card';
import type { Snapshot } from './messages';
import { isOurPage, pageHtml } from './page';

export interface ExportOptions {
  /** The file to write, from the working folder. */
  readonly out: string;
  /** Replace a file that is not an earlier export. */
  readonly force?: boolean;
  /** Leave out history from before this time. */
  readonly historySince?: number;
  /** The archived tasks to include, instead of all of them. Trashed ones are never included. */
  readonly archived?: (board: Board) => readonly Task[];
}

async function snapshotOf(
  session: Session,
  board: Board,
  { archived, historySince = -Infinity }: ExportOptions,
): Promise<Snapshot> {
  const shelved = archived?.(board) ?? board.shelved().filter(({ shelf }) => shelf !== 'trashed');
  const { location } = board;
  const findings = new Map<string | undefined, Finding[]>();
  for (const finding of board.findings()) {
    if (!findings.has(finding.task)) findings.set(finding.task, []);
    findings.get(finding.task)?.push(finding);
  }
  const view = await boardView(session.format(location.format), board, session.actor(location));
  const changed = [...taskViews(board)];
  return {
    at: session.host.now(),
    delta: {
      board: { ...view, me: '', actions: [], sections: [], shelvedLanes: [] },
      changed,
      removed: [],
      order: changed.map(({ key }) => key),
      isLastPart: true,
    },
    shelved: shelved.map((task) => taskView(board, task)),
    cards: board.tasks.map((task) => {
      const card = cardDetails(board, task, findings.get(task.id) ?? []);
      return { ...card, history: card.history.filter(({ at }) => at >= historySince) };
    }),
  };
}

/** Safe inside a script element, and silent on where the project is kept. */
function embeddedJson(snapshot: Snapshot, root: string): string {
  const portable = (key: string, value: unknown): unknown => {
    if (typeof value !== 'string') return value;
    if (value === root) return '.';
    return ['file', 'path', 'message', 'detail', 'writeError'].includes(key)
      ? value.replaceAll(root + sep, '')
      : value;
  };
  return JSON.stringify(snapshot, portable).replaceAll('<', '\\u003c');
}

function builtFile({ files, installation }: Host, name: string): string {
  const text = files.read(join(installation, name))?.text;
  if (text === undefined) throw new BoardError('INTERNAL', `${name} is missing from ${installation}.`);
  return text;
}

/** Writes the board, with its graph, flow and cards, as one read-only page that needs nothing else. */
export async function exportBoard(
  session: Session,
  options: ExportOptions,
): Promise<Outcome & Receipt & { readonly path: string; readonly count: number }> {
  const { host } = session;
  const { out, force } = options;
  const location = session.location();
  const board = session.read(location);
  const path = resolve(host.cwd, out);
  const nonce = Array.from({ length: 4 }, () => Math.floor(host.random() * 2 ** 32).toString(36)).join('');
  const data = embeddedJson(await snapshotOf(session, board, options), location.root);
  const text = pageHtml({
    title: board.name,
    nonce,
    standalone: true,
    styles: `<style nonce="${nonce}">${builtFile(host, 'webview.css')}</style>`,
    scripts: `<script id="snapshot" type="application/json">${data}</script>
<script nonce="${nonce}">${builtFile(host, 'webview.js').replaceAll('<!--', '\\x3c!--')}</script>`,
  });
  const plan = (): { changes: Change[] } => {
    const kind = host.files.stat(path)?.kind;
    if (kind === undefined) return { changes: [{ kind: 'create', file: path, text }] };
    if (kind !== 'file') throw conflict(`${path} is not a file.`, { file: path });
    const old = host.files.read(path)?.text ?? '';
    if (!force && old !== '' && !isOurPage(old))
      throw conflict(`${path} exists and is not an earlier export. Use --force to replace it.`, {
        file: path,
      });
    return { changes: [{ kind: 'edit', file: path, edits: [{ start: 0, end: old.length, text }] }] };
  };
  await session.commit({ location, alsoWithin: [dirname(path)], plan });
  const count = board.tasks.length;
  const message = `Exported ${plural(count, 'task')} to ${relative(host.cwd, path)}`;
  return { path, count, message, ...receipt(session, location) };
}
