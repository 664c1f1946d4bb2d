import { Fragment, type ComponentChildren, type JSX } from 'preact';
import { useLayoutEffect, useReducer, useRef } from 'preact/hooks';

const OVERSCAN_PX = 200;

interface WindowedProps<Item> {
  readonly items: readonly Item[];
  readonly keyOf: (item: Item) => string;
  /** Measured heights by key, gaps included. This component fills it in. */
  readonly heights: Map<string, number>;
  readonly estimate: (item: Item) => number;
  /** Draw every item, as there are few. */
  readonly whole: boolean;
  /** An item to draw wherever it is, so that it can scroll itself into view. */
  readonly wanted?: string;
  /** One element for each item, spaced by its bottom margin. */
  readonly children: (item: Item, index: number, drawn: readonly Item[]) => ComponentChildren;
}

interface Range {
  readonly start: number;
  readonly end: number;
  /** The key in the middle, and how far it is from the start. The range follows it when items come and go. */
  readonly anchor?: readonly [key: string, offset: number];
}

/** The first index whose offset is beyond `y`. */
function indexBeyond(offsets: Float64Array, y: number): number {
  let [low, high] = [0, offsets.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((offsets[middle] ?? 0) > y) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * Draws only the items in view, between two spacers. It looks at where it is on the screen, so it works in any
 * scroller and within another of its kind. The browser's scroll anchoring keeps what is in view still.
 */
export function Windowed<Item>(props: WindowedProps<Item>): JSX.Element {
  const { items, keyOf, heights, estimate, whole, wanted, children } = props;
  const top = useRef<HTMLDivElement>(null);
  const kept = useRef<Range>({ start: 0, end: 0 });
  const [, redraw] = useReducer((count: number) => count + 1, 0);

  const indexOf = (key: string | undefined): number =>
    key === undefined ? -1 : items.findIndex((item) => keyOf(item) === key);
  const rangeToDraw = (): Range => {
    if (whole) return { start: 0, end: items.length };
    const { start, end, anchor } = kept.current;
    const anchored = indexOf(anchor?.[0]);
    const first = Math.max(
      0,
      anchor && anchored >= 0 ? anchored - anchor[1] : Math.min(start, items.length - 1),
    );
    const last = Math.min(items.length, first + end - start);
    const index = indexOf(wanted);
    if (index < 0 || (index >= first && index < last)) return { start: first, end: last };
    return { start: index, end: index + 1 };
  };
  const offsetsNow = (): Float64Array => {
    const offsets = new Float64Array(items.length + 1);
    items.forEach((item, index) => {
      offsets[index + 1] = (offsets[index] ?? 0) + (heights.get(keyOf(item)) ?? estimate(item));
    });
    return offsets;
  };

  const { start, end } = rangeToDraw();
  const drawn = items.slice(start, end);
  const offsets = offsetsNow();
  const height = (from: number, to: number): number => (offsets[to] ?? 0) - (offsets[from] ?? 0);

  useLayoutEffect(() => {
    if (whole) return;
    const fit = (): void => {
      const box = top.current?.getBoundingClientRect();
      let element = top.current?.nextElementSibling;
      if (!box || box.width === 0) return;
      for (const item of drawn) {
        const next = element?.nextElementSibling;
        if (element && next)
          heights.set(keyOf(item), next.getBoundingClientRect().top - element.getBoundingClientRect().top);
        element = next;
      }
      // Measured from the first item drawn, as the spacer above it may rest on older heights.
      const measured = offsetsNow();
      const origin = box.bottom - (measured[start] ?? 0);
      const isInView = box.right > -OVERSCAN_PX && box.left < innerWidth + OVERSCAN_PX;
      const last = Math.min(items.length, indexBeyond(measured, innerHeight + OVERSCAN_PX - origin));
      const first = isInView ? Math.max(0, indexBeyond(measured, -OVERSCAN_PX - origin) - 1) : last;
      const middle = items[(first + last) >> 1];
      const anchor = middle && ([keyOf(middle), (last - first) >> 1] as const);
      kept.current = { start: first, end: Math.max(first, last), anchor };
      const next = rangeToDraw();
      if (next.end - next.start !== drawn.length || (drawn.length > 0 && next.start !== start)) redraw(0);
    };
    fit();
    const onScroll = ({ target }: Event): void => {
      if ((target as Node).contains(top.current)) fit();
    };
    document.addEventListener('scroll', onScroll, true);
    addEventListener('resize', fit);
    return () => {
      document.removeEventListener('scroll', onScroll, true);
      removeEventListener('resize', fit);
    };
  });

  return (
    <>
      <div ref={top} class="spacer" style={{ height: `${height(0, start)}px` }} aria-hidden="true" />
      {drawn.map((item, index) => (
        <Fragment key={keyOf(item)}>{children(item, start + index, drawn)}</Fragment>
      ))}
      <div class="spacer" style={{ height: `${height(end, items.length)}px` }} aria-hidden="true" />
    </>
  );
}
