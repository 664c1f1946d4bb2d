import { serve } from './loopback';

const fail = (status, message, headers = {}) => ({ status, headers, json: { message } });

/**
 * One repository's issues, as GitHub's OpenAPI description gives them for an Enterprise Server: whole
 * seconds, pull requests among issues, paging by Link, `since` meaning strictly after, and a search that lags.
 */
export async function githubMock(token) {
  const repo = { issues: [], labels: [], milestones: [], comments: [], canPush: true };
  const now = () => `${new Date().toISOString().slice(0, 19)}Z`;

  function page(url, rows) {
    const size = Math.min(100, Number(url.searchParams.get('per_page') ?? 30));
    const number = Number(url.searchParams.get('page') ?? 1);
    const next = new URL(url.href.replace(/repos\/[^/]+\/[^/]+/, 'repositories/1'));
    next.searchParams.set('page', String(number + 1));
    const headers = rows.length > number * size ? { link: `<${next}>; rel="next"` } : {};
    return { json: rows.slice((number - 1) * size, number * size), headers };
  }

  function edit(issue, { labels, assignees, milestone, state, state_reason, ...rest }, status = 200) {
    if (assignees?.some((login) => login !== 'dev') || rest.title?.length > 256)
      return fail(422, 'Validation Failed');
    Object.assign(issue, rest, { updated_at: now() });
    if (state && state !== issue.state)
      Object.assign(issue, {
        state,
        state_reason: state_reason ?? (state === 'open' ? 'reopened' : 'completed'),
      });
    if (repo.canPush) {
      const known = (name) => repo.labels.find((label) => label.name.toLowerCase() === name.toLowerCase());
      if (labels) issue.labels = labels.map((name) => known(name) ?? { id: 0, name });
      if (assignees) issue.assignees = assignees.map((login) => ({ login }));
      if (milestone !== undefined) issue.milestone = repo.milestones[milestone - 1] ?? null;
    }
    return { status, json: issue };
  }

  function addIssue(given) {
    const number = repo.issues.length + 1;
    const html_url = `${server.origin}/dev/shop/issues/${number}`;
    const issue = { number, html_url, body: null, state: 'open', labels: [], assignees: [], milestone: null };
    const answer = edit(issue, given, 201);
    if (answer.status === 201) repo.issues.push(issue);
    return answer;
  }

  function list(url) {
    const { state = 'open', since, direction = 'desc' } = Object.fromEntries(url.searchParams);
    const rows = repo.issues.filter(
      (issue) =>
        !issue.fate && (state === 'all' || issue.state === state) && (!since || issue.updated_at > since),
    );
    return page(url, direction === 'asc' ? rows : rows.toReversed());
  }

  function onIssue(method, number, isComment, given) {
    const issue = repo.issues[number - 1];
    if (!issue) return fail(404, 'Not Found');
    if (issue.fate === 'deleted') return fail(410, 'This issue was deleted');
    if (issue.fate) return fail(301, 'Moved Permanently', { location: issue.fate });
    if (!isComment) return method === 'GET' ? { json: issue } : edit(issue, given);
    if (method === 'GET') return { json: repo.comments.filter((comment) => comment.number === number) };
    repo.comments.push({ number, ...given });
    return edit(issue, {}, 201);
  }

  function onLabels(method, issue, name, given) {
    if (!repo.canPush) return fail(403, 'Must have admin rights to Repository.');
    const names = issue.labels.map((label) => label.name);
    if (method === 'DELETE' && !names.includes(name)) return fail(404, 'Label does not exist');
    const labels = method === 'DELETE' ? names.filter((own) => own !== name) : [...names, ...given.labels];
    return { json: edit(issue, { labels: [...new Set(labels)] }).json.labels };
  }

  function addTo(rows, row, isSame) {
    if (!repo.canPush) return fail(404, 'Not Found');
    if (rows.some(isSame)) return fail(422, 'Validation Failed');
    rows.push({ id: 1000 + rows.length, number: rows.length + 1, ...row });
    return { status: 201, json: rows.at(-1) };
  }

  const server = await serve(({ method, url, headers, body }) => {
    if (!headers['user-agent']) return fail(403, 'Request forbidden by administrative rules');
    if (![`Bearer ${token}`, `token ${token}`].includes(headers.authorization))
      return fail(401, 'Bad credentials');
    if (url.pathname === '/api/v3/search/issues') return { json: { total_count: 0, items: [] } };
    const path = /^\/api\/v3\/(?:repos\/dev\/shop|repositories\/1)(\/.*)$/.exec(url.pathname)?.[1] ?? '';
    const given = body.length > 0 ? JSON.parse(body) : {};
    const [, number, comments] = /^\/issues\/(\d+)(\/comments)?$/.exec(path) ?? [];
    if (number) return onIssue(method, Number(number), comments !== undefined, given);
    const [, labelled, label = ''] = /^\/issues\/(\d+)\/labels(?:\/(.+))?$/.exec(path) ?? [];
    if (labelled) return onLabels(method, repo.issues[labelled - 1], decodeURIComponent(label), given);
    const routes = {
      'GET /issues': () => list(url),
      'POST /issues': () => addIssue(given),
      'GET /assignees': () => page(url, [{ login: 'dev' }]),
      'GET /labels': () => page(url, repo.labels),
      'POST /labels': () =>
        addTo(repo.labels, given, ({ name }) => name.toLowerCase() === given.name.toLowerCase()),
      'GET /milestones': () => page(url, repo.milestones),
      'POST /milestones': () => addTo(repo.milestones, given, ({ title }) => title === given.title),
    };
    return routes[`${method} ${path}`]?.() ?? fail(404, 'Not Found');
  });
  return Object.assign(server, { repo, addIssue });
}
