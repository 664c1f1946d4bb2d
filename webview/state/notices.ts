import { signal } from '@preact/signals';
import { toBoardError } from '../../src/core/model/errors';
import { reworded } from './board';

export interface Toast {
  readonly text: string;
  readonly kind: 'info' | 'warning';
  readonly action?: { readonly title: string; run(): void };
}

export const toast = signal<Toast | undefined>(undefined);
/** For screen readers. The serial makes them repeat a text that has not changed. */
export const announcement = signal({ text: '', serial: 0 });

export function announce(text: string): void {
  announcement.value = { text, serial: announcement.peek().serial + 1 };
}

export function inform(text: string, action?: Toast['action']): void {
  toast.value = { text, kind: 'info', action };
  announce(text);
}

export function warn(text: string, action?: Toast['action']): void {
  toast.value = { text, kind: 'warning', action };
  announce(text);
}

export function showFailure(thrown: unknown): undefined {
  const { message, details } = toBoardError(thrown);
  if (!details?.cancelled) warn(reworded(message));
}
