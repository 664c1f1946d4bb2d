import type { Span, TextEdit } from '../text/edits';
import { editFile, type Plan } from './change';
import { UnreadableFile } from './files';

export type Severity = 'error' | 'warning' | 'info' | 'hint';

export interface Fix extends Plan {
  readonly title: string;
  /** What `lint --fix` commits instead, where the format asks more of a writer than of a person typing. */
  readonly asWriter?: () => Plan;
}

export interface Finding {
  readonly severity: Severity;
  /** Also the diagnostic's code, and a heading in docs/findings.md. */
  readonly kind: string;
  readonly message: string;
  readonly file: string;
  /** The offending token only. */
  readonly span: Span;
  readonly task?: string;
  /** The field or reference at fault. */
  readonly subject?: string;
  /** The fix that needs no knowledge of intent, which `lint --fix` and "fix all" apply unasked. */
  readonly repair?: () => Fix | undefined;
  /** The format wants `repair` made whenever a person opens the board, or the task. */
  readonly healsOnOpen?: boolean;
  /** Fixes that a person must choose between, best first. Like `repair`, worked out only on demand. */
  readonly choices?: () => readonly Fix[];
}

export const FILE_START: Span = { start: 0, end: 0 };

export function editFix(title: string, file: string, ...edits: TextEdit[]): Fix {
  return { title, changes: [editFile(file, ...edits)] };
}

export function unreadableFinding({ kind, reason, file }: UnreadableFile): Finding {
  return { severity: 'error', kind, message: `Cannot read this file: ${reason}`, file, span: FILE_START };
}

/** What `read` gives. A file that it cannot read is added to `findings` instead, so that the reader carries on. */
export function orReported<T>(findings: Finding[], read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    findings.push(unreadableFinding(error));
    return undefined;
  }
}
