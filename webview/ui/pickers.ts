import { compileFilter, foldText } from '../../src/core/query/filter';
import { isFinished } from '../../src/core/model/task';
import type { TaskView } from '../../src/protocol';
import { shownId, tasks, titleOf } from '../state/board';
import { codiconFor, COLOR_CHOICES, cssColor, SYMBOL_NAMES } from './appearance';
import { stateIcon } from './icon';
import { showMenu, type MenuItem, type Point } from './menu';

const MOST_OFFERED = 50;

export const capitalised = (word: string): string =>
  word.charAt(0).toUpperCase() + word.slice(1).replace(/[-_]/g, ' ');

interface TaskPicker {
  readonly title: string;
  readonly allows: (task: TaskView) => boolean;
  readonly refusal?: (task: TaskView) => string | undefined;
  /** Also offer what was typed, as a reference to a task elsewhere. */
  readonly acceptsTyped?: boolean;
  readonly pick: (id: string) => void;
}

export function pickTask(
  at: Point | Element,
  { title, allows, refusal, acceptsTyped, pick }: TaskPicker,
): void {
  const item = (task: TaskView): MenuItem => ({
    label: titleOf(task),
    hint: shownId(task.id),
    icon: stateIcon(task.state),
    iconClass: `state-${task.state ?? 'other'}`,
    refusal: refusal?.(task),
    run: () => pick(task.id),
  });
  showMenu(
    title,
    at,
    (typed) => {
      const found = tasks.value.filter(allows).filter(compileFilter<TaskView>(typed));
      const best = found.sort((a, b) => Number(isFinished(a)) - Number(isFinished(b))).slice(0, MOST_OFFERED);
      const offersTyped = acceptsTyped === true && found.length === 0 && typed.trim() !== '';
      return [best.map(item), [offersTyped && { label: `Use "${typed}"`, run: () => pick(typed.trim()) }]];
    },
    'Search by title or id',
  );
}

/** Offers known words, and whatever is typed. */
export function pickWord(
  at: Element,
  title: string,
  known: readonly string[],
  pick: (word: string) => void,
): void {
  showMenu(
    title,
    at,
    (text) => {
      const typed = text.trim();
      const found = known.filter((word) => foldText(word).includes(foldText(typed))).slice(0, MOST_OFFERED);
      const isNew = typed !== '' && !known.includes(typed);
      return [
        found.map((word) => ({ label: word, run: () => pick(word) })),
        [isNew && { label: `Use "${typed}"`, icon: 'add', run: () => pick(typed) }],
      ];
    },
    'Choose or type',
  );
}

export function pickAppearance(
  at: Point | Element,
  kind: 'color' | 'icon',
  current: string | undefined,
  pick: (value: string) => void,
): void {
  const item = ({ label, value }: { label: string; value: string }): MenuItem => ({
    label: capitalised(label),
    icon: kind === 'color' && value ? 'circle-large-filled' : codiconFor(value),
    color: kind === 'color' ? cssColor(value) : undefined,
    checked: value === (current ?? ''),
    run: () => pick(value),
  });
  const values =
    kind === 'color'
      ? COLOR_CHOICES
      : SYMBOL_NAMES.map((value) => ({ label: codiconFor(value) ?? value, value }));
  showMenu(kind === 'color' ? 'Colour' : 'Icon', at, () => [
    [item({ label: 'none', value: '' })],
    values.map(item),
  ]);
}
