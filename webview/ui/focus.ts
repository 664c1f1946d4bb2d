type Region = '.board' | '.editor';

let last: Region | undefined;

for (const type of ['focusin', 'pointerdown']) {
  document.addEventListener(type, ({ target }) => {
    const element = target as Element;
    if (!element.closest('.menu-backdrop'))
      last = (['.board', '.editor'] as const).find((region) => element.closest(region));
  });
}

/** Whether the focus was in this region, and fell to the page when a redraw took its element away. */
export const focusFellFrom = (region: Region): boolean =>
  last === region && document.activeElement === document.body && document.hasFocus();
