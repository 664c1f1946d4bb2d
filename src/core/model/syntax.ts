import type { Span } from '../text/edits';

/** A task id, where it is written. */
export interface Reference {
  /** As written; `Board.resolve` takes it. */
  readonly ref: string;
  readonly span: Span;
  readonly role: 'dependency' | 'duplicate' | 'parent';
}

export interface FieldSyntax {
  readonly name: string;
  readonly nameSpan: Span;
  readonly valueSpan: Span;
}

/** Where the parts of a task stand in one file. Language features are built on this alone. */
export interface TaskSyntax {
  readonly file: string;
  readonly span: Span;
  readonly id?: Span;
  readonly title?: Span;
  readonly status?: Span;
  readonly fields: readonly FieldSyntax[];
  /** Where a new field may be typed. */
  readonly fieldRegion?: Span;
  readonly references: readonly Reference[];
  /** Free text, in which other tasks may be mentioned. */
  readonly prose: readonly Span[];
}

export interface FieldSpec {
  /** As written in the file, and as `set` takes it. */
  readonly name: string;
  /** Its key in `ownFields`, where a common key has taken its name. */
  readonly jsonKey?: string;
  readonly description: string;
  readonly type: 'text' | 'choice' | 'status' | 'date' | 'ids' | 'words' | 'color' | 'icon';
  /** The allowed values of a choice; suggestions for other types. */
  readonly values?: readonly string[];
  /** Whether `set` takes it. Others are kept by Plainboard or by a verb of their own. */
  readonly settable: boolean;
  /** It cannot be cleared. */
  readonly required?: boolean;
}
