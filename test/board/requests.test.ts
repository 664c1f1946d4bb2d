import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { tree } from '../support/dottasks';
import { Project } from '../support/project';
import { PNG } from './support/boards';
import { BoardHost } from './support/host';

describe("a page's requests", () => {
  let project, host, page;

  before(async () => {
    const pixel = Buffer.from(PNG, 'base64');
    project = new Project({
      ...tree({ sand: {} }),
      '.tasks/build/grain sample.png': pixel,
      'private/photo.png': pixel,
    });
    symlinkSync(project.path('private'), project.path('.tasks/build/linked'));
    host = await BoardHost.start(project.root);
    page = await host.connect();
  });
  after(() => host.stop());
  beforeEach(() => (host.effects.length = 0));

  it('are refused, and change nothing, unless they fit their schema', async () => {
    const before = project.snapshot();
    const gesture = (step) => ['gesture', { label: 'Bad', steps: [step] }];
    const malformed = [
      gesture({ kind: 'verb', verb: 'remove', input: { id: 'sand' } }),
      gesture({ kind: 'move', id: 'sand', status: 'DONE', was: { held: true, values: {} } }),
      gesture({ kind: 'set', id: 'sand', field: 'title', value: 7 }),
      ['gesture', null],
      ['attach', { id: 'sand', name: 'a', base64: 'not base64!' }],
      ['act', { verb: 'remove', key: 'sand' }],
    ];
    for (const [name, params] of malformed) assert.equal((await page.send(name, params)).error.code, 'USAGE');
    for (const name of ['constructor', 'run']) assert.equal(await page.send(name), undefined);
    assert.deepEqual(project.snapshot(), before);
    assert.deepEqual(host.effects, []);
  });

  it('get images from within the board', async () => {
    assert.equal(
      await page.ok('image', { id: 'sand', address: 'grain%20sample.png' }),
      `data:image/png;base64,${PNG}`,
    );
    assert.equal((await page.send('image', { id: 'sand', address: 'sand.md' })).error.code, 'NOT_FOUND');
  });

  it('reach no file outside it, by path or by link', async () => {
    for (const address of [
      '../../private/photo.png',
      '..%2F..%2Fprivate/photo.png',
      'linked/photo.png',
      project.path('private/photo.png'),
    ]) {
      assert.match((await page.send('image', { id: 'sand', address })).error.message, /outside the board/);
      assert.match((await page.send('openLink', { id: 'sand', address })).error.message, /outside the board/);
    }
    assert.match(
      (await page.send('openFile', { file: project.path('private/photo.png') })).error.message,
      /outside/,
    );
    assert.deepEqual(host.effects, []);
  });

  it('open the web and the board, and nothing else', async () => {
    await page.ok('openLink', { id: 'sand', address: 'https://example.test/a' });
    await page.ok('openLink', { id: 'sand', address: 'sand.md#notes' });
    assert.ok((await page.send('openLink', { id: 'sand', address: 'command:workbench.action.quit' })).error);
    assert.deepEqual(host.effects, [
      ['openWeb', 'https://example.test/a'],
      ['openFile', project.path('.tasks/build/sand.md'), false],
    ]);
  });

  it('write nothing in Restricted Mode', async () => {
    const restricted = await BoardHost.start(project.root, { trusted: false });
    try {
      const before = project.snapshot();
      const steps = [{ kind: 'move', id: 'sand', status: 'IN_PROGRESS' }];
      const { send, received } = await restricted.connect();
      const { error } = await send('gesture', { label: 'Move', steps });
      assert.match(error.message, /Restricted Mode/);
      assert.match(received.find(({ delta }) => delta).delta.board.writeError, /Restricted Mode/);
      assert.deepEqual(project.snapshot(), before);
    } finally {
      await restricted.stop();
    }
  });
});
