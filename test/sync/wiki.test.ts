import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { relink } from '../../src/formats/worklog/sync/wiki-links';
import { Project } from '../support/project';
import { A, create } from '../worklog/support/log';
import { Clone, details, tally, useTracker } from './support/clone';
import { gitea } from './support/trackers';

const LEDGER = '.work/published.json';
const plan = (title, text = '') => ({ draft: `# ${title}\n\n${text}\n\n## Tasks\n\n- [ ] Sand\n` });

describe('publishing to a real Gitea wiki', () => {
  const current = useTracker(gitea);
  const root = () => `${current.tracker.server.origin}/${current.tracker.project}/wiki`;
  const addPage = (title) =>
    current.tracker.call('POST', '/wiki/new', { title, content_base64: btoa('By hand') });
  const page = async (name) => {
    const { content_base64, commit_count } = await current.tracker.call('GET', `/wiki/page/${name}`);
    return { text: Buffer.from(content_base64, 'base64').toString(), revisions: commit_count };
  };

  async function documented(settings = '') {
    const wikiOnly = { ...current.tracker, settings: 'ticketing:\n  system: none\n' };
    const wiki = `wiki:\n  system: gitea-wiki\n  root_url: ${root()}\n`;
    const clone = await Clone.of(wikiOnly, [create(0, A, 'Sand the door')], wiki + settings);
    await clone.run('worklog.renderRoadmap');
    return clone;
  }

  it('asks for a first page, and then publishes each page once, from whichever clone', async () => {
    const clone = await documented();
    await clone.run('worklog.capturePlan', plan('Doors'));
    await clone.run('worklog.snapshotRoadmap');
    await clone.run('worklog.report', { save: 'write' });
    assert.match((await clone.sync()).warnings.join(), /needs its first page/);
    assert.equal(clone.project.exists(LEDGER), false);

    await addPage('Home');
    const other = clone.fork();
    assert.deepEqual(tally(await clone.assertSettled({}, { dryRun: true })), { published: 4 });
    assert.deepEqual(tally(await clone.sync()), { published: 4 });
    await other.sync();
    const ledger = JSON.parse(clone.project.read(LEDGER));
    assert.equal(other.project.read(LEDGER), clone.project.read(LEDGER));
    assert.equal((await current.tracker.call('GET', '/wiki/pages')).length, 5);
    for (const { url } of Object.values(ledger))
      assert.equal((await page(url.slice(root().length + 1))).revisions, 1);
    assert.ok((await page('Roadmap')).text.includes(`](${ledger['plan/doors'].url})`));
    current.tracker.server.requests.length = 0;
    await clone.assertSettled();
    assert.deepEqual(current.tracker.server.requests, []);

    await clone.set(A, { title: 'Plane the door' });
    fs.appendFileSync(clone.project.path(ledger['plan/doors'].source), '\nAn afterthought\n');
    assert.deepEqual(tally(await clone.sync()), { published: 1 });
    assert.match((await page('Roadmap')).text, /Plane the door/);
    assert.equal((await page('Plan-doors')).revisions, 1);
  });

  it('chains superseded plans, links to files, and leaves a page made by hand alone', async () => {
    await addPage('Roadmap');
    await current.tracker.call('POST', '/contents/src/a b.txt', { content: btoa('In the repository') });
    const clone = await documented();
    clone.project.write({ 'src/a b.txt': '' });
    await clone.run('worklog.capturePlan', plan('Doors', 'See [the code](../../src/a%20b.txt).'));
    assert.match(details(await clone.sync(), 'failed'), /someone else's page/);
    await clone.run('worklog.capturePlan', { ...plan('Better doors'), supersedes: 'doors' });
    await clone.sync();
    const [old, next] = [await page('Plan-doors'), await page('Plan-better-doors')];
    assert.ok(
      old.text.startsWith(`> **Superseded** by [Better doors](${root()}/Plan-better-doors).\n\n# Doors`),
    );
    assert.ok(next.text.startsWith(`> Supersedes [Doors](${root()}/Plan-doors).`));
    assert.equal((await page('Roadmap')).text, 'By hand');
    await current.tracker.call('PATCH', '', { private: false });
    const linked = await fetch(/the code\]\((.*)\)/.exec(old.text)[1]);
    assert.match(await linked.text(), /In the repository/);
  });

  it("publishes a report as it is written, with the token in none of git's arguments", async () => {
    await addPage('Home');
    const clone = await documented('status:\n  publish: true\n');
    const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
    const spy = new Project({
      git: `#!/bin/sh\necho "$@" >> "$0.log"\ncat .git/config >> "$0.log" 2>/dev/null\nexec ${git} "$@"\n`,
    });
    fs.chmodSync(spy.path('git'), 0o755);
    clone.project.env = { PATH: `${spy.root}:${process.env.PATH}` };
    const status = (...args) => clone.project.start('worklog', 'status', '--no-commit', ...args);
    const unapproved = await status('--kind', 'weekly');
    assert.deepEqual([unapproved.code, /plainboard approve/.test(unapproved.stderr)], [0, true]);
    assert.match((await status('--allow', current.tracker.allow[0])).stderr, /3 published/);
    const { token } = current.tracker;
    assert.match(spy.read('git.log'), /^push /m);
    for (const secret of [token, btoa(`x-access-token:${token}`)])
      assert.ok(!spy.read('git.log').includes(secret));
  });
});

describe('the ledger of another wiki', () => {
  const elsewhere = { settings: 'ticketing:\n  system: none\nwiki:\n  system: confluence\n', allow: [] };

  it('lists what is due, and records what was published', async () => {
    const clone = await Clone.of(elsewhere, [create(0, A, 'Sand the door')]);
    const { project } = clone;
    await clone.run('worklog.renderRoadmap');
    await clone.run('worklog.capturePlan', plan('Doors'));
    assert.match((await clone.sync()).warnings.join(), /cannot publish to confluence, which lacks 2 pages/);
    project.ok(
      'worklog',
      'wiki',
      'record',
      'plan/doors',
      '--url',
      'https://wiki.example/7',
      '--page-id',
      '7',
    );
    project.refused(1, 'worklog', 'wiki', 'record', 'plan/doors', '--url', 'https://wiki.example/8');
    const { pages } = project.ok('worklog', 'wiki', 'due');
    assert.deepEqual(
      pages.map(({ key, reason }) => [key, reason]),
      [['roadmap', 'new']],
    );
    assert.ok(pages[0].markdown.includes('](https://wiki.example/7)'));

    await clone.run('worklog.wikiRecord', { key: 'roadmap', url: 'https://wiki.example/9' });
    const saved = project.read('docs/roadmap.md');
    project.write({ 'docs/roadmap.md': `\uFEFF${saved.replaceAll('\n', '\r\n')}` });
    assert.equal((await clone.run('worklog.wikiDue')).count, 0);
    await clone.set(A, { priority: 'P0' });
    await clone.run('worklog.renderRoadmap');
    const [{ reason, url }] = (await clone.run('worklog.wikiDue')).pages;
    assert.deepEqual([reason, url], ['changed', 'https://wiki.example/9']);
  });

  it("offers no file from outside the project, from git's folder, or that git ignores", async () => {
    const clone = await Clone.of(elsewhere, []);
    const outside = new Project({ 'private.md': 'Private' }).path('private.md');
    fs.symlinkSync(outside, clone.project.path('link.md'));
    const sources = [outside, 'link.md', '.git/config', '.env', 'guide.md'];
    const ledger = Object.fromEntries(
      sources.map((source) => [source, { source, title: source, url: null }]),
    );
    clone.project
      .write({ '.gitignore': '.env\n', '.env': 'A=1', 'guide.md': 'Hello', [LEDGER]: JSON.stringify(ledger) })
      .commit();
    const { pages, notes } = await clone.run('worklog.wikiDue');
    assert.deepEqual([pages.map(({ source }) => source), notes.length], [['guide.md'], 4]);
  });

  it('rewrites relative links only, and none in code', () => {
    const kept = '[a](https://x.example/b.md) [b](#c) `[c](d.md)`\n```\n[e](f.md)\n```\n';
    assert.equal(
      relink(
        `${kept}[g](../h.md#i "j") ![k](<l m.png>)\n[n]: /o.md\n`,
        'docs/p/q.md',
        (path, isImage) => `${isImage}:${path}`,
      ),
      `${kept}[g](false:docs/h.md#i "j") ![k](true:docs/p/l m.png)\n[n]: false:o.md\n`,
    );
  });
});
