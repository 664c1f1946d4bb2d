export const MOD = /Mac/.test(navigator.userAgent) ? '⌘' : 'Ctrl+';

/** On a keyboard for another script, a letter key goes by its place, as it does in the editor's own shortcuts. */
export const keyOf = ({ key, code }: KeyboardEvent): string =>
  (/^[^\p{Script=Latin}\P{L}]$/u.test(key) ? (/^Key(.)$/.exec(code)?.[1] ?? key) : key).toLowerCase();

/** `mod+x`, `shift+f10` or `enter`. */
export function chordOf(event: KeyboardEvent): string {
  const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
  return [
    (ctrlKey || metaKey) && 'mod',
    altKey && 'alt',
    shiftKey && !/^[?/+]$/.test(key) && 'shift',
    keyOf(event),
  ]
    .filter(Boolean)
    .join('+');
}
