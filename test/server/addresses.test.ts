import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { tree } from '../support/dottasks';
import { Project, temporaryFolder } from '../support/project';
import { HANG, SAND } from './support/boards';
import { editors, eventually } from './support/client';

const ODD = 'my board #1 100% (a+b) %20 @é?';
const files = () => tree({ 'sand-door': {}, 'hang-door': { deps: ['sand-door', 'gone'] } });
const escapeAll = (path) =>
  `file://${[...Buffer.from(path)].map((byte) => (byte === 47 ? '/' : `%${byte.toString(16)}`)).join('')}`;

describe('language server: addresses', () => {
  const start = editors();

  /** Each gives the folder as the editor names it, and the way in which the editor writes a path. */
  const SPELLINGS = {
    'a name full of the characters that addresses reserve': (root) => [
      root,
      (path) => pathToFileURL(path).href,
    ],
    'an editor that escapes other characters than Node does': (root) => [root, escapeAll],
    'a folder named with a closing slash': (root) => [
      `${root}/`,
      (path) => `file://localhost${pathToFileURL(path).pathname}`,
    ],
    // VS Code writes a drive letter in lower case and Windows in upper. A link stands in for that here.
    'a folder that the system spells in another case'(root) {
      const lower = root.replace('/C:/', '/c:/');
      symlinkSync(join(root, '..'), join(lower, '..'));
      return [lower, (path) => pathToFileURL(path).href.replace('/c:/', '/c%3A/')];
    },
  };

  for (const [name, spell] of Object.entries(SPELLINGS)) {
    it(`checks, navigates and fixes under ${name}`, async () => {
      const project = new Project(files(), join(temporaryFolder(), 'C:', ODD));
      const [root, address] = spell(project.root);
      const editor = await start({ root });
      editor.uri = (file) => address(join(root, file));
      await editor.expectProblems(`${HANG} dependency-missing gone`);

      await editor.type(HANG, 'gone', 'sand-dor');
      await editor.expectProblems(`${HANG} dependency-missing sand-dor`);
      assert.equal(editor.all('textDocument/publishDiagnostics').at(-1).uri, editor.uri(HANG));
      const [{ targetUri }] = await editor.ask('definition', HANG, '[sand-‸door');
      const [{ target }] = await editor.askFile('documentLink', HANG);
      for (const uri of [targetUri, target]) assert.equal(fileURLToPath(uri), join(root, SAND));

      await editor.act(HANG, 'sand-‸dor', /^Remove/);
      await editor.save(HANG);
      await editor.ask('rename', HANG, '[sand-‸door', { newName: 'plane-door' });
      await eventually(() => assert.deepEqual(project.ok('show', 'hang-door').depends_on, ['plane-door']));
    });
  }
});
