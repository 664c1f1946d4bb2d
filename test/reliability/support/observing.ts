import assert from 'node:assert/strict';
import { basename, relative } from 'node:path';

const MINTED =
  /\b(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\dA-HJKMNP-TV-Z]{26}|k(?!anb)[\da-hjkmnp-tv-z]{4})\b/g;
const TIME =
  /\d{4}-\d\d-\d\d(?:[T ][\d:.]+(?:Z|[-+][\d:]+)?)?|\b\d{8}[T-]\d{6}Z?|\b1\d{9,18}\b|\b\d\d:\d\d\b|\b\d+ (?:s|min|h)\b/g;
/** Traces of a first attempt: a spent mark on a Lanework claim, an import's second folder, a compaction's counts. */
const LEFTOVERS = /, not-in: [\w-]+|(?<=from-[a-z]+)-2|"history_lines":\d+|"through":"\w+"/g;
const TRANSIENT = /\.locks\/|[.-]lock\b|\.tmp\b/;

/** Describes projects in words that leave out what differs from one run to the next: times and fresh ids. */
export class Observer {
  constructor(original) {
    this.known = new Set(
      JSON.stringify(Object.entries(original.snapshot())).replaceAll('\\n', ' ').match(MINTED),
    );
  }

  private plain(project, text) {
    return text
      .replaceAll(project.root, '')
      .replace(MINTED, (id) => (this.known.has(id) ? id : 'NEW'))
      .replace(TIME, 'TIME')
      .replace(LEFTOVERS, '')
      .replace(/@\d+|(?<=TIME)-\d+-\d+/g, '');
  }

  /** Each line of each file but locks and temporaries. Blank ones are left out, since a failed append is blanked. */
  files(project) {
    const lines = Object.entries(project.snapshot()).flatMap(([name, text]) =>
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
        for (const { ref } of dependencies)
          note(`needs:${title.split(' ')[0]}:${this.plain(project, basename(ref))}`);
        for (const { text } of board.comments?.(task) ?? []) note(`comment:${text}`, title);
        for (const { name } of board.attachments?.(task) ?? []) note(`file:${name}`, title);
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
    // Work may have to wait for the rerun, but none may be let through.
    if (name.startsWith('ready:') && found === undefined) continue;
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
