import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { ulidOf } from '../../../src/formats/worklog/log/ulid';
import { CLI, Project } from '../../support/project';
import { create, eventsIn, initialised, itemOf } from '../../worklog/support/log';

const OUR_VARIABLES = /^(GH_|GITHUB_|GITEA_|FORGEJO_|WORKLOG_)|^PLAINBOARD_ALLOW$/;

/** No test may use a token of whoever runs it. */
export function setEnvironment(env) {
  for (const name of Object.keys(process.env)) if (OUR_VARIABLES.test(name)) delete process.env[name];
  Object.assign(process.env, env);
}

/** Gives each test a new tracker, and the environment that reaches it. */
export function useTracker(make) {
  const current = { tracker: undefined };
  beforeEach(async function () {
    current.tracker = await make(this);
    setEnvironment(current.tracker.env);
  });
  afterEach(async () => {
    setEnvironment({});
    await current.tracker?.close();
  });
  return current;
}

export const manyItems = (count) =>
  Array.from({ length: count }, (_, index) =>
    create(10 + index, ulidOf(Date.UTC(2026, 2, 2), index.toString(16).padStart(20, '0')), `Item ${index}`),
  );

/** One checkout of a project that syncs with a tracker. */
export class Clone {
  constructor(
    readonly project: Project,
    readonly tracker,
  ) {}

  static async of(tracker, events, settings = '') {
    const project = await initialised(...events);
    project.write({
      '.work/config.yml': `version: 1\nproject:\n  name: Shop\n${tracker.settings}${settings}`,
    });
    return new Clone(project, tracker);
  }

  run = (verb, input = {}, options = {}) =>
    this.project.run(verb, input, { allow: this.tracker.allow, ...options });
  sync = (input = {}, options = {}) =>
    this.run('worklog.sync', { retry_base_delay: 0.001, ...input }, options);
  set = (id, fields) => this.run('set', { id, fields });
  item = (id) => itemOf(this.project, id);
  events = () => eventsIn(this.project);
  ingested = () => this.events().filter(({ src }) => src);
  forget = () => fs.rmSync(this.project.path('.work/sync-state.json'));

  /** The built command line, with the tracker's host approved. */
  cli(...args) {
    this.project.env = { PLAINBOARD_ALLOW: this.tracker.allow.join('\n') };
    return this.project.start('worklog', ...args);
  }

  /** A real clone, which has the log and none of the state. */
  fork() {
    const other = new Project();
    other.git('clone', '-q', this.project.commit().root, '.');
    return new Clone(other, this.tracker);
  }

  merge(other) {
    other.project.commit();
    this.project.commit().git('pull', '-q', '--no-rebase', '--no-edit', other.project.root, 'main');
  }

  /** Syncs, and checks that neither side was written to. */
  async assertSettled(input = {}, options = {}) {
    const before = [this.project.snapshot(), this.tracker.writes()];
    const result = await this.sync(input, options);
    assert.deepEqual([this.project.snapshot(), this.tracker.writes()], before);
    return result;
  }
}

/** A result's counts without the zeros. */
export const tally = ({ counts }) =>
  Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0));

export const details = ({ entries }, sort) =>
  entries.flatMap((entry) => (entry.sort === sort ? entry.detail : [])).join('\n');

/** Runs a sync, and kills it once the server has carried out the request that `isLast` picks. Tells if it did. */
export async function killedSync({ project, tracker }, isLast, meanwhile = undefined) {
  const args = [CLI, 'worklog', 'sync', '--allow', tracker.allow[0]];
  const child = spawn(process.execPath, args, { cwd: project.root, stdio: 'ignore' });
  tracker.server.intercept = async (request, proceed) => {
    await meanwhile?.(request);
    const answer = await proceed();
    if (isLast(request)) child.kill('SIGKILL');
    return answer;
  };
  const [, signal] = await once(child, 'exit');
  tracker.server.intercept = (_request, proceed) => proceed();
  return signal === 'SIGKILL';
}
