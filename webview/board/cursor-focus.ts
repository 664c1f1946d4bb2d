import { useLayoutEffect, useRef } from 'preact/hooks';
import { revealing } from '../state/selection';
import { focusFellFrom } from '../ui/focus';

/** Gives the focus to the element under the cursor: on request, or when a redraw has dropped it. */
export function useCursorFocus<Element extends HTMLElement>(hasCursor: boolean): { current: Element | null } {
  const element = useRef<Element>(null);
  const isWanted = hasCursor && revealing.value;
  useLayoutEffect(() => {
    if (!hasCursor) return;
    if (isWanted || focusFellFrom('.board')) element.current?.focus({ preventScroll: true });
    if (!isWanted) return;
    element.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    revealing.value = false;
  });
  return element;
}
