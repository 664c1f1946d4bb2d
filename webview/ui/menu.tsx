import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Icon } from './icon';

export interface MenuItem {
  readonly label: string;
  readonly icon?: string;
  readonly iconClass?: string;
  readonly color?: string;
  /** A shortcut or an id, shown at the right. */
  readonly hint?: string;
  readonly checked?: boolean;
  /** Why it cannot be chosen. */
  readonly refusal?: string;
  readonly caution?: string;
  /** Gets the menu's own place, for a menu that follows this one. */
  run(at: Point): void;
}

/** Groups are set apart by lines. `false` stands for an item that does not apply. */
export type MenuGroups = readonly (readonly (MenuItem | false)[])[];

export interface Point {
  readonly x: number;
  readonly y: number;
}

interface OpenMenu {
  readonly title: string;
  readonly at: Point;
  /** Called on every draw, so it may read signals. */
  readonly groups: (typed: string) => MenuGroups;
  /** Gives the menu a text box, with this prompt. */
  readonly search?: string;
  readonly opener: Element | null;
  readonly serial: number;
}

const open = signal<OpenMenu | undefined>(undefined);
let lastSerial = 0;

export function showMenu(
  title: string,
  place: Point | Element,
  groups: OpenMenu['groups'],
  search?: string,
): void {
  const box = place instanceof Element ? place.getBoundingClientRect() : undefined;
  const at = box ? { x: box.left, y: box.bottom + 2 } : (place as Point);
  open.value = { title, at, groups, search, opener: document.activeElement, serial: ++lastSerial };
}

function close(): void {
  const opener = open.value?.opener;
  open.value = undefined;
  if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
}

const MARGIN_PX = 4;

function Popup({ menu }: { readonly menu: OpenMenu }): JSX.Element {
  const { title, at, search } = menu;
  const popup = useRef<HTMLDivElement>(null);
  const [typed, setTyped] = useState('');
  const [chosen, setChosen] = useState<number>();
  const groups = menu
    .groups(typed)
    .map((group) => group.filter((item) => item !== false))
    .filter((group) => group.length > 0);
  const items = groups.flat();
  const active = Math.min(
    chosen ??
      Math.max(
        0,
        items.findIndex(({ checked }) => checked),
      ),
    items.length - 1,
  );

  useLayoutEffect(() => popup.current?.querySelector<HTMLElement>('input, [role=menu]')?.focus(), []);
  useLayoutEffect(() => {
    if (!popup.current) return;
    const { style, offsetWidth, offsetHeight } = popup.current;
    style.left = `${Math.max(MARGIN_PX, Math.min(at.x, innerWidth - offsetWidth - MARGIN_PX))}px`;
    style.top = `${Math.max(MARGIN_PX, Math.min(at.y, innerHeight - offsetHeight - MARGIN_PX))}px`;
    popup.current.querySelector('.active')?.scrollIntoView({ block: 'nearest' });
  });

  const choose = (item: MenuItem | undefined): void => {
    if (!item || item.refusal !== undefined) return;
    close();
    item.run(at);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key } = event;
    const startsWithKey = (item: MenuItem): boolean => item.label.toLowerCase().startsWith(key.toLowerCase());
    event.stopPropagation();
    if (event.isComposing) return;
    if (key === 'ArrowDown') setChosen((active + 1) % items.length);
    else if (key === 'ArrowUp') setChosen((active + items.length - 1) % items.length);
    else if (key === 'Escape' || key === 'Tab') close();
    else if (key === 'Enter' || (key === ' ' && !search)) choose(items[active]);
    else if (search) return;
    else if (key === 'Home' || key === 'End') setChosen(key === 'Home' ? 0 : items.length - 1);
    else if (key.length === 1 && items.some(startsWithKey)) {
      const later = items.findIndex((item, index) => index > active && startsWithKey(item));
      setChosen(later < 0 ? items.findIndex(startsWithKey) : later);
    }
    event.preventDefault();
  };

  const activeId = active < 0 ? undefined : `menu-item-${active}`;
  const row = (item: MenuItem, startsGroup: boolean): JSX.Element => {
    const index = items.indexOf(item);
    const menuRole = item.checked === undefined ? 'menuitem' : 'menuitemradio';
    return (
      <div
        id={`menu-item-${index}`}
        class={`menu-item ${index === active ? 'active' : ''} ${startsGroup && index > 0 ? 'starts-group' : ''}`}
        role={search ? 'option' : menuRole}
        aria-checked={item.checked}
        aria-selected={search ? index === active : undefined}
        aria-disabled={item.refusal !== undefined}
        onPointerMove={() => setChosen(index)}
        onClick={() => choose(item)}
      >
        <Icon name={item.icon ?? 'blank'} class={item.iconClass} color={item.color} />
        <span class="menu-label">
          {item.label}
          {(item.refusal ?? item.caution) && <small>{item.refusal ?? item.caution}</small>}
        </span>
        {item.hint && <span class="menu-hint">{item.hint}</span>}
        {item.checked && <Icon name="check" />}
      </div>
    );
  };
  return (
    <div
      class="menu-backdrop"
      onPointerDown={(event) => {
        if (event.target === event.currentTarget) close();
        if (!(event.target instanceof HTMLInputElement)) event.preventDefault();
      }}
      onContextMenu={(event) => event.preventDefault()}
    >
      <div ref={popup} class="menu" onKeyDown={onKeyDown}>
        {search && (
          <input
            role="combobox"
            aria-label={title}
            aria-expanded
            aria-controls="menu-items"
            aria-activedescendant={activeId}
            placeholder={search}
            value={typed}
            onInput={(event) => {
              setTyped(event.currentTarget.value);
              setChosen(0);
            }}
          />
        )}
        <div
          id="menu-items"
          role={search ? 'listbox' : 'menu'}
          aria-label={title}
          aria-activedescendant={search ? undefined : activeId}
          tabIndex={0}
        >
          {groups.map((group) => group.map((item, index) => row(item, index === 0)))}
        </div>
        {items.length === 0 && <p class="menu-empty">No matches</p>}
      </div>
    </div>
  );
}

export function Menu(): JSX.Element | null {
  return open.value ? <Popup key={open.value.serial} menu={open.value} /> : null;
}

addEventListener('blur', () => (open.value = undefined));
