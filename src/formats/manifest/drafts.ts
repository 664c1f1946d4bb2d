import { basename } from 'node:path';
import { BoardError, orRefusal } from '../../core/model/errors';
import type { TextFile } from '../../core/model/files';
import type { ManifestBoard } from './board';

export const DRAFT_MARK = '<!-- nf-tasks-draft';

/** A task that someone proposed, often from another project. It is not on the board until it is accepted. */
export interface TaskDraft {
  readonly name: string;
  readonly file: string;
  readonly title: string;
  /** The `from`, `from-model`, `path` and `why` lines of its opening comment. */
  readonly header: Readonly<Record<string, string | undefined>>;
  readonly body: string;
}

function parseDraft({ path: file, text: saved }: Omit<TextFile, 'bom'>): TaskDraft {
  const text = saved.replace(/\r\n?/g, '\n').trimStart();
  const comment = text.startsWith(DRAFT_MARK) ? (/^[^]*?\n[ \t]*-->/.exec(text)?.[0] ?? '') : '';
  const lines = [...comment.matchAll(/^[ \t]*([a-z-]+):(.*)$/gm)].map(
    ([, key = '', value = '']) => [key, value.trim()] as const,
  );
  const body = text.slice(comment.length).trim();
  const name = basename(file);
  const title =
    /^#[ \t]+(\S.*)/.exec(body)?.[1]?.trimEnd() ??
    name.replace(/^draft-|(?:-\d+){2,3}\.md$/g, '').replaceAll('-', ' ');
  return { name, file, title, header: Object.fromEntries(lines), body };
}

/** One that cannot be read is still listed, by its name, so that it can be rejected. */
export function draftsOf({ host: { files }, layout }: ManifestBoard): TaskDraft[] {
  const entries = orRefusal(() => files.list(layout.drafts));
  return (entries instanceof BoardError ? [] : entries)
    .filter(({ name, kind }) => kind !== 'folder' && name.endsWith('.md'))
    .flatMap(({ path }) => {
      const draft = orRefusal(() => files.parsed(path, parseDraft));
      return draft instanceof BoardError ? parseDraft({ path, text: draft.message }) : (draft ?? []);
    });
}
