import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

interface LineInputProps {
  readonly label: string;
  readonly initial?: string;
  /** Without a text, the person changed nothing or gave up. */
  readonly onDone: (text: string | undefined) => void;
}

/** A box that asks for one line, in place. */
export function LineInput({ label, initial = '', onDone }: LineInputProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const isOver = useRef(false);
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, []);
  const finish = (typed = ''): void => {
    if (isOver.current) return;
    isOver.current = true;
    onDone(typed.trim() === '' || typed === initial ? undefined : typed.trim());
  };
  return (
    <input
      ref={input}
      dir="auto"
      aria-label={label}
      placeholder={label}
      defaultValue={initial}
      onBlur={(event) => document.hasFocus() && finish(event.currentTarget.value)}
      onKeyDown={(event) => {
        if (event.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return;
        event.stopPropagation();
        event.preventDefault();
        finish(event.key === 'Enter' ? event.currentTarget.value : undefined);
      }}
    />
  );
}
