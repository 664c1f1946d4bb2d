import { setTimeout as sleep } from 'node:timers/promises';
import type { CodeLens, InlayHint, InlayHintParams, Position } from 'vscode-languageserver';
import { unblockedBy } from '../../src/core/graph/readiness';
import type { Task } from '../../src/core/model/task';
import { lineEnd } from '../../src/core/text/lines';
import { shorten } from '../../src/core/text/words';
import { CLIENT_COMMANDS } from '../../src/protocol';
import type { Context } from '../context';
import type { Request } from '../handlers';
import { spanOf, touches } from '../workspace/lines';
import type { BoardFile } from './board-file';
import { nameOf, standingOf } from './labels';
import { commandOf, SERVER_COMMANDS, taskOffers } from './offers';
import { atHome, locationOf } from './places';

/** VS Code cuts off the hints of a line at this many characters between them. */
const ROOM_ON_A_LINE = 43;
const ROOM_FOR_TITLES = 26;
const SHORTEST_USEFUL_TITLE = 6;
const LONGEST_RELOAD_MS = 2000;
const RELOAD_POLL_MS = 20;

function labelWithin(room: number, task: Task): string {
  const lead = `${standingOf(task)} · `;
  const left = Math.floor(room) - lead.length;
  return left < SHORTEST_USEFUL_TITLE ? standingOf(task) : lead + shorten(task.title, left);
}

/** What a task depends on by references that are kept in other files than its own. */
function neededElsewhere({ board, path }: BoardFile, task: Task): Task[] {
  if (task.file !== path || task.dependencies.length === 0) return [];
  return board
    .syntax(task)
    .flatMap(({ file, references }) => (file === path ? [] : references))
    .flatMap(({ ref, role }) => (role === 'dependency' && board.resolve(ref)) || []);
}

function needsHint(position: Position, needed: readonly Task[]): InlayHint {
  const room = Math.max(SHORTEST_USEFUL_TITLE, Math.floor(ROOM_FOR_TITLES / needed.length));
  return {
    position,
    label: `needs ${needed.map((task) => `${shorten(task.title, room)} (${standingOf(task)})`).join(', ')}`,
    tooltip: needed.map((task) => `${standingOf(task)} · ${shorten(task.title, 200)}`).join('\n'),
    paddingLeft: true,
  };
}

export async function inlayHints(request: Request, { range }: InlayHintParams): Promise<InlayHint[]> {
  const { file, workspace, each } = request;
  if (!workspace.settings.isOn('inlayHints')) return [];
  const { board, lines, snapshot } = file;
  const visible = spanOf(lines, range);
  const hints: InlayHint[] = [];
  await each(file.parts(visible), ({ task: own, syntax }) => {
    const apart = own && syntax.title && touches(syntax.title, visible) ? neededElsewhere(file, own) : [];
    if (syntax.title && apart.length > 0)
      hints.push(needsHint(lines.position(lineEnd(lines.text, syntax.title.end)), apart));
    const hinted = syntax.references.flatMap(({ ref, span }) => {
      const target = touches(span, visible) ? board.resolve(ref) : undefined;
      const afterQuote = span.end + Number(/["']/.test(lines.text[span.end] ?? ''));
      return target
        ? { task: atHome(workspace, snapshot, target).task, position: lines.position(afterQuote) }
        : [];
    });
    const onLine = new Map<number, number>();
    for (const { position } of hinted) onLine.set(position.line, (onLine.get(position.line) ?? 0) + 1);
    for (const { task, position } of hinted) {
      const label = labelWithin(ROOM_ON_A_LINE / (onLine.get(position.line) ?? 1), task);
      hints.push({ position, label, tooltip: shorten(task.title, 200), paddingLeft: true });
    }
  });
  for (const { span, text } of snapshot.latest.annotations?.(file.path) ?? [])
    if (touches(span, visible))
      hints.push({ position: lines.position(span.end), label: text, paddingLeft: true });
  return hints;
}

interface Unblocks {
  readonly board: string;
  readonly key: string;
}

/**
 * A lens sticks to the text that it is put on. One placed by the saved file, on a buffer that has yet to be loaded
 * again, would stand above another task. Some editors load nothing unasked, so the wait has an end.
 */
export async function bufferCaughtUp({ workspace }: Context, uri: string): Promise<void> {
  const path = workspace.pathOf(uri) ?? '';
  const deadline = performance.now() + LONGEST_RELOAD_MS;
  while (workspace.buffers.isBehind(path) && performance.now() < deadline) await sleep(RELOAD_POLL_MS);
}

export async function codeLenses(request: Request): Promise<CodeLens[]> {
  const { file, workspace, each } = request;
  if (!workspace.settings.isOn('codeLens')) return [];
  const { board, snapshot, lines } = file;
  const { path } = board.location;
  const offers = taskOffers(file);
  const lenses: CodeLens[] = [];
  await each(file.tasks, (task) => {
    const start = lines.position(task.span.start);
    const range = { start, end: start };
    for (const offer of offers.everyday(task))
      lenses.push({ range, command: commandOf(request, path, offer) });
    const data: Unblocks = { board: path, key: snapshot.keyOf(task) };
    if (unblockedBy(board, task).length > 0) lenses.push({ range, data });
  });
  for (const { span, offer } of workspace.trusted ? (snapshot.latest.annotations?.(file.path) ?? []) : [])
    if (offer) lenses.push({ range: file.range(span), command: commandOf(request, path, offer) });
  return lenses;
}

/** "Unblocks 3" needs the place of each of the three, so it is worked out only when it comes into view. */
export function resolveCodeLens({ workspace, hasViews }: Context, lens: CodeLens): CodeLens {
  if (lens.command) return lens;
  const { board, key } = lens.data as Unblocks;
  const snapshot = workspace.snapshotAt(board);
  const task = snapshot?.task(key);
  if (!snapshot || !task) return { ...lens, command: { title: '', command: '' } };
  const unblocked = unblockedBy(snapshot.board, task).map((other) => ({
    title: nameOf(snapshot.board, other),
    location: locationOf(workspace, { snapshot, task: other }),
  }));
  const title = `Unblocks ${unblocked.length}`;
  if (!hasViews)
    return { ...lens, command: { title, command: SERVER_COMMANDS.reveal, arguments: [unblocked] } };
  const { uri, range } = locationOf(workspace, { snapshot, task });
  const locations = unblocked.map(({ location }) => location);
  return {
    ...lens,
    command: { title, command: CLIENT_COMMANDS.peek, arguments: [uri, range.start, locations] },
  };
}
