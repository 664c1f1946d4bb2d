import { join } from 'node:path';
import { isWithin } from '../../core/files/paths';
import { BoardError, orRefusal } from '../../core/model/errors';
import { UnreadableFile, type Files } from '../../core/model/files';
import { CARRIAGE_RETURNS, endsLinesWithCarriageReturns } from '../../core/text/lines';
import { parseTime } from '../../core/text/time';
import { findFrontmatter, readMapping } from '../../core/text/yaml/frontmatter';
import type { Mapping } from '../../core/text/yaml/mapping';
import { entriesIn, type KeptFile, type PortableState } from '../../operations/teamwork';
import { detailsOf, spell, stateOfWord, type Source, type SourceTask } from './source';

// A Backlog.md project: https://www.npmjs.com/package/backlog.md

type Fields = Record<string, unknown>;

interface Page {
  readonly fields: Fields;
  readonly body: string;
}

const ROOT_CONFIG = 'backlog.config.yml';
const NOT_DETAILS = [
  ...['id', 'title', 'status', 'labels', 'dependencies', 'milestone', 'priority', 'parent_task_id'],
  ...['created_date', 'ordinal'],
];
const OTHER_FOLDERS = { docs: 'document', decisions: 'decision', milestones: 'milestone', assets: 'asset' };
/** The comments with which its program finds the sections of a body. */
const SECTION_MARK = /^<!-- (?:SECTION:[A-Z_]+|AC|DOD|COMMENTS?):(?:BEGIN|END) -->\r?(?:\n|$)/gm;

const fieldsOf = ({ entries }: Mapping): Fields => Object.fromEntries(entries.map((e) => [e.key, e.value]));
const listOf = (value: unknown): string[] => [value].flat().map(spell).filter(Boolean);

function configIn(files: Files, path: string): Fields | undefined {
  const text = files.stat(path)?.kind === 'file' ? files.read(path)?.text : undefined;
  if (!text?.includes('project_name')) return undefined;
  const mapping = readMapping(text, { start: 0, end: text.length });
  const fields = fieldsOf(mapping);
  if ('project_name' in fields) return fields;
  if (mapping.problem) throw new UnreadableFile(path, mapping.problem.kind, mapping.problem.message);
  return undefined;
}

/** The project in this folder, or whose own folder this is. */
export function findBacklog(files: Files, path: string): { folder: string; config: Fields } | undefined {
  const atRoot = configIn(files, join(path, ROOT_CONFIG)) ?? configIn(files, join(path, '..', ROOT_CONFIG));
  for (const name of [...listOf(atRoot?.backlog_directory), 'backlog', '.backlog', '.']) {
    const folder = join(path, name);
    const config =
      configIn(files, join(folder, 'config.yml')) ?? (files.stat(join(folder, 'tasks')) && atRoot);
    if (config) return { folder, config };
  }
  return undefined;
}

function pagesIn(files: Files, home: string, folder: string, damaged: Map<string, string>): Page[] {
  const realHome = files.realPath(home);
  const entries = files.list(folder).filter(({ name }) => /(?<!^readme)\.md$/i.test(name));
  return entries.flatMap(({ path }) => {
    const skip = (why: string): [] => (damaged.set(path, why), []);
    // A link that came with a clone must not copy a private file into the new board.
    if (!isWithin(files.realPath(path), realHome)) return skip('it is a link to a file elsewhere');
    const file = orRefusal(() => files.read(path));
    if (!file || file instanceof BoardError)
      return skip(file instanceof UnreadableFile ? file.reason : 'it cannot be read');
    if (endsLinesWithCarriageReturns(file.text)) return skip(CARRIAGE_RETURNS);
    // Its program reads `assignee: @sam`, which YAML does not allow.
    const text = file.text.replace(/^((?:assignee|reporter):[ \t]*)(\[?@[^\r\n"']*)/gm, '$1"$2"');
    const frontmatter = findFrontmatter(text);
    if (!frontmatter?.closed) return skip('it has no frontmatter');
    const mapping = readMapping(text, frontmatter.yaml);
    if (mapping.problem) return skip(mapping.problem.message);
    return { fields: fieldsOf(mapping), body: text.slice(frontmatter.bodyStart).replace(SECTION_MARK, '') };
  });
}

export function fromBacklog(files: Files, { folder, config }: { folder: string; config: Fields }): Source {
  const damaged = new Map<string, string>();
  const pages = (...names: string[]): Page[] => pagesIn(files, folder, join(folder, ...names), damaged);
  const milestones = new Map(
    [...pages('archive', 'milestones'), ...pages('milestones')].map(({ fields }) => [
      fields.id,
      fields.title,
    ]),
  );
  const statuses = listOf(config.statuses);
  const first = spell(config.default_status) || statuses[0];
  const stateOf = (status: string): PortableState | null =>
    stateOfWord(status) ?? (status === statuses.at(-1) ? 'done' : status === first ? 'ready' : null);
  // It takes `1`, `task-1` and `TASK-001` for the same task.
  const keyOf = (id: string): string =>
    (/^\d/.test(id) ? `${spell(config.task_prefix) || 'task'}-${id}` : id)
      .toUpperCase()
      .replace(/(?<=[-.])0+(?=\d)/g, '');

  const portable = ({ fields, body }: Page, state = stateOf(spell(fields.status))): SourceTask => ({
    key: keyOf(spell(fields.id)),
    id: spell(fields.id),
    title: spell(fields.title),
    body,
    state,
    status: spell(fields.status) || undefined,
    isStatusNamed: state === stateOf(spell(fields.status)),
    dependsOn: listOf(fields.dependencies).map(keyOf),
    parent: listOf(fields.parent_task_id).map(keyOf)[0],
    labels: listOf(fields.labels),
    phase: spell(milestones.get(fields.milestone) ?? fields.milestone) || undefined,
    priority: spell(fields.priority) || undefined,
    holder: state === 'active' ? listOf(fields.assignee)[0]?.replace(/^@/, '') : undefined,
    created: parseTime(spell(fields.created_date).replace(/ (\d\d:\d\d)$/, 'T$1Z')),
    details: detailsOf(fields, NOT_DETAILS),
  });
  const { compare } = new Intl.Collator('en', { numeric: true });
  const inOrder = (name: string): Page[] =>
    pages(name).sort(
      ({ fields: a }, { fields: b }) =>
        Number(a.ordinal ?? Infinity) - Number(b.ordinal ?? Infinity) || compare(spell(a.id), spell(b.id)),
    );
  const tasks = [
    ...inOrder('tasks').map((page) => portable(page)),
    ...inOrder('completed').map((page) => portable(page, 'done')),
    ...inOrder('drafts').map((page) => portable(page, 'backlog')),
  ];
  const shelved = ['tasks', 'drafts'].flatMap((name) => pages('archive', name)).map((page) => portable(page));
  const kept = Object.entries(OTHER_FOLDERS).flatMap(([name, what]) =>
    entriesIn(files, join(folder, name)).map(({ path }): KeptFile => ({ what, path })),
  );
  return {
    ...{ path: folder, kind: 'backlog', tasks, shelved, passages: [] },
    files: [...kept, ...[...damaged.keys()].map((path) => ({ what: 'damaged file', path }))],
    notes: [...damaged].map(([path, why]) => `Not read as a task: ${path}: ${why}.`),
  };
}
