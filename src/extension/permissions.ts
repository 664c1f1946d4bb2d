import { basename } from 'node:path';
import { window, workspace, type TextDocument } from 'vscode';
import type { ConsentRequest } from '../core/model/programs';
import { confirm } from './messages';
import { pathOf, uriOf } from './paths';

// The refusals that a person can lift on the spot.

const unsavedDocuments = (): TextDocument[] =>
  workspace.textDocuments.filter(({ isDirty, uri }) => isDirty && uri.scheme === 'file');

export const unsavedFiles = (): string[] => unsavedDocuments().map(({ uri }) => pathOf(uri));

export async function offerToSave(files: readonly string[]): Promise<boolean> {
  const paths = files.map((file) => pathOf(uriOf(file)));
  const documents = unsavedDocuments().filter(({ uri }) => paths.includes(pathOf(uri)));
  const names = files.map((file) => basename(file)).join(', ');
  const detail = 'This command rewrites a file that has unsaved edits.';
  if (!(await confirm(`Save ${names} first?`, detail, 'Save and Continue'))) return false;
  return (await Promise.all(documents.map((document) => document.save()))).every(Boolean);
}

const ANSWERS = { 'Run Once': 'once', 'Always Allow in This Project': 'always' } as const;

export async function askConsent({
  origin,
  command,
  cwd,
}: ConsentRequest): Promise<'once' | 'always' | undefined> {
  const detail = `${command}\n\nIn ${cwd}. It runs with your permissions.`;
  const buttons = Object.keys(ANSWERS) as (keyof typeof ANSWERS)[];
  const chosen = await window.showWarningMessage(
    `${origin} asks to run a command`,
    { modal: true, detail },
    ...buttons,
  );
  return chosen && ANSWERS[chosen];
}
