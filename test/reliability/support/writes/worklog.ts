import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { successor } from '../../../../src/formats/worklog/log/ulid';
import { Project } from '../../../support/project';
import {
  A,
  append,
  B,
  close,
  create,
  eventsIn,
  lines,
  snapshot,
  TODO,
  update,
} from '../../../worklog/support/log';
import { TRACKER, WIKI } from '../observing';
import { committed, files, verb } from './given';

const TICKET = ['--system', 'fake', '--key', 'FAKE-1'];
const BY_HAND = {
  item: { title: 'Remote work', body: 'Seen there', labels: ['roof'] },
  rev: '2026-01-01T00:00:00.000Z',
};
const SITE = 'https://wiki.example.test';
const CONSENT = `send GITEA_TOKEN to ${SITE}`;

const settings = (text) => files({ '.work/config.yml': `version: 1\nproject:\n  name: Shed\n${text}` });
const tracker = settings('ticketing:\n  system: fake\n');

/** Git is sent to a repository on disk in place of the site, and may use no network. */
function remoteEnvironment(project) {
  const gitconfig = `${readFileSync(process.env.GIT_CONFIG_GLOBAL)}[protocol "https"]\nallow = never
[url "${project.path(WIKI)}"]\ninsteadOf = ${SITE}/dev/shed.wiki.git\n`;
  project.write({ '../gitconfig': gitconfig });
  return {
    GIT_CONFIG_GLOBAL: project.path('../gitconfig'),
    GITEA_TOKEN: 'made-up',
    TMPDIR: project.path('..'),
  };
}

/** What a sync keeps for itself tells how many runs it took. */
const remote = (write) => ({
  ...write,
  env: remoteEnvironment,
  varies: /^\.work\/(?:results|changeset|sync-state)|"actor":"sync".*"op":"link"/,
});

function wiki(project) {
  settings(`ticketing:\n  system: none\nwiki:\n  system: gitea-wiki\n  root_url: ${SITE}/dev/shed/wiki\n`)(
    project,
  );
  committed(project);
  const home = new Project({ 'Home.md': 'Welcome\n' });
  committed(home);
  project.git('clone', '-q', '--bare', '--template=', home.root, WIKI);
}

function editTicket(project) {
  const all = JSON.parse(project.read(TRACKER));
  const ticket = Object.values(all.tickets).find(({ item }) => item.title === 'Alpha');
  Object.assign(ticket, { rev: new Date(Date.now() + 1000).toISOString() }).item.title = 'Alpha there';
  project.write({ [TRACKER]: JSON.stringify(all) });
}

function adapter(project) {
  const capabilities = {
    system: 'plain',
    supports: ['push'],
    types: { task: 'Task' },
    marker: { style: 'html_comment', template: '<!-- worklog:{ulid} -->' },
    fields: {},
    max_title: 200,
  };
  project.write({
    adapter: `#!/bin/sh\n[ "$1" = capabilities ] || exit 1\necho '${JSON.stringify(capabilities)}'\n`,
  });
  chmodSync(project.path('adapter'), 0o755);
}

/** Another tool compacted on main, and then a branch with older work on two items was merged. */
function mergedUnderSnapshot() {
  const created = [create(1, A, 'One'), create(2, B, 'Two')];
  const project = new Project({ [TODO]: lines(...created), '.gitattributes': '*.jsonl merge=union\n' });
  committed(project);
  project.git('checkout', '-q', '-b', 'topic');
  append(project, close(10, A), update(11, B, { priority: 'P0' })).commit();
  project.git('checkout', '-q', 'main');
  project.write({
    [TODO]: lines(snapshot(30, A, 20, { title: 'One' }), snapshot(31, B, 20, { title: 'Two' })),
  });
  project.commit().git('merge', '-q', '--no-edit', 'topic');
  return project;
}

const createOf = (project, id) =>
  eventsIn(project, `.work/history/${project.list('.work/history')[0]}`).find(({ item }) => item === id).ev;

/** An event from a branch, older than the snapshot that Plainboard has made since. */
const lateEvent = (id) => (project) =>
  append(project, { ...update(1, id, { milestone: 'Spring' }), ev: successor(createOf(project, id)) });

export function worklog({ a, b, c, finished }) {
  const own = (args, ...given) => ({ args: ['worklog', ...args], given });
  const link = ['worklog', 'link', a, ...TICKET];
  const dispute = [
    'worklog',
    'conflict',
    a,
    '--field',
    'priority',
    '--local',
    'P2',
    '--remote',
    'P0',
    '--remote-rev',
    'r1',
  ];
  const unended = (project) =>
    project.write({ '.work/todo.jsonl': project.read('.work/todo.jsonl').trimEnd() });
  const debris = (project) =>
    project.write({ '.work/todo.jsonl': `<<<<<<< HEAD\n${project.read('.work/todo.jsonl')}` });
  return [
    own(['compact', '--yes']),
    own(
      ['compact', '--yes'],
      ['worklog', 'compact', '--yes'],
      ['worklog', 'reopen', finished],
      ['worklog', 'close', a],
    ),
    own(
      ['plan-capture', '--file', 'plan.md'],
      files({ 'plan.md': '# Roofing\n\n## Tasks\n\n- [ ] Felt it\n- [ ] Nail it\n' }),
    ),
    own(['roadmap-render']),
    own(['roadmap-snapshot']),
    own(['status', '--no-commit']),
    own(['wiki-add', 'page.md', '--key', 'page', '--title', 'Page'], files({ 'page.md': '# Page\n' })),
    own(['mend'], debris),
    { args: ['lint', '--fix'], given: [unended] },
    own(['compact', '--yes', '--commit'], committed),
    own(['compact', '--yes'], ['worklog', 'compact', '--yes'], ['worklog', 'reopen', finished], committed),
    own(['status'], committed),
    verb('worklog.report', { prose: 'All is well.' }, committed),
    { args: ['worklog', 'merge-rescue'], start: mergedUnderSnapshot },
    own(['merge-rescue'], ['worklog', 'compact', '--yes'], lateEvent(finished)),
    own(['init'], (project) =>
      ['.work/config.yml', '.gitattributes'].forEach((name) => rmSync(project.path(name))),
    ),
    own(['add', 'Fresh', '--labels', 'roof', '--depends-on', a]),
    own(['update', a, '--title', 'Alpha again', '--add-label', 'roof', '--status', 'blocked']),
    own(['close', a]),
    own(['reopen', finished]),
    link,
    own(['unlink', a], link),
    own(
      ['ingest', a, ...TICKET, '--rev', 'r2', '--rev-ts-ms', '4000000000000', '--set', 'priority=P0'],
      link,
    ),
    dispute,
    own(['resolve', a, '--field', 'priority', '--take', 'remote'], dispute),
    verb('worklog.chooseSide', { choice: `${a} priority remote` }, dispute),
    verb('worklog.addUnplanned', { id: a, title: 'Fresh' }),
    own(['adapter', 'init']),
    remote(own(['adapter', 'check', 'adapter'], adapter)),
    remote(own(['sync'], tracker)),
    remote(
      own(
        ['sync'],
        tracker,
        ['worklog', 'sync'],
        ['set', b, 'title=Beta again'],
        ['worklog', 'close', c],
        editTicket,
      ),
    ),
    remote(
      own(
        ['adopt', 'HAND-1'],
        tracker,
        files({ [TRACKER]: JSON.stringify({ tickets: { 'HAND-1': BY_HAND } }) }),
      ),
    ),
    remote(
      own(
        ['wiki', 'publish', '--allow', CONSENT],
        wiki,
        ['worklog', 'roadmap-render'],
        ['worklog', 'roadmap-snapshot'],
      ),
    ),
    own(['wiki', 'record', 'roadmap', '--url', 'https://wiki.example.test/1'], ['worklog', 'roadmap-render']),
  ];
}
