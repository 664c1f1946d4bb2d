import assert from 'node:assert/strict';
import { editors, eventually } from '../server/support/client';
import { boardOf, DONE, FORMATS } from './support/boards';
import { closeAll, connect } from './support/mcp-client';

describe('four agents in four worktrees', () => {
  afterEach(closeAll);

  for (const format of FORMATS)
    it(`never take the same ${format} task, by command line or by MCP`, async () => {
      const { project, ids } = await boardOf(format, ...'ABCDEF');
      const worktrees = ['north', 'east', 'south', 'west'].map((name) => project.commit().worktree(name));
      const clients = await Promise.all(worktrees.slice(2).map((worktree) => connect(worktree)));
      const claimers = [
        ...worktrees.slice(0, 2).map((worktree) => async () => {
          const result = await worktree.start('claim', '--json');
          return result.code === 0 ? result.json.id : result.error.code;
        }),
        ...clients.map(({ raw }) => async () => {
          const json = JSON.parse((await raw('claim')).content[0].text);
          return json.id ?? json.error.code;
        }),
      ];
      const taken = [];
      for (let round = 0; round < 2; round++)
        taken.push(...(await Promise.all(claimers.map((claim) => claim()))));
      assert.deepEqual(taken.sort(), [...ids, 'NOT_FOUND', 'NOT_FOUND'].sort());
    });

  for (const format of FORMATS)
    it(`are offered no ${format} task that another holds or has finished`, async () => {
      const { project, ids } = await boardOf(format, 'A', 'B', 'C');
      const worktree = project.commit().worktree('north');
      const { call } = await connect(project);
      const offered = async () => (await call('next')).tasks.map(({ title }) => title).sort();
      assert.deepEqual(await offered(), ['A', 'B', 'C']);
      for (const id of ids.slice(0, 2)) await worktree.run('claim', { id });
      await worktree.run('status', { id: ids[0], status: DONE[format] });
      assert.deepEqual(await offered(), ['C']);
      assert.equal(project.ok('next').count, 1);
      assert.match(project.ok('hook', 'banner').hookSpecificOutput.additionalContext, /Next: \S+ "C"$/m);
      await worktree.run('release', { id: ids[1] });
      assert.deepEqual(await offered(), ['B', 'C']);
    });

  for (const [format, status] of Object.entries({ kanban: 'Doing', worklog: 'in_progress' }))
    it(`leave alone a ${format} task that another has begun without a claim`, async () => {
      const { project, ids } = await boardOf(format, 'A');
      await project.commit().worktree('north').run('status', { id: ids[0], status });
      assert.match(project.refused(4, 'claim', ids[0]).message, /in progress in the worktree .*north/);
    });
});

describe("views of other worktrees' claims", () => {
  const start = editors();

  for (const format of FORMATS)
    it(`show a ${format} claim with its branch, for as long as it lasts`, async () => {
      const { project, ids } = await boardOf(format, 'Dig', 'Pour');
      const editor = await start(project.commit(), { views: true });
      const shown = () => {
        const { state, claim } = [...editor.boards.values()][0].tasks.get(ids[0]);
        return [state, claim?.branch];
      };
      await eventually(() => assert.deepEqual(shown(), ['ready', undefined]));
      const worktree = project.worktree('north');
      await worktree.run('claim', { id: ids[0] }, { as: 'agent-1' });
      await eventually(() => assert.deepEqual(shown(), ['active', 'north']));
      worktree.git('switch', '-qc', 'renamed');
      await eventually(() => assert.deepEqual(shown(), ['active', 'renamed']));
      await worktree.run('release', { id: ids[0] }, { as: 'agent-1' });
      await eventually(() => assert.deepEqual(shown(), ['ready', undefined]));
      await worktree.run('claim', { id: ids[0] });
      await worktree.run('status', { id: ids[0], status: DONE[format] });
      const untilMerged = format === 'manifest' ? ['done', undefined] : ['active', 'renamed'];
      await eventually(() => assert.deepEqual(shown(), untilMerged));
    });
});
