import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { readOnly } from '../state/board';
import { drafts, setDraft } from '../state/view';
import { Icon } from '../ui/icon';
import { keyOf, MOD } from '../ui/keys';

/** A text box knows only one line ending. */
export const withLf = (text: string): string => text.replaceAll('\r\n', '\n');

export interface TextEditorProps {
  /** Names its draft. */
  readonly name: string;
  readonly label: string;
  /** As it is on the board now. */
  readonly value: string;
  /** A line is saved by Enter or by leaving it, and a text by its button. */
  readonly kind: 'line' | 'text';
  readonly placeholder?: string;
  readonly class?: string;
  readonly saveTitle?: string;
  /** Shown beside the button that saves. */
  readonly hint?: string;
  readonly autofocus?: boolean;
  /** Resolves, once `value` is current again, to whether it was saved. */
  readonly save: (text: string, base: string) => Promise<boolean>;
  /** The person has saved or given up. */
  readonly onClose?: () => void;
}

/**
 * Edits one value. What is typed is a draft that no update replaces. If the value changes under the draft,
 * the person chooses between the two.
 */
export function TextEditor(props: TextEditorProps): JSX.Element {
  const { name, label, kind, save, onClose } = props;
  const box = useRef<HTMLTextAreaElement>(null);
  const isSaving = useSignal(false);
  const value = withLf(props.value);
  const draft = drafts.value.get(name);
  const clashes = draft !== undefined && !isSaving.value && draft.base !== value && draft.text !== value;
  const latest = useRef(value);
  latest.current = value;

  useLayoutEffect(() => void (props.autofocus && box.current?.focus()), []);
  // An untouched box follows the board, with the caret left where it was.
  useLayoutEffect(() => {
    const text = draft?.text ?? value;
    if (!box.current || box.current.value === text) return;
    const { selectionStart, selectionEnd } = box.current;
    box.current.value = text;
    if (box.current === document.activeElement) box.current.setSelectionRange(selectionStart, selectionEnd);
  });

  const discard = (): void => {
    setDraft(name, undefined);
    onClose?.();
  };
  const commit = async (base = draft?.base): Promise<void> => {
    if (isSaving.value || base !== (draft && value)) return;
    if (!draft || draft.text === value) return discard();
    isSaving.value = true;
    const saved = await save(draft.text, value);
    const typed = drafts.value.get(name);
    // More may have been typed while it was being saved.
    if (saved && typed && typed.text !== draft.text)
      setDraft(name, { text: typed.text, base: latest.current });
    else if (saved) discard();
    isSaving.value = false;
  };
  const onInput = (typed: string): void => {
    const text = kind === 'line' ? typed.replace(/\s*\n\s*/g, ' ') : typed;
    const isUntouched = text === value && !isSaving.value;
    setDraft(name, isUntouched ? undefined : { text, base: draft?.base ?? value });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, ctrlKey, metaKey } = event;
    const saves =
      (key === 'Enter' && kind === 'line') ||
      ((ctrlKey || metaKey) && (key === 'Enter' || keyOf(event) === 's'));
    if (event.isComposing || (!saves && key !== 'Escape')) return;
    event.preventDefault();
    event.stopPropagation();
    if (saves) return void commit();
    // Escape is too easily pressed to throw away paragraphs.
    if (kind === 'line' || !draft) discard();
    if (!onClose || (draft && kind === 'text'))
      box.current?.closest<HTMLElement>('.editor')?.focus({ preventScroll: true });
  };

  return (
    <div class={`text-editor ${kind} ${props.class ?? ''}`}>
      <textarea
        ref={box}
        rows={1}
        dir="auto"
        aria-label={label}
        placeholder={props.placeholder}
        readOnly={readOnly.value}
        onInput={(event) => onInput(event.currentTarget.value)}
        onKeyDown={onKeyDown}
        onBlur={() => kind === 'line' && drafts.value.has(name) && document.hasFocus() && void commit()}
      />
      {clashes && (
        <div class="clash" role="alert">
          <p>
            <Icon name="git-merge" class="severity-warning" /> Someone else changed this while you were
            typing. Theirs:
          </p>
          <pre tabIndex={0}>{value || '(empty)'}</pre>
          <div class="buttons">
            <button type="button" class="primary" onClick={() => void commit(value)}>
              Keep Mine
            </button>
            <button type="button" class="secondary" onClick={discard}>
              Take Theirs
            </button>
          </div>
        </div>
      )}
      {kind === 'text' && !clashes && (draft ?? onClose) && (
        <div class="buttons">
          <button type="button" class="primary" disabled={isSaving.value} onClick={() => void commit()}>
            {props.saveTitle ?? 'Save'}
          </button>
          <button type="button" class="secondary" onClick={discard}>
            {draft ? 'Discard' : 'Cancel'}
          </button>
          <small>
            {props.hint ?? 'Markdown'} · {MOD}Enter
          </small>
        </div>
      )}
    </div>
  );
}
