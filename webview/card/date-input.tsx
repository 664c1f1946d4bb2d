import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { readOnly } from '../state/board';

interface DateInputProps {
  readonly label: string;
  /** `YYYY-MM-DD`, or empty. */
  readonly value: string;
  readonly onSet: (value: string) => void;
}

/** A date from the calendar is saved at once. Typing passes through dates that are not meant, so it waits. */
export function DateInput({ label, value, onSet }: DateInputProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const isTyping = useRef(false);
  const showStored = (): void => {
    if (input.current && !isTyping.current) input.current.value = value;
  };
  useLayoutEffect(showStored, [value]);
  const save = ({ value: chosen, validity }: HTMLInputElement): void => {
    isTyping.current = false;
    if (validity.valid) onSet(chosen);
    else showStored();
  };
  return (
    <input
      ref={input}
      type="date"
      min="1900-01-01"
      max="9999-12-31"
      aria-label={label}
      class={value ? '' : 'muted'}
      readOnly={readOnly.value}
      onPointerDown={() => (isTyping.current = false)}
      onKeyDown={({ key, currentTarget }) => {
        if (key === 'Enter' && isTyping.current) save(currentTarget);
        else isTyping.current ||= /^(?:\d|Backspace|Delete|ArrowUp|ArrowDown)$/.test(key);
      }}
      onChange={({ currentTarget }) => isTyping.current || save(currentTarget)}
      onBlur={({ currentTarget }) => currentTarget.value !== value && save(currentTarget)}
    />
  );
}
