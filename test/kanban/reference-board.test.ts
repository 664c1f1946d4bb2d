import assert from 'node:assert/strict';
import { referenceProject } from '../support/project';
import { undated } from './support';

const REFERENCE = 'kanban/real/board-runner-discovery';

describe('Lanework: the reference board', () => {
  it('reads as expected, and neither reading nor opening it changes a byte', async function () {
    const project = referenceProject(this, REFERENCE);
    const expected = JSON.parse(project.read('expected.json'));
    const before = project.snapshot();

    const { title, id, lanes } = project.ok('kanban', 'lanes');
    const { tasks } = project.ok('list', '--all');
    const shown = await Promise.all(tasks.map((task) => project.run('show', { id: task.id })));
    const names = (attachments) => attachments.map(({ name }) => name);
    const session = project.session();
    const board = session.read(session.location());
    const cardOf = (task) => ({
      id: task.id,
      title: task.title,
      order: task.order,
      modified: task.modified,
      labels: board.find(task.id).item.index.traits.labels.map(({ type, text }) => ({ kind: type, text })),
      waiting: task.state === 'waiting',
      attachments: names(task.attachments),
      comments: task.comments.map((comment) => ({
        id: comment.id,
        created: comment.at,
        author: comment.by,
        inReplyTo: comment.replyTo ?? null,
        attachments: names(comment.attachments),
      })),
    });
    assert.deepEqual([title, id, tasks.length], [expected.title, expected.id, expected.cardCount]);
    assert.deepEqual(
      lanes.map(({ id, title, order, width, collapsed }) => {
        const cards = shown.filter(({ status }) => status === title).map(cardOf);
        return { id, title, order, width, collapsed, cards };
      }),
      expected.lanes,
    );
    assert.equal(project.ok('kanban', 'trash').items.length, expected.trashCount);
    assert.deepEqual(project.ok('lint', '--fix').findings, []);
    assert.equal((await project.run('heal')).fixed, 0);
    for (const task of tasks) assert.equal((await project.run('heal', { id: task.id })).fixed, 0);
    assert.deepEqual(project.snapshot(), before);
  });

  it('rewrites each card with no change but its stamp', async function () {
    const project = referenceProject(this, REFERENCE);
    for (const { id, title, labels, path } of project.ok('list', '--all').tasks) {
      const name = path.slice(project.root.length);
      const before = project.read(name);
      const { body } = await project.run('show', { id });
      await project.run('set', { id, fields: { title, body, labels: labels.join(', ') } });
      assert.equal(undated(project.read(name)), before.replace(/^modified: .*/m, 'modified: {at: NOW}'));
    }
  });
});
