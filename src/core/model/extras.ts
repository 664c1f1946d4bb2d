import type { Span } from '../text/edits';

/** A verb with its input, which one click runs on the board. */
export interface Offer {
  readonly title: string;
  readonly verb: string;
  readonly input: Readonly<Record<string, unknown>>;
}

/** A remark shown after a span, which is not a problem. */
export interface Annotation {
  readonly span: Span;
  readonly text: string;
  readonly offer?: Offer;
}

export interface SectionItem {
  readonly label: string;
  readonly detail?: string;
  /** What a click reveals: a task on the board, or else a place in a file. */
  readonly task?: string;
  readonly file?: string;
  readonly line?: number;
  readonly offers?: readonly Offer[];
}

export interface Section {
  readonly title: string;
  readonly items: readonly SectionItem[];
}
