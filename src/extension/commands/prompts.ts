import { window } from 'vscode';
import type { Prompt } from '../../operations/verb';
import { inform, withoutIcons, withoutLinks } from '../messages';
import { localFolders, pathOf } from '../paths';

const SKIP = { label: 'None', value: '' };

/** Undefined when the person cancels; empty when they pass over an optional question. */
export function askText(
  title: string,
  { label, optional, initial }: Pick<Prompt, 'label' | 'optional' | 'initial'>,
): Thenable<string | undefined> {
  return window.showInputBox({
    title,
    prompt: withoutLinks(optional ? `${label} (optional)` : label),
    value: initial,
    ignoreFocusOut: true,
    validateInput: (text) =>
      optional || text.trim() !== '' ? undefined : withoutLinks(`${label}: this cannot be empty.`),
  });
}

async function ask(title: string, prompt: Prompt): Promise<string | string[] | undefined> {
  const { kind, label, optional, initial, options = [] } = prompt;
  if (kind === 'text') return askText(title, prompt);
  if (kind === 'file') {
    const [file] = (await window.showOpenDialog({ title: label, defaultUri: localFolders()[0] })) ?? [];
    return file && pathOf(file);
  }
  if (options.length === 0) return optional ? '' : void inform(`${title}: there is nothing to choose from.`);
  const items = options
    .map((option) => ({
      value: option.value,
      label: withoutIcons(option.label),
      description: withoutIcons(option.detail ?? ''),
    }))
    .sort((a, b) => Number(b.value === initial) - Number(a.value === initial));
  const settings = { title, placeHolder: label, matchOnDescription: true, ignoreFocusOut: true };
  if (kind === 'pick')
    return (await window.showQuickPick(optional ? [...items, SKIP] : items, settings))?.value;
  const values = (await window.showQuickPick(items, { ...settings, canPickMany: true }))?.map(
    ({ value }) => value,
  );
  return values?.length === 0 && !optional ? undefined : values;
}

/** The answers by input field, or undefined if the person cancels. */
export async function askAll(
  title: string,
  prompts: readonly Prompt[],
): Promise<Record<string, string | string[]> | undefined> {
  const answers: Record<string, string | string[]> = {};
  for (const [index, prompt] of prompts.entries()) {
    const answer = await ask(
      prompts.length > 1 ? `${title} (${index + 1}/${prompts.length})` : title,
      prompt,
    );
    if (answer === undefined) return undefined;
    if (answer.length > 0) answers[prompt.name] = answer;
  }
  return answers;
}
