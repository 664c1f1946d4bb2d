import { onBoardKey } from './board/keys';
import { closeCard } from './card/open';
import { showHelp } from './help';
import { hostState, loaded, readOnly } from './state/board';
import { ask, travel } from './state/gestures';
import { openKey, soleKey, tab } from './state/view';
import { focusFellFrom } from './ui/focus';
import { chordOf } from './ui/keys';

const HISTORY_KEYS = new Map<string, 'undo' | 'redo'>([
  ['mod+z', 'undo'],
  ['mod+shift+z', 'redo'],
  ['mod+y', 'redo'],
]);

function handle(event: KeyboardEvent, chord: string, isTyping: boolean): boolean {
  const element = event.target as Element;
  const filter = document.querySelector<HTMLInputElement>('#filter');
  if (filter && (chord === 'mod+f' || (chord === '/' && !isTyping))) {
    filter.focus();
    filter.select();
    return true;
  }
  if (isTyping) return false;
  const direction = HISTORY_KEYS.get(chord);
  const isOnCards =
    (element === document.body && !focusFellFrom('.editor')) ||
    element.matches('.card, .cell > .add-card, .cards, .board');
  if (direction && !readOnly.value) travel(direction);
  else if (chord === 'escape' && (hostState.value.progress?.total ?? 0) > 1) ask('stop', {});
  else if (chord === '?' && soleKey.value === undefined) showHelp();
  else if (isOnCards && soleKey.value === undefined && tab.value === 'board' && onBoardKey(event))
    return true;
  else if (chord === 'escape' && openKey.value !== undefined) closeCard();
  else return false;
  return true;
}

/** A key that reaches the window is passed on to the editor, so those that the page uses stop here. */
export function onKeyDown(event: KeyboardEvent): void {
  const element = event.target as Element;
  if (!loaded.value || event.isComposing || element.closest('dialog')) return;
  const chord = chordOf(event);
  const isTyping = element.matches('textarea, input:not([type=checkbox], [type=radio])');
  // The editor would swallow undo in a text box, as this tab has no edits of its own.
  if (isTyping && HISTORY_KEYS.has(chord)) event.stopPropagation();
  if (!handle(event, chord, isTyping)) return;
  event.preventDefault();
  event.stopPropagation();
}
