import { dirname, sep } from 'node:path';
import { window } from 'vscode';
import { localFolders, pathOf } from './paths';

// Titles and paths come from the repository, and must never turn into links or icons.

const ZERO_WIDTH_SPACE = '\u200b';

/** For notifications, which make a link of `[text](command:…)`. */
export const withoutLinks = (text: string): string => text.replaceAll('](', `]${ZERO_WIDTH_SPACE}(`);

/** For pickers and the status bar, which make an icon of `$(name)`. */
export const withoutIcons = (text: string): string => text.replace(/\$\([\w~-]+\)/g, '\\$&');

/** A notification shows one line, which whole paths would fill. */
function forNotification(message: string): string {
  const folders = localFolders().map(pathOf);
  const tops = folders.map((folder) => (folders.length > 1 ? dirname(folder) : folder) + sep);
  return withoutLinks(tops.reduce((text, top) => text.replaceAll(top, ''), message));
}

export const inform = <T extends string>(message: string, ...buttons: T[]): Thenable<T | undefined> =>
  window.showInformationMessage(forNotification(message), ...buttons);

export const warn = <T extends string>(message: string, ...buttons: T[]): Thenable<T | undefined> =>
  window.showWarningMessage(forNotification(message), ...buttons);

export async function confirm(question: string, detail: string, button: string): Promise<boolean> {
  return (await window.showWarningMessage(question, { modal: true, detail }, button)) === button;
}
