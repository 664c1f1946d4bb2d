const THRESHOLD_PX = 4;
const EDGE_PX = 48;
const SCROLL_PX_PER_MS = 0.9;

export interface DragHandlers {
  start?(): void;
  /** Also called on every frame, as the page may scroll or change under a pointer that is still. */
  move(x: number, y: number): void;
  end(dropped: boolean): void;
}

/** How far to scroll, from -1 to 1, for a pointer near either end of a range. */
function urgency(at: number, from: number, to: number): number {
  const depth = Math.max(0, at - (to - EDGE_PX)) - Math.max(0, from + EDGE_PX - at);
  return Math.max(-1, Math.min(1, depth / EDGE_PX));
}

function scrollNearEdges(x: number, y: number, elapsedMs: number): void {
  const reach = elapsedMs * SCROLL_PX_PER_MS;
  for (const scroller of document.querySelectorAll('.board, .plain .cards')) {
    const { left, right, top, bottom } = scroller.getBoundingClientRect();
    if (x < left || x > right) continue;
    scroller.scrollBy(urgency(x, left, right) * reach, urgency(y, top, bottom) * reach);
  }
}

/**
 * Follows a press, once it has moved far enough to be no click. It listens on the window, so the drag goes on
 * when the pressed element is redrawn or scrolled away. Escape cancels it.
 */
export function trackDrag(press: PointerEvent, handlers: DragHandlers, scrolls = true): void {
  if (press.button !== 0) return;
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let [x, y] = [press.clientX, press.clientY];
  let state: 'pressed' | 'dragging' | 'over' = 'pressed';

  const frame = (previous: number): void =>
    void requestAnimationFrame((time) => {
      if (state !== 'dragging') return;
      if (scrolls) scrollNearEdges(x, y, Math.max(0, Math.min(50, time - previous)));
      handlers.move(x, y);
      frame(time);
    });
  const finish = (dropped: boolean): void => {
    if (state !== 'dragging') return;
    state = 'over';
    handlers.end(dropped);
  };
  const release = (dropped: boolean): void => {
    finish(dropped);
    // The click that follows the release must still find the listener that swallows it.
    if (state === 'pressed') listening.abort();
    else setTimeout(() => listening.abort());
  };
  const follow = (event: PointerEvent): void => {
    [x, y] = [event.clientX, event.clientY];
    if (state === 'pressed' && Math.hypot(x - press.clientX, y - press.clientY) >= THRESHOLD_PX) {
      state = 'dragging';
      handlers.start?.();
      frame(performance.now());
    }
    if (state === 'dragging') handlers.move(x, y);
  };
  const cancelOnEscape = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' || state !== 'dragging') return;
    event.stopPropagation();
    finish(false);
  };
  // A move with no button down means that the release happened where this page could not see it.
  addEventListener('pointermove', (event) => (event.buttons === 0 ? release(false) : follow(event)), options);
  addEventListener('pointerup', () => release(true), options);
  addEventListener('pointercancel', () => release(false), options);
  addEventListener('keydown', cancelOnEscape, options);
  addEventListener('click', (event) => event.stopPropagation(), options);
}
