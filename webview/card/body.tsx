import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { snapshot } from '../host';
import { readOnly } from '../state/board';
import { ask } from '../state/gestures';
import { drafts } from '../state/view';
import { IconButton } from '../ui/icon';
import type { CardProps } from './context';
import { Prose } from './prose';
import { TextEditor, withLf } from './text-editor';

function withCheck(text: string, line: number, checked: boolean): string {
  const lines = text.split('\n');
  return lines.with(line, lines[line]?.replace(/\[[ xX]\]/, checked ? '[x]' : '[ ]') ?? '').join('\n');
}

export function Body({ card: { task, details, setField, draftName } }: CardProps): JSX.Element {
  const section = useRef<HTMLElement>(null);
  const isOpened = useSignal(false);
  /** The body with the ticks that are still being written. */
  const ticked = useSignal<string | undefined>(undefined);
  const name = draftName('body');
  const body = ticked.value ?? withLf(details.values.body ?? '');
  const isEditing = isOpened.value || drafts.value.has(name);
  const edit = (): void => void (isOpened.value = !readOnly.value);
  const check = async (line: number, checked: boolean): Promise<void> => {
    const text = (ticked.value = withCheck(body, line, checked));
    await setField('body', text, body);
    if (ticked.value === text) ticked.value = undefined;
  };
  const close = (): void => {
    isOpened.value = false;
    if (section.current?.contains(document.activeElement))
      section.current.closest<HTMLElement>('.editor')?.focus({ preventScroll: true });
  };
  const { checklist } = task;
  return (
    <section ref={section}>
      <header>
        <h3>Description</h3>
        {checklist && (
          <>
            <progress aria-label="Checklist" value={checklist.done} max={checklist.total} />
            <span class="muted">
              {checklist.done}/{checklist.total}
            </span>
          </>
        )}
        {!readOnly.value && !isEditing && (
          <IconButton icon="edit" label="Edit the description" onClick={edit} />
        )}
      </header>
      {isEditing ? (
        <TextEditor
          name={name}
          label="Description"
          kind="text"
          class="source"
          value={body}
          autofocus={isOpened.value}
          save={(text, base) => setField('body', text, base)}
          onClose={close}
        />
      ) : body.trim() === '' ? (
        <button type="button" class="plain-link muted" disabled={readOnly.value} onClick={edit}>
          {readOnly.value ? 'No description' : 'Add a description…'}
        </button>
      ) : (
        <div onDblClick={(event) => (event.target as Element).closest('a, input') ?? edit()}>
          <Prose
            id={task.id}
            text={body}
            onCheck={readOnly.value ? undefined : (line, checked) => void check(line, checked)}
          />
        </div>
      )}
    </section>
  );
}

export function Brief({ card: { task, details } }: CardProps): JSX.Element | null {
  if (!details.brief) return null;
  const { file, text } = details.brief;
  return (
    <section>
      <header>
        <h3>Brief</h3>
        {!snapshot && (
          <IconButton icon="go-to-file" label="Open the brief" onClick={() => ask('openFile', { file })} />
        )}
      </header>
      <Prose id={task.id} text={text} file={file} />
    </section>
  );
}
