import type { JSX } from 'preact';
import type { State } from '../../src/core/model/task';
import { STATE_LOOKS } from '../../src/extension/wording';

interface IconProps {
  readonly name: string;
  readonly class?: string;
  readonly color?: string;
}

export function Icon({ name, class: extra = '', color }: IconProps): JSX.Element {
  return <span class={`codicon codicon-${name} ${extra}`} style={{ color }} aria-hidden="true" />;
}

export const stateIcon = (state: State | null): string => (state ? STATE_LOOKS[state].icon : 'issues');

export function StateIcon({ state }: { readonly state: State | null }): JSX.Element {
  return <Icon name={stateIcon(state)} class={`state-${state ?? 'other'}`} />;
}

interface IconButtonProps {
  readonly icon: string;
  readonly label: string;
  readonly disabled?: boolean;
  readonly pressed?: boolean;
  readonly onClick: (button: HTMLElement) => void;
}

export function IconButton({ icon, label, disabled, pressed, onClick }: IconButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class="icon-button"
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={(event) => onClick(event.currentTarget)}
    >
      <Icon name={icon} />
    </button>
  );
}
