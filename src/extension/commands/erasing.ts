import { dirname } from 'node:path';
import type { Offer } from '../../core/model/extras';
import type { Receipt } from '../../operations/results';
import type { Outcome } from '../../operations/verb';
import type { Client } from '../client';
import { confirm } from '../messages';
import type { MirroredBoard } from '../mirror';
import { shortPath } from '../paths';
import { mention } from '../wording';

const MOST_LISTED = 8;

/** Shows a dry run, and asks whether to go on. A file or folder that is a task goes by the task's name. */
export async function mayErase(
  client: Client,
  board: MirroredBoard,
  { verb, input, title }: Offer,
): Promise<boolean> {
  const preview: (Outcome & Partial<Receipt>) | undefined = await client.run(verb, input, {
    board: board.path,
    dryRun: true,
  });
  if (!preview) return false;
  const tasks = [...board.tasks, ...(await client.request('plainboard/shelved', { board: board.path }))];
  const byPath = new Map(
    tasks.flatMap((task) => [task.file, dirname(task.file)].map((path) => [path, task] as const)),
  );
  const steps = (preview.changes ?? []).flatMap(({ kind, file }) => {
    if (kind !== 'delete') return kind === 'edit' ? `Changes ${shortPath(file)}` : [];
    const task = byPath.get(file);
    return `Erases ${task ? mention(board, task) : shortPath(file)}`;
  });
  const listed = [...new Set(steps)].sort(
    (a, b) => Number(b.startsWith('Erases')) - Number(a.startsWith('Erases')),
  );
  const more = listed.length > MOST_LISTED ? [`and ${listed.length - MOST_LISTED} more`] : [];
  const detail = [
    preview.message,
    ...(preview.notes ?? []),
    [...listed.slice(0, MOST_LISTED), ...more].join('\n'),
  ];
  return confirm(`${title}?`, detail.filter(Boolean).join('\n\n'), title);
}
