import { Position, Range, TextEdit, window, workspace, WorkspaceEdit, type TextDocument } from 'vscode';
import { lineEdits } from '../../agents/merge/lines';
import { editBetween, textOf } from '../../core/text/edits';
import { LineIndex, withLineEnding } from '../../core/text/lines';
import { readText } from '../../store/read-text';

// Texts are compared with LF endings. The editor gives inserted text the document's own.

export const bufferText = (document: TextDocument): string => withLineEnding(document.getText(), '\n');

/** Undefined when the file is gone, and null when it is there but is not text. */
export function diskText(path: string): string | null | undefined {
  const file = readText(path);
  return file instanceof Error ? null : file && withLineEnding(file.text, '\n');
}

function editsTo(document: TextDocument, text: string): TextEdit[] {
  const lines = new LineIndex(bufferText(document));
  const changed = editBetween(lines.text, text);
  const at = (offset: number): Position => {
    const { line, character } = lines.position(changed.start + offset);
    return new Position(line, character);
  };
  return lineEdits(textOf(lines.text, changed), changed.text).map((edit) =>
    TextEdit.replace(new Range(at(edit.start), at(edit.end)), edit.text),
  );
}

/** False if the person typed in the meantime: the editor refuses an edit to an older version. */
export function changeBuffer(document: TextDocument, text: string): Thenable<boolean> {
  const edits = editsTo(document, text);
  // A workspace edit waits for a worker to start, which can take longer than a Save will wait.
  const editor = window.visibleTextEditors.find((visible) => visible.document === document);
  if (editor)
    return editor.edit((builder) => edits.forEach(({ range, newText }) => builder.replace(range, newText)));
  const edit = new WorkspaceEdit();
  edit.set(document.uri, edits);
  return workspace.applyEdit(edit);
}
