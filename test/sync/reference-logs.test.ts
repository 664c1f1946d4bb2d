import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { referenceProject } from '../support/project';
import { fold } from '../worklog/support/log';
import { Clone, useTracker } from './support/clone';
import { github } from './support/trackers';

/** An issue as the format's own GitHub adapter writes it: no status, assignee, parent or labels of the item's. */
function issueFor({ id, title, body, level, kind, priority, status, milestone, external }) {
  const labels = ['worklog', `level:${level}`, `kind:${kind}`, kind === 'bug' && 'bug', priority];
  return {
    title,
    body: [`<!-- worklog:${id} -->`, body, `worklog id \`${id}\``].filter(Boolean).join('\n\n'),
    labels: labels.flatMap((name) => (name ? { name } : [])),
    milestone: milestone ? { title: milestone } : null,
    state: status === 'done' || status === 'cancelled' ? 'closed' : 'open',
    html_url: external.url,
    fate: undefined,
  };
}

describe('a first sync of a real log, whose tickets another tool made', () => {
  const current = useTracker(github);

  for (const name of ['upstream-0.24.4', 'upstream-spec-1.6', 'okf-plugin']) {
    it(`changes no field of ${name}, and duplicates no ticket`, async function () {
      const { tracker } = current;
      const project = referenceProject(this, `worklog/real/${name}`);
      project.write({ '.work/config.yml': `${tracker.settings}sync:\n  active_window_days: 100000\n` });
      for (const file of ['todo.jsonl', 'done.jsonl'])
        fs.renameSync(project.path(file), project.path(`.work/${file}`));
      const before = fold(project);
      const linked = before.filter(({ external }) => external?.key);
      const { issues } = tracker.server.repo;
      for (const item of linked) {
        while (issues.length < item.external.key) tracker.server.addIssue({ fate: 'deleted' });
        Object.assign(issues[item.external.key - 1], issueFor(item), { updated_at: '2026-12-01T00:00:00Z' });
      }
      assert.ok(linked.length > 10);

      const clone = new Clone(project, tracker);
      const result = await clone.sync();
      const unlinked = before.filter(
        ({ external, status, title, _orphan }) =>
          !external?.key && title && !_orphan && !/done|cancelled/.test(status),
      );
      assert.equal(result.counts.created, unlinked.length);
      const withoutLinks = (items) => items.map((item) => ({ ...item, external: undefined }));
      assert.deepEqual(withoutLinks(fold(project)), withoutLinks(before));
      await clone.assertSettled();
    });
  }
});
