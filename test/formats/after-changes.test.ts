import assert from 'node:assert/strict';
import fc from 'fast-check';
import { board as dottasks } from '../../bench/boards/dottasks';
import { board as kanban } from '../../bench/boards/kanban';
import { board as manifest } from '../../bench/boards/manifest';
import { board as worklog } from '../../bench/boards/worklog';
import { seedTasks } from '../../bench/tasks';
import { OverlayFiles } from '../../src/core/files/overlay';
import { ancestors } from '../../src/core/files/paths';
import { taskViews } from '../../src/operations/views';
import { Project } from '../support/project';

const SEEDS = seedTasks(7);
const AT_FIRST = 4;
const index = fc.nat(SEEDS.length - 1);

/** Any task may come to depend on any other, on itself, or on one that is yet to be added. */
const step = fc.record({
  index,
  change: fc.oneof(
    { arbitrary: fc.record({ deps: fc.uniqueArray(index, { maxLength: 2 }) }), weight: 8 },
    { arbitrary: fc.record({ state: fc.constantFrom('todo', 'doing', 'done') }), weight: 2 },
    { arbitrary: fc.constant({ title: 'The same work', description: 'As the other.' }), weight: 3 },
    { arbitrary: fc.constant('remove'), weight: 1 },
  ),
  isChecked: fc.boolean(),
});

const idsOf = (tasks) => tasks.map(({ id }) => id);

const seen = (board) => ({
  tasks: [...taskViews(board)],
  sections: board.sections?.(),
  findings: board
    .findings()
    .map(({ kind, file, span, message }) => `${kind} ${file}:${span.start} ${message}`)
    .sort(),
});

describe('a board that is read again and again as its tasks change', () => {
  for (const maker of [dottasks, kanban, manifest, worklog]) {
    it(`${maker.format}: has the tasks and findings of a first reading`, () => {
      const first = maker.files(SEEDS.slice(0, AT_FIRST));
      const project = new Project(first);
      const kinds = new Set();
      const property = fc.property(fc.array(step, { minLength: 12, maxLength: 24 }), (steps) => {
        const session = project.session();
        const location = session.location();
        const host = { ...session.host, files: new OverlayFiles(session.host.files, Date.now) };
        const tasks = new Map(SEEDS.slice(0, AT_FIRST).map((task) => [task.index, task]));
        let [texts, board] = [first, session.inspect(location, host)];
        const writes = [];
        for (const { index, change, isChecked } of steps) {
          if (change === 'remove') tasks.delete(index);
          else tasks.set(index, { ...(tasks.get(index) ?? SEEDS[index]), ...change });
          const [before, after] = [texts, (texts = maker.files([...tasks.values()]))];
          const changed = Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
          const paths = changed.flatMap((name) => {
            const [path, text] = [project.path(name), after[name]];
            const folders = [...ancestors(path)]
              .filter((folder) => folder.startsWith(location.path))
              .slice(1, -1);
            writes.push((files) => {
              if (text !== undefined) return files.setText(path, text);
              files.apply({ kind: 'delete', file: path });
              for (const file of folders) files.apply({ kind: 'prune', file });
            });
            writes.at(-1)(host.files);
            return name in before && name in after ? path : [path, ...folders];
          });
          board = board.afterChanges?.(paths, host) ?? session.inspect(location, host);
          if (!isChecked) continue;
          const other = project.session();
          const files = new OverlayFiles(other.host.files, Date.now);
          for (const write of writes) write(files);
          assert.deepEqual(seen(board), seen(other.inspect(location, { ...other.host, files })));
          for (const task of board.tasks) {
            const expected = board.tasks.filter(({ dependencies }) =>
              dependencies.some(({ target }) => target === task),
            );
            assert.deepEqual(idsOf(board.dependants(task)), idsOf(expected));
            assert.equal(task.ownState, task.state === 'blocked' ? 'ready' : task.state);
          }
          for (const { kind } of board.findings()) kinds.add(kind);
        }
      });
      fc.assert(property, { seed: 10, numRuns: 60 });
      assert.ok(kinds.has('cycle') && kinds.has('dependency-missing'), [...kinds].join());
    });
  }
});
