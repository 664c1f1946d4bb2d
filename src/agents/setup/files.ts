import { applyEdits as applyJsonEdits, modify, parse, printParseErrorCode } from 'jsonc-parser';
import type { JSONPath, ParseError } from 'jsonc-parser';
import { LAUNCHER_IN_SHELL, launcherPlan } from './launcher';
import { editFile, pathsWritten, type Change, type Plan } from '../../core/model/change';
import { conflict } from '../../core/model/errors';
import type { Files } from '../../core/model/files';
import { editBetween } from '../../core/text/edits';
import { LineIndex, lineEndingOf } from '../../core/text/lines';
import { isRecord } from '../../core/text/yaml/mapping';
import { shortPath } from '../../operations/replies';
import type { Session } from '../../operations/session';
import type { Outcome } from '../../operations/verb';

/** The launcher's folder, for a POSIX shell's double quotes. */
export const LAUNCHER_FOLDER = LAUNCHER_IN_SHELL.slice(1, LAUNCHER_IN_SHELL.lastIndexOf('/'));

/** Runs the launcher or, on a machine that has none, whichever `plainboard` is installed. */
export const PLAINBOARD = `PATH="${LAUNCHER_FOLDER}:$PATH" plainboard`;

export async function commitOutsideBoards(
  session: Session,
  root: string,
  changes: readonly Change[],
  alsoWithin: readonly string[] = [],
): Promise<void> {
  const location = { format: session.formats[0]?.name ?? '', path: root, root };
  let attempts = 0;
  const plan = (): Plan => {
    // A second attempt means that a file changed, and the edits were made for its earlier text.
    if (++attempts > 1) throw conflict('A file changed meanwhile, so nothing was written. Try again.');
    return { changes };
  };
  await session.commit({ location, alsoWithin, plan });
}

/** Commits what an installer planned, with the launcher that it calls, and says which files changed. */
export async function finish(
  session: Session,
  root: string,
  { changes, notes, what, remove }: { changes: Change[]; notes?: string[]; what: string; remove: boolean },
): Promise<Outcome> {
  const launcher = remove ? { changes: [], alsoWithin: [] } : launcherPlan(session.host);
  await commitOutsideBoards(session, root, [...launcher.changes, ...changes], launcher.alsoWithin);
  const files = changes.filter(({ kind }) => kind !== 'prune').flatMap(pathsWritten);
  const listing = files.map((file) => `\n  ${shortPath(session, file)}`).join('');
  return {
    message: `${remove ? 'Removed' : 'Set up'} ${what}${listing ? `:${listing}` : '; no file needed changing.'}`,
    notes,
  };
}

/** Gives a file this text. With none left, the file goes, unless it is a link to another. */
export function withText(files: Files, file: string, text: string): Change[] {
  const old = files.read(file)?.text;
  if (text === (old ?? '')) return [];
  if (old === undefined) return [{ kind: 'create', file, text }];
  const isGone = text === '' && files.realPath(file) === file;
  return [isGone ? { kind: 'delete', file } : editFile(file, editBetween(old, text))];
}

/** A settings file of another program, changed value by value so that the rest keeps its bytes. */
export class JsonSettings {
  private readonly original: string;
  private text: string;

  constructor(
    private readonly files: Files,
    private readonly file: string,
  ) {
    const found = files.read(file)?.text ?? '';
    this.text = this.original = found.trim() === '' ? '{}\n' : found;
    const errors: ParseError[] = [];
    const value: unknown = parse(this.text, errors, { allowTrailingComma: true });
    if (errors[0]) {
      const { line } = new LineIndex(this.text).position(errors[0].offset);
      this.refuse(`line ${line + 1} is not valid JSON (${printParseErrorCode(errors[0].error)})`);
    }
    if (!isRecord(value)) this.refuse('it does not hold a JSON object');
  }

  get(path: JSONPath): unknown {
    return path.reduce<unknown>((value, step) => {
      if (value === undefined) return undefined;
      const fits = typeof step === 'number' ? Array.isArray(value) : isRecord(value);
      if (!fits) this.refuse(`${path.join('.')} cannot be read, as something above it has another type`);
      return (value as Record<string | number, unknown>)[step];
    }, parse(this.text));
  }

  list(path: JSONPath): unknown[] {
    const value = this.get(path) ?? [];
    return Array.isArray(value) ? value : this.refuse(`${path.join('.')} is not a list`);
  }

  set(path: JSONPath, value: unknown): void {
    const indent = /^[ \t]+/m.exec(this.original)?.[0] ?? '  ';
    const formattingOptions = {
      insertSpaces: indent[0] === ' ',
      tabSize: indent.length,
      eol: lineEndingOf(this.text),
    };
    this.text = applyJsonEdits(this.text, modify(this.text, path, value, { formattingOptions }));
  }

  /** Also removes the lists and objects that this leaves empty. */
  remove(path: JSONPath): void {
    this.set(path, undefined);
    const above = path.slice(0, -1);
    if (above.length > 0 && Object.keys(this.get(above) as object).length === 0) this.remove(above);
  }

  get changes(): Change[] {
    if (this.text === this.original) return [];
    return withText(this.files, this.file, /^\s*\{\s*\}\s*$/.test(this.text) ? '' : this.text);
  }

  private refuse(problem: string): never {
    throw conflict(`${this.file} was left alone: ${problem}.`, { file: this.file });
  }
}
