import { signal } from '@preact/signals';
import { request, snapshot } from '../host';
import { byKey } from '../state/board';
import { ask } from '../state/gestures';
import { revealCard } from '../state/selection';
import { openKey, soleKey, tab } from '../state/view';

/** The part of the card editor that should take the focus when it is next drawn. */
export const wantedFocus = signal<'panel' | 'title' | undefined>(undefined);

/** In the side panel or, from the editor of a single card, in a tab of its own. */
export function openCard(key: string, focus?: 'panel' | 'title'): void {
  if (soleKey.value !== undefined) return ask('openCard', { key });
  const id = byKey.value.get(key)?.id;
  if (id !== undefined && key !== openKey.value && !snapshot)
    void request('visit', { id }).catch(() => undefined);
  openKey.value = key;
  wantedFocus.value = focus;
}

export function closeCard(): void {
  const key = openKey.value;
  openKey.value = undefined;
  if (key !== undefined && tab.value === 'board' && byKey.value.has(key)) revealCard(key);
}
