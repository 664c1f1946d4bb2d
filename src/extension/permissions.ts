import { basename } from 'node:path';
import { workspace, type TextDocument } from 'vscode';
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

export function askConsent({ origin, command, cwd }: ConsentRequest): Promise<boolean> {
  const terms = `It would run in ${cwd}, with your permissions. Approval holds for this exact command in this project.`;
  return confirm(`${origin} asks to run a command`, `${command}\n\n${terms}`, 'Approve and Run');
}
