import assert from 'node:assert/strict';
import { Project } from '../../support/project';

export const MANIFEST = '.claude/TASKS.md';
export const ARCHIVE = '.claude/TASKS_ARCHIVE.md';
export const FLIPS = '.local/tasks/status.d';
export const STATUS_LOG = '.local/tasks/status.log';
export const SET_ASIDE = '.local/tasks/set-aside.log';
export const LOCK = '.local/tasks/.reconcile.lock';

/** 2026-09-21T14:13:20Z */
export const EPOCH = 1_790_000_000;

/** A flip's line, `seconds` after EPOCH. */
export const line = (seconds, id, status, extras = '') =>
  `${EPOCH + seconds}\tana@7\t${id}\t${status}\ttz:+00:00${extras && ` ${extras}`}\n`;

/** One file for each `[id, status, extras]`, a second apart. */
export const flips = (...entries) =>
  Object.fromEntries(
    entries.map(([id, status, extras], index) => [
      `${FLIPS}/${EPOCH + index}000-7-0000.log`,
      line(index, id, status, extras),
    ]),
  );

/** Today's date, and any other from the run, which may cross midnight. */
export const undated = (text) => text.replace(/(?!2026-09-2)\d{4}-\d\d-\d\d/g, 'DAY');

/** Most tests run verbs in this process. `cli` and `exits` go through `plainboard manifest`. */
export class Board extends Project {
  constructor(text, files = {}) {
    super({ [MANIFEST]: text, ...files });
  }

  get text() {
    return this.read(MANIFEST);
  }

  do(verb, input = {}, options = {}) {
    return this.run(`manifest.${verb}`, input, options);
  }

  async statuses() {
    const { tasks } = await this.run('list', { all: true });
    return Object.fromEntries(tasks.map(({ id, status }) => [id, status]));
  }

  async kinds() {
    return (await this.run('lint')).findings.map(({ kind }) => kind);
  }

  get journal() {
    const text = this.list('.claude/journal').map((name) => this.read(`.claude/journal/${name}`));
    return text
      .join('')
      .split('\n')
      .filter(Boolean)
      .map((event) => JSON.parse(event));
  }

  /** The board as the editor's views get it. */
  get model() {
    const session = this.session();
    return session.read(session.location());
  }

  /** A verb that must be refused for this reason, and change nothing. */
  async refuses(reason, verb, input = {}, options = {}) {
    const before = this.snapshot();
    await assert.rejects(this.run(verb, input, options), reason);
    assert.deepEqual(this.snapshot(), before);
  }

  exits(code, ...args) {
    const result = this.cli('manifest', ...args);
    assert.equal(result.code, code, result.stderr || result.stdout);
    return result;
  }
}

export const BRIEF = {
  intent: 'Keep the rain out.',
  decisions: 'Use felt.',
  pointers: 'shed/roof.md',
  rejected: 'None — there was no other way.',
  doneWhen: 'The floor stays dry.',
  gotchas: 'The ladder is short.',
};

export const entry = (ref, more = {}) => ({
  ref,
  title: `Task ${ref}`,
  do: `Do ${ref}.`,
  doneWhen: `${ref} is done.`,
  effort: 'S',
  brief: BRIEF,
  ...more,
});
