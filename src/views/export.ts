import { dirname, join, relative, resolve } from 'node:path';
import { isWithin } from '../core/files/paths';
import type { Change } from '../core/model/change';
import { BoardError, conflict, orRefusal } from '../core/model/errors';
import { MAX_FILE_BYTES } from '../core/model/limits';
import type { Host } from '../core/model/host';
import { plural } from '../core/text/words';
import { receipt, type Receipt } from '../operations/results';
import type { Session } from '../operations/session';
import type { Outcome } from '../operations/verb';
import { isOurPage, pageHtml } from './page';
import { snapshotOf, type SnapshotOptions } from './snapshot';

export interface ExportOptions extends SnapshotOptions {
  /** The file to write, from the working folder. */
  readonly out: string;
  /** Replace a file that is not an earlier export. */
  readonly force?: boolean;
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
  const { snapshot, notes } = await snapshotOf(session, board, options);
  const data = JSON.stringify(snapshot).replaceAll('<', '\\u003c');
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
    const create: Change = { kind: 'create', file: path, text };
    if (kind === undefined) return { changes: [create] };
    if (kind !== 'file') throw conflict(`${path} is not a file.`, { file: path });
    const old = orRefusal(() => host.files.read(path)?.text ?? '');
    if (!force && (old instanceof BoardError || (old !== '' && !isOurPage(old))))
      throw conflict(`${path} exists, and does not read as an earlier export. Use --force to replace it.`, {
        file: path,
      });
    // A page is never read back, so it may be larger than a file that is edited.
    if (old instanceof BoardError || text.length * 3 > MAX_FILE_BYTES)
      return { changes: [{ kind: 'delete', file: path }, create] };
    return { changes: [{ kind: 'edit', file: path, edits: [{ start: 0, end: old.length, text }] }] };
  };
  // A folder in the project may be a link that a clone brought.
  await session.commit({ location, alsoWithin: isWithin(path, location.root) ? [] : [dirname(path)], plan });
  const count = board.tasks.length;
  const message = `Exported ${plural(count, 'task')} to ${relative(host.cwd, path)}`;
  return { path, count, message, ...receipt(session, location, notes) };
}
