#!/usr/bin/env node
// Keeps its tickets, its calls and its planned failures in state.json beside itself.
const fs = process.getBuiltinModule('node:fs');

const FILE = `${__dirname}/state.json`;
const state = JSON.parse(fs.readFileSync(FILE, 'utf8'));
const [verb, ...args] = process.argv.slice(2);
const request = verb === 'push' && JSON.parse(fs.readFileSync(0, 'utf8'));
state.calls.push(request ? [verb, request] : [verb, ...args]);
const planned = state.exits[verb]?.shift();

function finish(code, ...answers) {
  fs.writeFileSync(FILE, JSON.stringify(state));
  if (planned === 'after:kill') process.kill(process.ppid, 'SIGKILL');
  if (planned === 'after:noise') console.log('Done!');
  if (code !== 0) console.error(`refused ${process.env.WORKLOG_JIRA_TOKEN ?? ''}`);
  for (const answer of answers) console.log(JSON.stringify(answer));
  process.exit(planned === 'after:4' ? 4 : code);
}

const ticket = (key) => state.tickets[key] ?? finish(3);

function line(key) {
  const { item, marker, closed, rev } = ticket(key);
  const id = state.forgetsMarker ? null : /worklog:(\w+)/.exec(marker)[1];
  return { ...item, id, assignee: null, ...(closed && { status: 'done' }), external: { key, rev } };
}

function save(key, values) {
  state.tickets[key] = { ...state.tickets[key], ...values, rev: new Date().toISOString() };
  finish(0, { key, rev: state.tickets[key].rev, url: `https://tracker.example/${key}`, hash: null });
}

if (typeof planned === 'number') finish(planned);
if (verb === 'capabilities') {
  finish(0, {
    system: 'plain',
    supports: ['push', 'pull', 'get', 'close'],
    types: { epic: null, story: 'Story', task: 'Task', subtask: 'Task' },
    marker: { style: 'html_comment', template: '<!-- worklog:{ulid} -->' },
    fields: { depends_on: 'unsupported' },
    max_title: 30,
    lag_seconds: 0,
    ...state.capabilities,
  });
}
if (verb === 'get') finish(0, line(args[0]));
if (verb === 'close') save(args[0], { closed: true });
if (verb === 'push')
  save(request.key ?? `T-${Object.keys(state.tickets).length + 1}`, {
    item: request.item,
    marker: request.marker,
  });
const isListed = ([, { rev }]) => rev > args[1] && Date.parse(rev) + (state.lagMs ?? 0) <= Date.now();
const keys =
  args[0] === '--keys'
    ? args[1].split(',')
    : Object.entries(state.tickets)
        .filter(isListed)
        .map(([key]) => key);
finish(0, ...keys.map(line));
