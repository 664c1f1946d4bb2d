import type { Host } from '../../core/model/host';
import { STATES, type State } from '../../core/model/task';
import { foldText } from '../../core/query/filter';
import { isRecord } from '../../core/text/yaml/mapping';

const USUAL_TITLES: Partial<Record<State, string>> = {
  backlog: 'backlog, icebox, ideas, someday, later',
  ready: 'to do, ready, next, up next, open, approved',
  active: 'doing, in progress, active, wip, started, review, in review',
  waiting: 'waiting, blocked, on hold',
  done: 'done, complete, completed, finished, shipped, closed',
  dropped: "dropped, cancelled, canceled, rejected, won't do, won't fix",
};

/** Case, spaces, punctuation and emoji do not count, unless they are all that a title has. */
function fold(title: string): string {
  const bare = foldText(title).replace(/[ -/:-@[-`{-~]/g, '');
  // Compiling the Unicode classes takes longer than reading a small board.
  return (/^[a-z\d]*$/.test(bare) ? bare : bare.replace(/[^\p{L}\p{N}]/gu, '')) || title.trim();
}

/** An object in an editor's settings. In the environment, that as JSON or `Asked=waiting,Settled=done`. */
function overrides(setting: unknown): [string, unknown][] {
  if (isRecord(setting)) return Object.entries(setting);
  if (typeof setting !== 'string') return [];
  const pair = setting.trimStart().startsWith('{') ? /"([^"]*)"\s*:\s*"?(\w*)/g : /([^,=]+)=\s*(\w*)/g;
  return [...setting.matchAll(pair)].map(([, title = '', state]) => [title, state]);
}

/** What a lane's title says about its cards; null when it says nothing. */
export function laneStates(host: Host): (title: string) => State | null {
  const states = new Map<string, State | undefined>();
  for (const state of STATES)
    for (const title of USUAL_TITLES[state]?.split(', ') ?? []) states.set(fold(title), state);
  for (const [title, state] of overrides(host.setting('kanban.laneStates')))
    states.set(
      fold(title),
      STATES.find((known) => known === state),
    );
  return (title) => states.get(fold(title)) ?? null;
}
