import assert from 'node:assert/strict';
import { Project, temporaryFolder } from '../support/project';
import {
  A,
  append,
  close,
  create,
  evAt,
  eventsIn,
  findingsOf,
  initialised,
  itemOf,
  lines,
  snapshot,
  TODO,
  update,
  worklog,
} from './support/log';

const CREATED = create(1, A, 'One');
const ON_MAIN = update(20, A, { priority: 'P0' });

/** Main edits an item and another tool compacts it; then a branch with older work is merged. */
async function merged(onTopic, topicLog) {
  const project = (await initialised(CREATED)).commit();
  project.git('checkout', '-q', '-b', 'topic');
  append(project, ...onTopic).commit();
  if (topicLog) project.write({ [TODO]: lines(...topicLog) }).commit();
  project.git('checkout', '-q', 'main');
  append(project, ON_MAIN).commit();
  project.write({ [TODO]: lines(snapshot(30, A, 20, { title: 'One', priority: 'P0' })) }).commit();
  project.git('merge', '-q', '--no-edit', 'topic');
  return project;
}

describe("worklog: work under another tool's snapshot", () => {
  it('reports only the events that git shows were never folded', async () => {
    const project = await merged([close(10, A)]);
    assert.ok(
      eventsIn(project).some(({ ev }) => ev === CREATED.ev),
      'the merge also brings back a folded event',
    );
    const { findings } = await project.run('lint');
    assert.deepEqual(
      findings.map(({ kind, line }) => [kind, eventsIn(project)[line - 1].ev]),
      [['covered-event', evAt(10)]],
    );
    assert.equal(itemOf(project, A).status, 'todo');
    await assert.rejects(project.run('worklog.compact'), /merge-rescue/);

    assert.deepEqual((await project.run('lint', { fix: true })).findings, []);
    assert.equal(itemOf(project, A).status, 'done');
    assert.equal(eventsIn(project).at(-1).rescued_from, evAt(10));
  });

  it('re-issues only what no later event overwrote, and only once', async () => {
    const project = await merged([
      update(10, A, { priority: 'P3', assignee: 'bo' }, { add: { labels: ['api', 'db'] } }),
      update(11, A, { priority: 'P1' }),
      update(25, A, {}, { del: { labels: ['db'] } }),
    ]);
    assert.deepEqual(project.ok('worklog', 'merge-rescue').events, [evAt(10)]);
    const { priority, assignee, labels } = itemOf(project, A);
    assert.deepEqual([priority, assignee, labels], ['P0', 'bo', ['api']]);
    assert.deepEqual(project.ok('worklog', 'merge-rescue').events, []);
  });

  it('finds the events behind a rival snapshot, which are in neither log', async () => {
    const project = await merged(
      [update(10, A, { assignee: 'bo' })],
      [snapshot(15, A, 10, { title: 'One', assignee: 'bo' })],
    );
    assert.match(findingsOf(project, 'covered-event')[0].message, /assignee → bo/);
    await project.run('worklog.mergeRescue');
    assert.deepEqual([itemOf(project, A).assignee, itemOf(project, A).priority], ['bo', 'P0']);
  });

  it('finds an event that a second compaction has since erased', async () => {
    const project = await merged([close(10, A)]);
    project.write({ [TODO]: lines(snapshot(40, A, 20, { title: 'One', priority: 'P0' })) }).commit();
    await project.run('worklog.mergeRescue');
    assert.equal(itemOf(project, A).status, 'done');
  });

  it('does not bring back an event that was reverted', async () => {
    const project = await merged([close(10, A)], [CREATED, update(25, A, { assignee: 'bo' })]);
    assert.deepEqual((await project.run('worklog.mergeRescue')).events, []);
  });

  it('only warns where git cannot tell: without a repository, and in a shallow clone', async () => {
    const full = await merged([close(10, A)]);
    const shallow = new Project({}, temporaryFolder());
    shallow.git('clone', '-q', '--depth', '1', `file://${full.root}`, '.');
    for (const project of [worklog(...eventsIn(full)), shallow]) {
      const { findings, fixed } = await project.run('lint', { fix: true });
      assert.deepEqual(
        [fixed, findings.map(({ severity, kind }) => [severity, kind])],
        [0, [['warning', 'covered-event']]],
      );
      assert.match(findings[0].message, /cannot tell/);
    }
  });
});
