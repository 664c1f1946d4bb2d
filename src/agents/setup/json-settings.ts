import { applyEdits as applyJsonEdits, modify, parse, printParseErrorCode } from 'jsonc-parser';
import type { JSONPath, ParseError } from 'jsonc-parser';
import type { Change } from '../../core/model/change';
import { conflict } from '../../core/model/errors';
import type { Files } from '../../core/model/files';
import { LineIndex, lineEndingOf } from '../../core/text/lines';
import { isRecord } from '../../core/text/yaml/mapping';
import { withText } from './files';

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
