import assert from 'node:assert/strict';
import { basename, dirname, relative } from 'node:path';
import { Project } from '../../support/project';

export const TRACKER = '.fake-tracker.json';
export const WIKI = '.git/wiki.git';

const MINTED =
  /\b(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\dA-HJKMNP-TV-Z]{26}|k(?!anb)[\da-hjkmnp-tv-z]{4})\b/g;
const TIME =
  /\d{4}-\d\d-\d\d(?:[T ][\d:.]+(?:Z|[-+][\d:]+)?)?|\b\d{8}[T-]\d{6}Z?|\b1\d{9,18}\b|\b\d\d:\d\d\b|\b\d+ (?:s|min|h)\b/g;
/** Traces of a first attempt: a spent mark on a Lanework claim, an import's second folder, a compaction's counts. */
const LEFTOVERS = /, not-in: [\w-]+|(?<=from-[a-z]+)-2|"history_lines":\d+|nonce\W+\w+|through\W+\w+/g;
const TRANSIENT = /\.locks\/|[.-]lock\b|\.tmp\b/;

/** What a write can leave outside the project's own files: in git, on the wiki, and in the user's folders. */
function elsewhere(project) {
  const below = (folder) =>
    project.exists(folder)
      ? Object.entries(new Project({}, project.path(folder)).snapshot()).map(([name, text]) => [
          `${folder}/${name}`,
          text,
        ])
      : [];
  // The launcher names the installation, and approvals are kept by a sum of the project's path.
  const own = [...below('../data'), ...below('../config')].map(([name, text]) => [
    name.replace(/[\da-f]{64}\//, ''),
    text?.replace(/^cli=.*/m, '') ?? null,
  ]);
  if (!project.exists('.git')) return own;
  const isClean = project.git('status', '--porcelain', '--untracked-files=no') === '';
  const git = [
    project.git('log', '--format=%s', '--name-only'),
    isClean ? 'All is committed' : '',
    project.read('.git/config'),
  ];
  const wiki = project.exists(WIKI)
    ? project.git('--git-dir', WIKI, 'log', '--format=%s', '--name-only')
    : '';
  return [...own, ...below('.git/hooks'), ['git', git.join('\n')], ['wiki', wiki]];
}

function ticketsOf(project) {
  return project.exists(TRACKER) ? Object.values(JSON.parse(project.read(TRACKER)).tickets) : [];
}

/** Describes projects in words that leave out what differs from one run to the next: times and fresh ids. */
export class Observer {
  constructor(original) {
    this.known = new Set(
      JSON.stringify(Object.entries(original.snapshot())).replaceAll('\\n', ' ').match(MINTED),
    );
  }

  private plain(project, text) {
    return text
      .replaceAll(dirname(project.root), '')
      .replace(/\b[\da-f]{40}\b/g, 'COMMIT')
      .replace(MINTED, (id) => (this.known.has(id) ? id : 'NEW'))
      .replace(TIME, 'TIME')
      .replace(LEFTOVERS, '')
      .replace(/@\d+|(?<=TIME)-\d+(?:-\d+)?/g, '');
  }

  /** Each line of each file but locks and temporaries. Blank ones are left out, since a failed append is blanked. */
  files(project) {
    const lines = [...Object.entries(project.snapshot()), ...elsewhere(project)].flatMap(([name, text]) =>
      text === null || TRANSIENT.test(name)
        ? []
        : text
            .split('\n')
            .filter((line) => line.trim())
            .map((line) => `${name}: ${line}`),
    );
    return this.plain(project, lines.join('\n')).split('\n').sort();
  }

  /** What is stored of each task, comment, attachment and lane, by the first word of its title. Fails on a broken board. */
  things(project) {
    const things = {};
    const note = (title, ...facts) =>
      (things[title.split(' ')[0]] ??= []).push(this.plain(project, JSON.stringify([title, ...facts])));
    for (const { item } of ticketsOf(project)) note(`ticket:${item.title}`);
    const session = project.session();
    for (const location of session.boards()) {
      const board = session.inspect(location);
      const place = relative(project.root, location.path);
      note(`board:${location.format}`, place, board.loadError?.message);
      for (const { name, id } of board.statuses) if (id) note(`lane:${name}`, place);
      for (const { kind } of board.hiddenTasks()) note(`hidden:${kind}`);
      // A manifest's archive gains a task before the manifest loses it, and until then the live one counts.
      const shelved = board.shelved().filter(({ id }) => location.format !== 'manifest' || !board.find(id));
      for (const task of [...board.tasks, ...shelved]) {
        const { id, title, status, claim, shelf, phase, labels, dependencies } = task;
        note(title, place, id, status, claim?.by, shelf, phase, labels, board.body(task));
        const peers =
          location.format === 'kanban' && !shelf
            ? board.tasks.filter((other) => other.status === status)
            : [];
        for (const other of peers.slice(peers.indexOf(task) + 1))
          note(`order:${place}:${status}:${title}:${other.title}`.replaceAll(' ', '_'));
        for (const { ref } of dependencies)
          note(`needs:${title.split(' ')[0]}:${this.plain(project, basename(ref))}`);
        for (const { text } of board.comments?.(task) ?? []) note(`comment:${text}`, title);
        for (const { name } of board.attachments?.(task) ?? []) note(`file:${name}`, title);
        const brief = board.brief?.(task);
        if (brief) note(`brief:${title}`);
        const { key } = board.ownFields(task).external ?? {};
        if (key) note(`link:${title}`, key);
        if (task.state === 'ready') note(`ready:${title}`);
      }
    }
    for (const versions of Object.values(things)) versions.sort();
    return things;
  }
}

export function assertOldOrNew(left, before, after) {
  for (const name of Object.keys({ ...left, ...before, ...after })) {
    const [found, ...allowed] = [left, before, after].map((things) => things[name]?.join('\n    '));
    // Work may have to wait for the rerun, but none may be let through. Two cards need not share a lane meanwhile.
    if (/^(?:ready|order):/.test(name) && found === undefined) continue;
    assert.ok(
      allowed.includes(found),
      `${name} is\n    ${found}\n  but was\n    ${allowed[0]}\n  and becomes\n    ${allowed[1]}`,
    );
  }
}

export function assertHasLines(actual, expected, context) {
  const counts = new Map();
  for (const line of actual) counts.set(line, (counts.get(line) ?? 0) + 1);
  const missing = expected.filter((line) => counts.set(line, (counts.get(line) ?? 0) - 1).get(line) < 0);
  assert.ok(missing.length === 0, [context.trim(), ...missing.slice(0, 3)].join('\n  missing: '));
}

export function assertSameThings(actual, expected, context) {
  for (const name of Object.keys({ ...actual, ...expected }))
    assert.ok(
      `${actual[name]}` === `${expected[name]}`,
      `${context}: ${name} is\n    ${actual[name]}\n  not\n    ${expected[name]}`,
    );
}
