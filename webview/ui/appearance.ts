const chart = (name: string): string => `var(--${name})`;
const blend = (a: string, b: string): string => `color-mix(in oklab, ${chart(a)}, ${chart(b)})`;

/** Each of the theme's hues, under the names that boards store for it. The first is the one offered. */
const HUES: readonly (readonly [label: string, css: string, ...names: string[]])[] = [
  ['red', chart('red'), 'carnation', 'coral'],
  ['salmon', blend('red', 'orange'), 'rich-grapefruit', 'salmon'],
  ['orange', chart('orange'), 'smokey-tangerine', 'apricot'],
  ['yellow', chart('yellow'), 'straw'],
  ['lime', blend('yellow', 'green'), 'rich-lime', 'pear'],
  ['green', chart('green'), 'fern', 'clover', 'light-jade'],
  ['teal', blend('green', 'blue'), 'light-teal', 'seafoam', 'mint', 'aqua'],
  ['blue', chart('blue'), 'deep-sky-blue', 'cornflower'],
  ['indigo', blend('blue', 'purple'), 'rich-indigo', 'periwinkle'],
  ['purple', chart('purple'), 'pale-violet', 'lavender'],
  ['pink', blend('purple', 'red'), 'rich-magenta', 'orchid'],
  ['grey', chart('grey'), 'aluminum', 'soapstone', 'chalk', 'fog', 'gray'],
  ['slate', blend('grey', 'blue'), 'slate', 'shale', 'deep-cool-granite', 'obsidian'],
];

const PALETTE = new Map(
  HUES.flatMap(([label, css, ...names]) => [label, ...names].map((name) => [name, css])),
);

export const COLOR_CHOICES = HUES.map(([label, , value = label]) => ({ label, value }));

/** A board's text never reaches a style unless it is a colour that is known here, or plain hex. */
export const cssColor = (stored = ''): string | undefined =>
  /^#[\da-f]{6}(?:[\da-f]{2})?$/i.test(stored) ? stored : PALETTE.get(stored.toLowerCase());

const WORD_HUES = ['blue', 'orange', 'green', 'purple', 'yellow', 'teal', 'pink', 'slate', 'lime', 'indigo'];

function hueOf(word: string): number {
  let sum = 0;
  for (let index = 0; index < word.length; index++) sum = (sum * 31 + word.charCodeAt(index)) % 9973;
  return sum % WORD_HUES.length;
}

export const colorFor = (word: string): string | undefined => cssColor(WORD_HUES[hueOf(word)]);

/** Like `colorFor`, but no two words share a colour until every colour is taken. */
export function colorsFor(words: readonly string[]): ReadonlyMap<string, string | undefined> {
  const taken = new Set<number>();
  return new Map(
    words.map((word) => {
      if (taken.size === WORD_HUES.length) taken.clear();
      let hue = hueOf(word);
      while (taken.has(hue)) hue = (hue + 1) % WORD_HUES.length;
      taken.add(hue);
      return [word, cssColor(WORD_HUES[hue])];
    }),
  );
}

/** Boards store the names of SF Symbols. These are the nearest codicons. */
const SYMBOLS = new Map(
  Object.entries({
    archivebox: 'archive',
    bell: 'bell',
    bolt: 'zap',
    book: 'book',
    bookmark: 'bookmark',
    bubble: 'comment',
    calendar: 'calendar',
    chart: 'graph',
    checklist: 'checklist',
    checkmark: 'check',
    clock: 'clockface',
    doc: 'file',
    envelope: 'mail',
    exclamationmark: 'warning',
    eye: 'eye',
    flag: 'flag',
    flame: 'flame',
    flask: 'beaker',
    folder: 'folder',
    gearshape: 'gear',
    globe: 'globe',
    hammer: 'tools',
    heart: 'heart',
    house: 'home',
    ladybug: 'bug',
    lightbulb: 'lightbulb',
    link: 'link',
    lock: 'lock',
    magnifyingglass: 'search',
    map: 'map',
    paperplane: 'send',
    pause: 'debug-pause',
    pencil: 'edit',
    person: 'person',
    pin: 'pin',
    play: 'play',
    questionmark: 'question',
    shippingbox: 'package',
    sparkles: 'sparkle',
    star: 'star-full',
    tag: 'tag',
    target: 'target',
    tray: 'inbox',
    wrench: 'wrench',
    xmark: 'close',
  }),
);

export const SYMBOL_NAMES = [...SYMBOLS.keys()];

/** `checkmark.circle.fill` is drawn as `checkmark`. */
export function codiconFor(symbol: string | undefined): string | undefined {
  const known = symbol?.split('.').find((part) => SYMBOLS.has(part));
  return known && SYMBOLS.get(known);
}
