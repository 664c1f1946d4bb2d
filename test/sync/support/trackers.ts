import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../../support/project';
import { sharedGitea } from './gitea';
import { githubMock } from './github-mock';
import { proxyTo } from './loopback';

// Each tracker as a person at its web pages would use it, without the product's adapters.
// `settings` and `env` point a project at it, and `allow` is the consent that it needs.

export const MOCK_TOKEN = 'mock-token-5f1c9e0b7a';
const markerIn = (text) => /worklog:(\w{26})/.exec(text ?? '')?.[1];

export function fake() {
  const file = join(temporaryFolder(), 'tracker.json');
  const load = () => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : { tickets: {} });
  const change = (edit) => {
    const all = load();
    edit(all.tickets);
    fs.writeFileSync(file, JSON.stringify(all));
  };
  return {
    settings: 'ticketing:\n  system: fake\n',
    env: { WORKLOG_FAKE_STATE: file },
    allow: [],
    writes: () => JSON.stringify(load()),
    tickets: async () =>
      Object.entries(load().tickets).map(([key, { item, marker, closed }]) => ({
        ...{ body: '', labels: [], milestone: null, ...item },
        ...{ key, id: markerIn(marker), closed: Boolean(closed) },
      })),
    edit: async (key, { closed, ...fields }) =>
      change(({ [key]: ticket }) => {
        Object.assign(ticket.item, fields);
        ticket.closed = closed ?? ticket.closed;
        ticket.rev = new Date(Math.max(Date.now(), Date.parse(ticket.rev) + 1)).toISOString();
      }),
    async open(title, body) {
      change((tickets) => (tickets['HAND-1'] = { item: { title, body }, rev: new Date().toISOString() }));
      return 'HAND-1';
    },
    remove: async (key) => change((tickets) => delete tickets[key]),
    closingWords: async (key) => [load().tickets[key].resolution ?? []].flat(),
    close: async () => undefined,
  };
}

/** `spell` gives the calls that set labels and a milestone, in which the two services differ. */
function forge({ system, variable, token, server, project, api, spell }) {
  const call = async (method, path, body = undefined) => {
    const headers = { authorization: `token ${token}`, 'content-type': 'application/json' };
    const response = await fetch(api + path, { method, headers, body: JSON.stringify(body) });
    assert.ok(response.ok, `${method} ${path}: ${response.status}`);
    return response.status === 204 ? undefined : response.json();
  };
  const isOurs = (name) => /^(worklog|P\d|\w+:.*)$/.test(name);
  return {
    server,
    call,
    token,
    project,
    settings: `ticketing:\n  system: ${system}\n  project: ${project}\n  options:\n    base_url: ${server.origin}\n`,
    env: { [variable]: token },
    allow: [`send ${variable} to ${server.origin}`],
    writes: () =>
      server.requests.filter(({ method, url }) => method !== 'GET' && !url.pathname.endsWith('upload-pack'))
        .length,
    async tickets() {
      const issues = [];
      for (
        let page = 1, rows;
        (rows = await call('GET', `/issues?state=all&per_page=100&limit=50&page=${page}`)).length;
        page++
      )
        issues.push(...rows);
      return issues
        .sort((a, b) => a.number - b.number)
        .map(({ number, title, body, state, labels, milestone }) => ({
          key: String(number),
          id: markerIn(body),
          title,
          body: (body ?? '').replaceAll('\r', '').replace(/^<!--.*-->\s*|\s*worklog id `[^]*$/g, ''),
          closed: state === 'closed',
          priority: labels.find(({ name }) => /^P\d$/.test(name))?.name,
          level: labels.find(({ name }) => name.startsWith('level:'))?.name.slice(6),
          labels: labels.flatMap(({ name }) => (isOurs(name) ? [] : name)).sort(),
          milestone: milestone?.title ?? null,
        }));
    },
    async edit(key, { title, body, closed, milestone, priority, level, labels }) {
      const old = await call('GET', `/issues/${key}`);
      if (priority || level || labels) {
        const isReplaced = (name) =>
          (priority && /^P\d$/.test(name)) ||
          (level && name.startsWith('level:')) ||
          (labels && !isOurs(name));
        const kept = old.labels.map(({ name }) => name).filter((name) => !isReplaced(name));
        await spell.labels(
          call,
          key,
          [...kept, priority, level && `level:${level}`, ...(labels ?? [])].filter(Boolean),
        );
      }
      const patch = {
        title,
        // A browser sends CRLF.
        body:
          body &&
          old.body
            .replace(/(?<=-->\r?\n\r?\n)[^]*(?=worklog id)/, () => `${body}\n\n`)
            .replace(/\r?\n/g, '\r\n'),
        state: closed === undefined ? undefined : closed ? 'closed' : 'open',
        milestone: milestone === null ? spell.noMilestone : undefined,
      };
      if (JSON.stringify(patch) !== '{}') await call('PATCH', `/issues/${key}`, patch);
    },
    open: async (title, body) => String((await call('POST', '/issues', { title, body })).number),
    remove: (key) => spell.remove(call, key),
    closingWords: async (key) => (await call('GET', `/issues/${key}/comments`)).map(({ body }) => body),
    close: () => server.close(),
  };
}

export async function github() {
  const server = await githubMock(MOCK_TOKEN);
  return forge({
    ...{ system: 'github', variable: 'GH_ENTERPRISE_TOKEN', token: MOCK_TOKEN, project: 'dev/shop', server },
    api: `${server.origin}/api/v3/repos/dev/shop`,
    spell: {
      noMilestone: null,
      labels: (call, key, labels) => call('PATCH', `/issues/${key}`, { labels }),
      remove: (_call, key) => (server.repo.issues[key - 1].fate = 'deleted'),
    },
  });
}

let repositories = 0;

export async function gitea(test) {
  const { origin, token } = await sharedGitea(test);
  const name = `shop${++repositories}`;
  const headers = { authorization: `token ${token}`, 'content-type': 'application/json' };
  const made = await fetch(`${origin}/api/v1/user/repos`, {
    method: 'POST',
    headers,
    body: JSON.stringify({ name, private: true }),
  });
  assert.equal(made.status, 201, await made.text());
  return forge({
    ...{
      system: 'gitea',
      variable: 'GITEA_TOKEN',
      token,
      project: `dev/${name}`,
      server: await proxyTo(origin),
    },
    api: `${origin}/api/v1/repos/dev/${name}`,
    spell: {
      noMilestone: 0,
      async labels(call, key, labels) {
        const known = (await call('GET', '/labels?limit=50')).map((label) => label.name);
        for (const label of labels)
          if (!known.includes(label)) await call('POST', '/labels', { name: label, color: 'ffffff' });
        await call('PUT', `/issues/${key}/labels`, { labels });
      },
      remove: (call, key) => call('DELETE', `/issues/${key}`),
    },
  });
}
