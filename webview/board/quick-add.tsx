import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { collapseSpace } from '../../src/core/text/words';
import { addCard } from '../state/gestures';
import { cardsIn, cursor, moveCursor, type Cell } from '../state/selection';
import { drafts, setDraft } from '../state/view';
import { Icon } from '../ui/icon';
import { useCursorFocus } from './cursor-focus';

export const adding = signal<Cell | undefined>(undefined);
/** The card just added, which its cell should scroll to without taking the focus. */
export const justAdded = signal<string | undefined>(undefined);

export const startAdding = ({ status, row }: Cell): void => void (adding.value = { status, row });

const draftName = ({ status, row }: Cell): string => JSON.stringify(['add', status, row]);

function Composer({ cell }: { readonly cell: Cell }): JSX.Element {
  const box = useRef<HTMLTextAreaElement>(null);
  const name = draftName(cell);
  const type = (text: string): void => setDraft(name, text === '' ? undefined : { text, base: '' });
  useLayoutEffect(() => box.current?.focus(), []);
  const submit = async (typed: string): Promise<void> => {
    const title = collapseSpace(typed);
    if (title === '') return;
    type('');
    const result = await addCard(title, cell);
    if (result) justAdded.value = result.ids[0];
    else type(`${title} ${drafts.value.get(name)?.text ?? ''}`.trim());
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === 'Enter') return void submit(box.current?.value ?? '');
    adding.value = undefined;
    const { status, row } = cell;
    moveCursor({ status, row, key: cardsIn(cell).find(({ key }) => key === cursor.value?.key)?.key });
  };
  return (
    <div class="composer">
      <textarea
        ref={box}
        rows={1}
        dir="auto"
        aria-label={`Title of a new card in ${cell.status}`}
        placeholder="Title of the new card"
        value={drafts.value.get(name)?.text ?? ''}
        onInput={(event) => type(event.currentTarget.value)}
        onKeyDown={onKeyDown}
        onBlur={() => {
          if (!drafts.value.has(name) && adding.value === cell && document.hasFocus())
            adding.value = undefined;
        }}
      />
      <small>Enter to add, Escape to close</small>
    </div>
  );
}

export function QuickAdd({ status, row, hasCursor }: Cell & { readonly hasCursor: boolean }): JSX.Element {
  const open = adding.value;
  const isOpen = open?.status === status && open.row === row;
  const button = useCursorFocus<HTMLButtonElement>(hasCursor && !isOpen);
  if (isOpen) return <Composer cell={open} />;
  return (
    <button
      ref={button}
      type="button"
      class="add-card"
      aria-label={`Add card to ${[status, row].filter(Boolean).join(', ')}`}
      onFocus={() => hasCursor || (cursor.value = { status, row })}
      onClick={() => startAdding({ status, row })}
    >
      <Icon name="add" />
      Add card
    </button>
  );
}
