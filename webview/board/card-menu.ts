import { isFinished } from '../../src/core/model/task';
import type { TaskView } from '../../src/protocol';
import { openCard } from '../card/open';
import { request, snapshot } from '../host';
import { cautionAbout, board, can, hostState, isMine, readOnly, removal } from '../state/board';
import { ask, claimOrRelease, clipCards, copyIds, moveCards, paste, removeCards } from '../state/gestures';
import { columns } from '../state/grid';
import { showFailure } from '../state/notices';
import { targetsOf, type Cursor } from '../state/selection';
import { graphFocus, soleKey, tab } from '../state/view';
import { stateIcon } from '../ui/icon';
import { MOD } from '../ui/keys';
import { showMenu, type MenuGroups, type MenuItem, type Point } from '../ui/menu';
import { trackerItems } from './card-tracker';
import { askAboutMoves, refusals } from './carry';

export function showMoveMenu(cards: readonly TaskView[], row: string, at: Point | Element): void {
  askAboutMoves(cards);
  showMenu('Move to', at, () => [
    columns.value.map(({ name: status, state }): MenuItem => {
      const checked = cards.every((task) => task.status === status);
      return {
        label: status,
        icon: stateIcon(state),
        iconClass: `state-${state ?? 'other'}`,
        checked,
        refusal: refusals.value.get(status),
        caution: cautionAbout(cards, status),
        run: () => checked || void moveCards(cards, row, { status, row, before: null }),
      };
    }),
  ]);
}

export function showInGraph(key: string): void {
  graphFocus.value = key;
  tab.value = 'graph';
}

/** The verbs peculiar to the board's format that apply to a task, or to the board itself. */
export async function actionItems(key?: string): Promise<MenuItem[]> {
  const actions = readOnly.value ? [] : await request('actions', { key }).catch(showFailure);
  return (actions ?? []).map(({ title, verb, writes, erases, remote, undoes }) => ({
    label: title,
    hint:
      writes && (erases ?? remote ?? (board.value.capabilities.appendOnly && !undoes))
        ? 'No undo'
        : undefined,
    run: () => ask('act', { verb, key }),
  }));
}

export async function showCardMenu(
  here: Cursor,
  at: Point | Element,
  cards = targetsOf(here.key),
): Promise<void> {
  const [first, second] = cards;
  if (!first) return;
  const { key } = first;
  const [isOne, onBoard, writes] = [!second, soleKey.value === undefined, !readOnly.value];
  const areMine = cards.every(isMine);
  const isFree = cards.every((task) => !task.claim && !isFinished(task));
  const actions = isOne ? await actionItems(key) : [];
  const holder = areMine || first.claim?.isElsewhere ? undefined : first.claim?.by;
  const groups: MenuGroups = [
    [
      isOne && onBoard && { label: 'Open', hint: 'Enter', run: () => openCard(key, 'panel') },
      isOne && onBoard && !snapshot && { label: 'Open in a Tab', run: () => ask('openCard', { key }) },
      isOne && !snapshot && { label: 'Open as Text', hint: 'O', run: () => ask('openText', { key }) },
      isOne && onBoard && { label: 'Show in Graph', hint: 'G', run: () => showInGraph(key) },
      { label: isOne ? 'Copy Id' : 'Copy Ids', hint: 'I', run: () => copyIds(cards) },
    ],
    [
      writes && { label: 'Move to…', hint: 'M', run: (place) => showMoveMenu(cards, here.row, place) },
      writes &&
        (areMine || isFree) && {
          label: areMine ? 'Release' : 'Claim',
          hint: 'C',
          run: () => claimOrRelease(cards),
        },
      isOne &&
        writes &&
        holder !== undefined && {
          label: `Release from ${holder}…`,
          hint: 'No undo',
          run: () => ask('command', { name: 'release', key }),
        },
    ],
    can('receive') && onBoard
      ? [
          { label: 'Cut', hint: `${MOD}X`, run: () => clipCards(cards, true) },
          { label: 'Copy', hint: `${MOD}C`, run: () => clipCards(cards, false) },
          hostState.value.clipboard?.of === 'card' && {
            label: 'Paste',
            hint: `${MOD}V`,
            run: () => paste(here.status, here.key),
          },
        ]
      : [],
    isOne ? Object.values(trackerItems(first)).filter(Boolean) : [],
    actions,
    [
      can('remove') && {
        label: removal.value.title,
        hint: 'Delete',
        run: () => void removeCards(cards),
      },
    ],
  ];
  showMenu('Card', at, () => groups);
}
