import assert from 'node:assert/strict';
import { relative } from 'node:path';
import { parse } from 'yaml';
import { Project } from '../support/project';

export const BOARD = 'Shed.lanework';
export const THEN = '2026-03-01T08:00:00Z';

/** A UUID that is easy to tell apart, and whose first eight digits are its own. */
export const uuid = (n) => `${n.toString(16).padStart(8, '0')}-abcd-4000-8000-000000000000`;

export const [BOARD_ID, TODO, DOING, DONE] = [0xb0, 0xa1, 0xa2, 0xa3].map(uuid);
export const [A, B, C, D] = [1, 2, 3, 4].map(uuid);

export const file = (keys, body = '') => `---\n${keys}${keys && '\n'}---\n${body}`;

export const card = (title, order = 1024, extra = '', body = '') =>
  file(`schema: 1\nkind: card\ntitle: "${title}"\norder: ${order}${extra && '\n'}${extra}`, body);

export const lane = (title, order, extra = '') =>
  file(`schema: 1\nkind: lane\ntitle: "${title}"\norder: ${order}${extra && '\n'}${extra}`);

export const comment = (at, text, extra = '') =>
  file(`schema: 1\nkind: comment\ncreated: {at: ${at}}\nmodified: {at: ${at}}${extra && '\n'}${extra}`, text);

export const dependsOn = (id, board = BOARD_ID) =>
  file(`schema: 1\nkind: relation\nrel: depends-on\nto: lanework://${board}/${id}`);

export const root = (extra = '', id = BOARD_ID) =>
  file(`schema: 1\nkind: board\ntitle: "Shed"\nid: ${id}\ncreated: {at: ${THEN}}${extra && '\n'}${extra}`);

export const FIRST_GENERATION_ROOT = file(`schema: 1\ntitle: Shed\ncreated: ${THEN}\nmodified: ${THEN}`);

/** A board with three lanes. A name that ends in a UUID stands for that folder's index.md. */
export function boardFiles(files = {}, name = BOARD) {
  const all = {
    'index.md': root(),
    [TODO]: lane('To Do', 1024),
    [DOING]: lane('Doing', 2048),
    [DONE]: lane('Done', 3072),
    ...files,
  };
  return Object.fromEntries(
    Object.entries(all)
      .filter(([, text]) => text !== undefined)
      .map(([path, text]) => [`${name}/${path}${/-[\da-f]{12}$/i.test(path) ? '/index.md' : ''}`, text]),
  );
}

export class Kanban extends Project {
  constructor(files = {}, others = {}) {
    super({ ...boardFiles(files), ...others });
  }

  at = (...steps) => [BOARD, ...steps].join('/');
  has = (...steps) => this.exists(this.at(...steps));
  names = (...steps) => this.list(this.at(...steps));
  text = (...steps) => this.read(this.at(...steps, 'index.md'));
  keys = (...steps) => keysOf(this.text(...steps));

  /** Runs a verb on the board, as the servers do. */
  do(verb, input = {}, options = {}) {
    return this.run(verb, input, { board: BOARD, ...options });
  }

  board(name = BOARD) {
    const session = this.session({ board: name });
    return session.inspect(session.location());
  }

  titles = (name = BOARD) => this.board(name).tasks.map(({ title }) => title);

  /** Each finding as `severity kind path`. */
  async findings() {
    const { findings } = await this.do('lint');
    const within = (path) => relative(this.path(BOARD), path).replace(/\/index\.md$/, '');
    return findings.map(({ severity, kind, file }) => `${severity} ${kind} ${within(file)}`);
  }

  /** The verb must fail with this message, and change nothing. */
  async refuses(message, verb, input, options = {}) {
    const before = this.snapshot();
    await assert.rejects(this.do(verb, input, options), message);
    assert.deepEqual(this.snapshot(), before);
  }

  /** The files whose bytes an action changed, made or removed. */
  async touchedBy(action) {
    const before = this.snapshot();
    await action();
    const after = this.snapshot();
    return Object.keys({ ...before, ...after })
      .filter((name) => (before[name] ?? null) !== (after[name] ?? null))
      .map((name) => relative(BOARD, name).replace(/\/index\.md$/, ''))
      .sort();
  }
}

export const keysOf = (text) => parse(/^---\r?\n([^]*?)^---/m.exec(text)[1]);

export const isRecent = (time) => Math.abs(Date.parse(time) - Date.now()) < 120_000;

/** With each stamp of this test run spelled `NOW`. */
export const undated = (text) =>
  text.replace(/\d{4}-\d\d-\d\dT[\d:]+Z/g, (time) => (isRecent(time) ? 'NOW' : time));

export const V4 = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/;
