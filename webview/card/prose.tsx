import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Link } from '../../src/views/messages';
import { request, snapshot } from '../host';
import { tasks } from '../state/board';
import { ask } from '../state/gestures';
import { warn } from '../state/notices';
import { openCard } from './open';

const markdown = (): Promise<typeof import('../ui/markdown')> => import('../ui/markdown');

/** Asks the host for an image within the board, and leaves the alternative text if there is none. */
export function loadImage(image: HTMLImageElement, link: Link): void {
  request('image', link).then(
    (address) => (image.src = address),
    () => image.classList.add('unavailable'),
  );
}

/** A link may hold only the start of an id. */
function followCardLink(start: string): void {
  const task = tasks.value.find(({ id }) => id.toLowerCase().startsWith(start.toLowerCase()));
  if (task) openCard(task.key, 'panel');
  else warn('That card is not on this board.');
}

interface ProseProps {
  /** The task, for its relative links. */
  readonly id: string;
  readonly text: string;
  /** The file that holds the text, where that is not the task's own. */
  readonly file?: string;
  /** Without it, checkboxes cannot be changed. `line` is from 0. */
  readonly onCheck?: (line: number, checked: boolean) => void;
}

export function Prose({ id, text, file, onCheck }: ProseProps): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const located = (address: string): Link => ({ id, address, from: file });
  useLayoutEffect(() => {
    void markdown().then(({ renderMarkdown }) => {
      const content = renderMarkdown(text);
      for (const box of content.querySelectorAll('input')) box.disabled = !onCheck;
      for (const image of content.querySelectorAll('img')) loadImage(image, located(image.dataset.src ?? ''));
      // The editor follows any link that is clicked, so links carry their address where it does not look.
      for (const link of content.querySelectorAll<HTMLAnchorElement>('a:not([data-card])')) {
        if (snapshot && URL.canParse(link.getAttribute('href') ?? '')) continue;
        link.title = link.dataset.href = link.getAttribute('href') ?? '';
        link.href = '#';
      }
      for (const block of content.children) block.setAttribute('dir', 'auto');
      const focused = element.current?.querySelector<HTMLElement>('input:focus')?.dataset.line;
      element.current?.replaceChildren(content);
      element.current
        ?.querySelector<HTMLElement>(`[data-line="${Number(focused)}"]`)
        ?.focus({ preventScroll: true });
    });
  }, [text, onCheck === undefined]);
  const onClick = (event: MouseEvent): void => {
    const target = event.target as HTMLElement;
    const { href, card } = target.closest('a')?.dataset ?? {};
    if (target instanceof HTMLInputElement) onCheck?.(Number(target.dataset.line), target.checked);
    if (href === undefined && card === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    if (href !== undefined) ask('openLink', located(href));
    else if (card !== undefined) followCardLink(card);
  };
  return <div ref={element} class="prose" onClick={onClick} />;
}
