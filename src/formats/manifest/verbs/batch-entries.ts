import { cyclicGroups, spellPath } from '../../../core/graph/cycles';
import type { NewTask } from '../../../core/model/board';
import { usage } from '../../../core/model/errors';
import { isRecord } from '../../../core/text/yaml/mapping';
import type { ManifestBoard } from '../board';
import { BRIEF_HEADINGS, renderBrief } from '../brief';
import { findAnywhere } from '../planner';
import { newBlock } from '../plans/new-task';
import { fieldsOf, textIn, textsIn, type JsonObject, type Problems } from './json-input';

const FIELD_KEYS =
  'do doneWhen effort exec model reasoning priority path createdBy from source verified blocker waitsOn verify why default undoCost'.split(
    ' ',
  );
const PLACEHOLDER = /^(?:n\/a|none|nil|null|tbd|todo|[-–—]|\.{3}|…|)\.?$/i;
const MAY_BE_NONE = ['decisions', 'rejected', 'gotchas'];

/** A task of a batch. Its dependencies are as typed: ids, or `@ref` for another entry. */
export interface Entry extends NewTask {
  readonly ref: string;
  readonly brief: string;
  /** The draft that it came from. */
  readonly draft?: string;
}

function briefOf(brief: unknown): string {
  if (!isRecord(brief)) throw usage('"brief" is required.');
  const names = Object.keys(BRIEF_HEADINGS);
  fieldsOf(brief, names);
  for (const name of names) {
    const text = typeof brief[name] === 'string' ? brief[name].trim() : '';
    const mayBeNone = MAY_BE_NONE.includes(name);
    if (!PLACEHOLDER.test(text) && (mayBeNone || !/^none\s*[-–—]/i.test(text))) continue;
    throw usage(`brief.${name} needs real content${mayBeNone ? ', or "None — <why>"' : ''}.`);
  }
  return renderBrief(brief);
}

function entryOf(object: JsonObject, defaultPath: string | undefined): Entry {
  const [ref = '', title = ''] = ['ref', 'title', 'do', 'doneWhen', 'effort'].map((key) =>
    textIn(object, key),
  );
  const { brief, draft = null, status = 'todo', area } = object;
  if (status !== 'todo' && status !== 'backlog') throw usage('"status" must be todo or backlog.');
  const own = ['ref', 'title', 'brief', 'draft', 'status', 'area', 'deps'];
  const given = Object.entries(object).filter(([key, value]) => !own.includes(key) && value !== null);
  return {
    ref,
    title,
    status,
    dependsOn: textsIn(object, 'deps'),
    labels: typeof area === 'string' ? [area] : textsIn(object, 'area'),
    fields: { ...(defaultPath && { path: defaultPath }), ...fieldsOf(Object.fromEntries(given), FIELD_KEYS) },
    brief: briefOf(brief),
    draft: draft === null ? undefined : textIn(object, 'draft'),
  };
}

export function entriesOf(
  objects: readonly JsonObject[],
  problems: Problems,
  defaultPath: string | undefined,
): Entry[] {
  const byRef = new Map<string, Entry>();
  objects.forEach((object, index) => {
    const entry = problems.attempt(`tasks[${index}]`, () => entryOf(object, defaultPath));
    if (entry && byRef.has(entry.ref))
      problems.add(`tasks[${index}]`, `The ref "${entry.ref}" is used twice.`);
    else if (entry) byRef.set(entry.ref, entry);
  });
  const entries = [...byRef.values()];
  const needed = ({ dependsOn }: Entry): Entry[] =>
    dependsOn.flatMap((dep) => (dep.startsWith('@') ? (byRef.get(dep.slice(1)) ?? []) : []));
  for (const group of cyclicGroups(entries, needed))
    problems.add('deps', `These would form a cycle: ${spellPath(group.map(({ ref }) => `@${ref}`))}`);
  return entries;
}

/** `ids` gives the id behind each ref. */
export function resolveDependencies(
  board: ManifestBoard,
  typed: readonly string[],
  ids: ReadonlyMap<string, string>,
): string[] {
  const resolve = (dep: string): string => {
    const id = dep.startsWith('@') ? ids.get(dep.slice(1)) : findAnywhere(board, dep).id;
    if (id === undefined) throw usage(`The dependency "${dep}" names no entry of this batch.`);
    if (board.find(id)?.status === 'forbidden')
      throw usage(`${id} is forbidden, so nothing that depends on it could start.`);
    return id;
  };
  return [...new Set(typed.map(resolve))];
}

export const blockOfEntry = (board: ManifestBoard, entry: Entry, ids: ReadonlyMap<string, string>): string =>
  newBlock(board, ids.get(entry.ref) ?? '', {
    ...entry,
    dependsOn: resolveDependencies(board, entry.dependsOn, ids),
  });
