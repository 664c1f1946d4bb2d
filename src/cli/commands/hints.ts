import type { Board } from '../../core/model/board';
import { usage, type BoardError } from '../../core/model/errors';
import { isFinished, STATES } from '../../core/model/task';
import { FILTER_KEYS, foldText } from '../../core/query/filter';
import { nearest, plural } from '../../core/text/words';
import type { Session } from '../../operations/session';

// What the command line says when there is nothing to show. It loads only then.

const WORDS_FOR_STATE = {
  ready: 'taken in other worktrees',
  active: 'in progress',
  backlog: 'in the backlog',
};

/** A word such as `stat:ready` is looked for as text, and a wrong value matches nothing. */
function misspelling({ statuses }: Board, query: string): string | undefined {
  const choices = new Map([
    ['state', [...STATES]],
    ['status', statuses.map(({ name }) => name)],
  ]);
  for (const [, key = '', typed = ''] of query.matchAll(/(?:^|\s)-?([a-z]+):("[^"]*"|\S+)/g)) {
    const [meant] = FILTER_KEYS.includes(key) ? [] : nearest(key, FILTER_KEYS);
    if (meant) return `"${key}:" is not a key. Did you mean ${meant}:${typed}?`;
    const known = choices.get(key);
    const isKnown = (value: string): boolean =>
      ['none', ...(known ?? [])].some((word) => foldText(word) === foldText(value));
    const wrong =
      known &&
      typed
        .replaceAll('"', '')
        .split(',')
        .find((value) => !isKnown(value));
    if (wrong) return `"${wrong}" is not a ${key}. Choose from: ${known.join(', ')}.`;
  }
  return undefined;
}

function openWork({ tasks }: Board): string {
  const counts = new Map<string, number>();
  for (const task of tasks.filter((candidate) => !isFinished(candidate))) {
    const name = task.state ?? `in ${task.status}`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const words = new Map(Object.entries(WORDS_FOR_STATE));
  return [...counts].map(([name, count]) => `${count} ${words.get(name) ?? name}`).join(', ');
}

/** Why a list is empty, and what to try. `isNarrowed` says that a phase or a scope left some tasks out. */
export function whyEmpty(session: Session, query: string, isNarrowed: boolean): string[] {
  const board = session.read(session.location());
  if (board.tasks.length === 0) return ['Add one with: plainboard add <title>'];
  if (query !== '' || isNarrowed) return [misspelling(board, query) ?? []].flat();
  const open = openWork(board);
  return [
    open
      ? `Unfinished: ${open}.`
      : `${plural(board.tasks.length, 'finished task')}; "list --all" shows them.`,
  ];
}

export function noFormatChosen({ formats }: Session): BoardError {
  const width = Math.max(...formats.map(({ name }) => name.length));
  return usage(
    [
      'Choose a format: plainboard init <format>',
      ...formats.map(({ name, summary }) => `  ${name.padEnd(width)}  ${summary}`),
      'To start from a TODO.md, a Backlog.md project or GitHub issues: plainboard convert --to <format> .',
    ].join('\n'),
  );
}
