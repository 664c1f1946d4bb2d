import { computed, signal } from '@preact/signals';
import type { MirroredBoard } from '../../src/extension/mirror';
import type { BoardView, TaskView } from '../../src/protocol';
import { DependencyGraph } from '../../src/views/graph';
import type { HostState } from '../../src/views/messages';
import { shortener } from '../../src/views/short-ids';
import { forPage } from '../../src/views/wording';
import { snapshot } from '../host';
import { moment } from '../ui/dates';

const CLOCK_TICK_MS = 15_000;

/** The board as the host last described it. A new object for each delta. */
export const loaded = signal<Pick<MirroredBoard, 'view' | 'tasks'> | undefined>(undefined);
/** This page has shown the board, so a file that breaks now gets a banner over the last good state. */
export const hasShownBoard = signal(false);
/** Grows with each delta that may have changed the archive or the trash, which are fetched apart. */
export const shelfVersion = signal(0);
export const absence = signal<string | undefined>(undefined);
export const hostState = signal<HostState>({});

export const now = signal(snapshot?.at ?? Date.now());
if (!snapshot) setInterval(() => (now.value = Date.now()), CLOCK_TICK_MS);

/** For the parts of the page that are drawn only once there is a board. */
export const board = computed((): BoardView => {
  if (!loaded.value) throw new Error('The board has not arrived.');
  return loaded.value.view;
});

export const tasks = computed(() => loaded.value?.tasks ?? []);
export const byKey = computed(() => new Map(tasks.value.map((task) => [task.key, task])));
export const graph = computed(() => new DependencyGraph(tasks.value));

export const readOnly = computed(
  () => snapshot !== undefined || (board.value.writeError ?? board.value.loadError) !== undefined,
);
const hasOpaqueIds = computed(() => board.value.capabilities.opaqueIds);

/** Every key. It changes only when tasks come or go. */
export const keys = signal<readonly string[]>([]);
const shorten = computed(() => shortener(keys.value));

/** As it is shown, and as the command line takes it. */
export const shownId = (id: string): string => (hasOpaqueIds.value ? shorten.value(id) : id);

/** Whether the format has this optional write, and it may be used now. */
export const can = (write: keyof BoardView['can']): boolean => !readOnly.value && board.value.can[write];

/** What the format does with a task that is removed. */
export const removal = computed(
  () =>
    ({
      archive: { title: 'Archive', verb: 'Archive', past: 'Archived' },
      trash: { title: 'Move to Trash', verb: 'Trash', past: 'Trashed' },
      none: { title: 'Cancel Task', verb: 'Cancel', past: 'Cancelled' },
    })[board.value.capabilities.shelf ?? ('archive' as const)],
);

export const isMine = ({ claim }: TaskView): boolean => claim?.by === board.value.me && !claim.isElsewhere;

export const titleOf = ({ title }: Pick<TaskView, 'title'>): string => title || 'Untitled';

/** A task as people know it: by its id where that means something, and otherwise by its title. */
export function nameOf(id: string): string {
  const task = hasOpaqueIds.value ? byKey.value.get(id) : undefined;
  return task ? titleOf(task) : id;
}

/** `"Paint the shed"`, or `3 cards`. */
export function describe(cards: readonly Pick<TaskView, 'title'>[]): string {
  const [only] = cards;
  return only && cards.length === 1 ? `"${titleOf(only)}"` : `${cards.length} cards`;
}

/** A message from the host, in the words of this page. */
export const reworded = (message: string): string =>
  forPage(message, {
    titleFor: (word) => (loaded.value && nameOf(word) !== word ? nameOf(word) : undefined),
    time: moment,
  });

/** What a person should know before moving these cards there. */
export function cautionAbout(cards: readonly TaskView[], to: string): string | undefined {
  const [from] =
    board.value.oneWay?.find((move) => move[1] === to && cards.some(({ status }) => status === move[0])) ??
    [];
  return from && `Cannot be undone: this board's rules allow no way back to ${from}.`;
}
