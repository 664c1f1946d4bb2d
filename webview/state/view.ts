import { effect, signal } from '@preact/signals';
import type { Preferences, Tab } from '../../src/views/messages';
import { host, request } from '../host';

/** Text that has been typed but not saved, and the value that it started from. */
export interface Draft {
  readonly text: string;
  readonly base: string;
}

interface Remembered {
  readonly tab?: Tab;
  readonly query?: string;
  readonly openKey?: string;
  readonly drafts?: [string, Draft][];
}

const remembered = (host.getState() ?? {}) as Remembered;

export const tab = signal(remembered.tab);
export const query = signal(remembered.query ?? '');
/** The card in the side panel. */
export const openKey = signal(remembered.openKey);
/** Set where the page is the editor of one card. */
export const soleKey = signal<string | undefined>(undefined);
/** The task whose line of dependencies the graph shows. */
export const graphFocus = signal<string | undefined>(undefined);
/** They outlive their controls, so that no update, closed panel or reload can lose typed text. */
export const drafts = signal<ReadonlyMap<string, Draft>>(new Map(remembered.drafts));

effect(() =>
  host.setState({ tab: tab.value, query: query.value, openKey: openKey.value, drafts: [...drafts.value] }),
);

export function setDraft(name: string, draft: Draft | undefined): void {
  const next = new Map(drafts.value);
  if (draft) next.set(name, draft);
  else next.delete(name);
  drafts.value = next;
}

export const preferences = signal<Preferences>({
  swimlanes: 'none',
  collapsed: [],
  widths: [],
  foldedRows: [],
});

export function prefer(change: Partial<Preferences>): void {
  preferences.value = { ...preferences.value, ...change };
  void request('prefer', preferences.value);
}
