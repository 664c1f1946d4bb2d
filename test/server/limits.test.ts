import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import {
  MAX_FILE_BYTES,
  MAX_FRONTMATTER_BYTES,
  MAX_TASKS,
  MAX_YAML_DEPTH,
} from '../../src/core/model/limits';
import { taskFile } from '../support/dottasks';
import { doors, HANG, MANIFEST, SAND, SHED } from './support/boards';
import { askEverything, editors, eventually } from './support/client';

const START = { start: { line: 1, character: 5 }, end: { line: 1, character: 5 } };
const CAPPED = { nodeOptions: ['--max-old-space-size=256'], views: true };
const withField = (value) => taskFile('sand-door').replace('\n---', `\nx: ${value}\n---`);
const aliases = Array.from({ length: 9 }, (_, at) => `\nx${at + 1}: &a${at + 1} [${`*a${at},`.repeat(9)}]`);

describe('language server: past a limit', () => {
  const start = editors();
  const expectRefusal = (editor, name, pattern) =>
    eventually(() =>
      assert.match(
        editor.diagnostics
          .get(name)
          .map(({ message }) => message)
          .join(),
        pattern,
      ),
    );
  const expectServing = async (editor) =>
    assert.match((await editor.ask('hover', HANG, 'id: hang‸')).contents.value, /Hang the door/);

  it('names the limit that typed frontmatter passes, and goes on serving', async () => {
    const editor = await start(doors(), CAPPED);
    for (const [value, pattern] of [
      ['y'.repeat(MAX_FRONTMATTER_BYTES), /256 KiB/],
      ['['.repeat(MAX_YAML_DEPTH * 1000), /64|deep/],
      [`&a0 [y]${aliases.join('')}`, /alias/i],
    ]) {
      await editor.change(SAND, [{ text: withField(value) }]);
      await expectRefusal(editor, SAND, pattern);
      await askEverything(editor, SAND, START);
      await expectServing(editor);
    }
  });

  it('names the limit that a board on disk passes, serves the others, and reads it again once it shrinks', async () => {
    const project = doors().write({ [MANIFEST]: SHED });
    const editor = await start(project, CAPPED);
    await expectServing(editor);
    truncateSync(project.path(MANIFEST), MAX_FILE_BYTES + 1);
    await expectRefusal(editor, MANIFEST, /128 MiB/);
    await expectServing(editor);

    const headers = Array.from({ length: MAX_TASKS + 1 }, (_, index) => `## T${index} [todo] x\n`);
    project.write({ [MANIFEST]: headers.join('') });
    await expectRefusal(editor, MANIFEST, /200,?000 tasks/);
    await askEverything(editor, MANIFEST, START);
    await expectServing(editor);

    project.write({ [MANIFEST]: SHED });
    await eventually(async () =>
      assert.match((await editor.ask('hover', MANIFEST, '## k4‸d7e')).contents.value, /Paint/),
    );
  });
});
