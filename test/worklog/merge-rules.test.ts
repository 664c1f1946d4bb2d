import assert from 'node:assert/strict';
import { newBoard } from '../support/every-format';

describe("worklog: the logs' merge rules", () => {
  it('count as missing exactly when git would not merge the logs by union', async () => {
    const { project } = await newBoard('worklog');
    project.commit();
    const cases = [
      ['.work/todo.jsonl merge=union\r\n.work/done.jsonl merge=union\r\n'],
      ['*.jsonl text merge=union'],
      ['/.work/** merge=union'],
      ['', '*.jsonl\tmerge=union'],
      ['.claude/journal/*.jsonl merge=union'],
      ['old/todo.jsonl merge=union\nold/done.jsonl merge=union'],
      ['.work/todo.jsonl merge=union'],
      ['# *.jsonl merge=union'],
      ['.work merge=union\n.work/ merge=union'],
      ['*.jsonl merge=union\n.work/done.jsonl -merge'],
      ['*.jsonl merge=union\n*.jsonl eol=lf'],
      ['*.jsonl merge=union', '* binary'],
      ['*.jsonl merge=union-by-key'],
    ];
    for (const [outer, inner = ''] of cases) {
      project.write({ '.gitattributes': outer, '.work/.gitattributes': inner });
      const said = project.git('check-attr', 'merge', '.work/todo.jsonl', '.work/done.jsonl');
      const { findings } = await project.run('lint');
      assert.equal(
        findings.some(({ kind }) => kind === 'missing-setup'),
        said.split('\n').some((line) => !line.endsWith(': union')),
        `${outer} | ${inner}`,
      );
    }
  });
});
