import type { JSX } from 'preact';
import { IconButton } from './ui/icon';
import { MOD } from './ui/keys';

const KEYS: readonly (readonly [action: string, ...keys: string[]])[] = [
  ['Go between cards', '←', '↑', '↓', '→'],
  ['Open the card', 'Enter'],
  ['Edit its title', 'F2'],
  ['Pick up, and drop', 'Space'],
  ['Move one step', 'Alt+Arrow'],
  ['Move to a column', 'M'],
  ['Claim or release', 'C'],
  ['Select', 'X', 'Shift+Arrow'],
  ['Select the column', `${MOD}A`],
  ['Add a card', 'N'],
  ['Remove', 'Delete'],
  ['Copy the id', 'I'],
  ['Show in the graph', 'G'],
  ['Open as text', 'O'],
  ['Menu', 'Shift+F10'],
  ['Filter', '/', `${MOD}F`],
  ['Undo, redo', `${MOD}Z`, `${MOD}Shift+Z`],
];

const dialog = (): HTMLDialogElement | null => document.querySelector('dialog');
export const showHelp = (): void => dialog()?.showModal();

export function Help(): JSX.Element {
  return (
    <dialog aria-labelledby="help-title" onClick={(event) => event.target === dialog() && dialog()?.close()}>
      <header>
        <h2 id="help-title">Keyboard shortcuts</h2>
        <IconButton icon="close" label="Close" onClick={() => dialog()?.close()} />
      </header>
      <dl>
        {KEYS.map(([action, ...keys]) => (
          <div>
            <dt>{action}</dt>
            <dd>
              {keys.map((key) => (
                <kbd>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </dialog>
  );
}
