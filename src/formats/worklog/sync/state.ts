import { join } from 'node:path';
import type { Change } from '../../../core/model/change';
import { BoardError, orRefusal } from '../../../core/model/errors';
import type { Files } from '../../../core/model/files';
import { isRecord } from '../../../core/text/yaml/mapping';
import { readJsonFile, writeJsonFile } from '../documents/ledger';
import { canonicalJson, stringsIn, textIn, type Fields } from '../log/event';
import { baselineIn, type Baseline } from './baseline';

// What one clone remembers between syncs. All of it can be lost: the log and the tracker hold the truth.

const statePath = (work: string): string => join(work, 'sync-state.json');
export const changesetPath = (work: string): string => join(work, 'changeset.json');
export const resultsPath = (work: string, name: string): string => join(work, 'results', name);
export const syncLockPath = (work: string): string => join(work, '.plainboard-sync.lock');
/** A line for each step of a push, as it happens, so that a sync that is killed loses none. */
const JOURNAL = 'ticket.jsonl';

/** The first four names are the format's own. */
export interface ItemRecord {
  readonly last_pushed_hash?: string;
  readonly last_pushed_key?: string;
  readonly last_remote_rev?: string;
  readonly gone_key?: string;
  readonly system?: string;
  readonly url?: string;
  readonly agreed?: Baseline;
  /** Events that `agreed` takes for granted. On a branch that lacks one, it does not hold. */
  readonly marks?: readonly string[];
  /** Fields that differ in a way that the log cannot record. They are not pushed. */
  readonly held?: readonly string[];
  readonly drift?: readonly string[];
  /** When a create was sent whose outcome is not known, in epoch milliseconds. */
  readonly attempted_at?: number;
  /** The ticket has yet to be closed, whatever status it shows. */
  readonly closing?: true;
  /** What was pushed has yet to be noted in the log. */
  readonly unlogged?: 'link' | 'closure';
}

export interface SyncState {
  /** The file as it is, with keys that are not ours. */
  readonly stored: Fields;
  readonly items: ReadonlyMap<string, ItemRecord>;
  readonly hasJournal: boolean;
  /** Why the file was ignored, if it was. */
  readonly problem?: string;
}

export const partOf = (value: unknown): Fields => (isRecord(value) ? value : {});

function recordIn(stored: Fields): ItemRecord {
  const list = (name: string): readonly string[] | undefined =>
    stored[name] ? stringsIn(stored[name]) : undefined;
  const key = (name: string): string | undefined =>
    typeof stored[name] === 'number' ? String(stored[name]) : textIn(stored[name]);
  return {
    ...stored,
    last_pushed_hash: textIn(stored.last_pushed_hash),
    last_pushed_key: key('last_pushed_key'),
    gone_key: key('gone_key'),
    agreed: baselineIn(stored.agreed),
    marks: list('marks'),
    held: list('held'),
    drift: list('drift'),
    attempted_at: typeof stored.attempted_at === 'number' ? stored.attempted_at : undefined,
  };
}

function journalLines(files: Files, work: string): Fields[] | undefined {
  // Were it read while absent, every append to it would make the store read it again.
  const journal = files.list(resultsPath(work, '')).find(({ name }) => name === JOURNAL);
  return (journal && files.read(journal.path))?.text.split('\n').flatMap((line): Fields[] => {
    try {
      return [partOf(JSON.parse(line))];
    } catch {
      return [];
    }
  });
}

export function readState(files: Files, work: string): SyncState {
  const read = orRefusal(() => readJsonFile(files, statePath(work)));
  const stored = read instanceof BoardError ? {} : read;
  const journal = journalLines(files, work);
  const items = new Map(
    Object.entries(partOf(stored.items)).map(([id, record]) => [id, recordIn(partOf(record))]),
  );
  for (const { id, record } of journal ?? [])
    if (typeof id === 'string') items.set(id, recordIn(partOf(record)));
  const problem = read instanceof BoardError ? `${read.message} It is being made anew.` : undefined;
  return { stored, items, hasJournal: journal !== undefined, problem };
}

export const journalEntry = (work: string, id: string, record: ItemRecord): Change => ({
  kind: 'append',
  file: resultsPath(work, JOURNAL),
  text: `${canonicalJson({ id, record })}\n`,
});

/** Folds the journal, these records and these other keys into the file. Nothing, if that changes nothing. */
export function saveState(
  files: Files,
  work: string,
  state: SyncState,
  records: ReadonlyMap<string, ItemRecord>,
  others: Fields,
): Change[] {
  const isNews = (value: unknown, old: unknown): boolean => canonicalJson(value) !== canonicalJson(old);
  const hasNews =
    Object.entries(others).some(([name, value]) => isNews(value, state.stored[name] ?? {})) ||
    [...records].some(([id, record]) => isNews(record, state.items.get(id)));
  if (!hasNews && !state.hasJournal && !state.problem) return [];
  const items = Object.fromEntries([...state.items, ...records]);
  const journal: Change[] = state.hasJournal ? [{ kind: 'delete', file: resultsPath(work, JOURNAL) }] : [];
  return [...writeJsonFile(files, statePath(work), { ...state.stored, ...others, items }), ...journal];
}
