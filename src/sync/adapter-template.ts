/** Runs as it stands, against a JSON file, so that each function can be replaced and checked in turn. */
export const ADAPTER_TEMPLATE = `#!/usr/bin/env node
// A Worklog ticket adapter. It translates between items and your tracker's tickets, and nothing more:
// the dispatcher decides what to create, what changed and what conflicts.
//
// As it stands it keeps tickets in a JSON file. Replace the three functions under "Your tracker", and try
// each step with: plainboard worklog adapter check --write <this file>
//
// Standard output is for JSON only, and standard error for people. Take tokens from the environment.
// Exit codes: 0 done, 2 bad credentials, 3 no such ticket, 4 try again, 5 the ticket changed meanwhile.
const fs = process.getBuiltinModule('node:fs');

const CAPABILITIES = {
  // The name under which links and ingested events are recorded.
  system: 'example',
  supports: ['push', 'pull', 'get', 'close'],
  // The tracker's name for each level. With null, such an item is sent as a story or a task.
  types: { epic: null, story: 'Story', task: 'Task', subtask: 'Task' },
  // Store the marker with the ticket, where a pull finds it again. It is what prevents duplicates.
  marker: { style: 'html_comment', template: '<!-- worklog:{ulid} -->' },
  // "unsupported" fields are reported as drift. Name depends_on, estimate or plan here to be sent them.
  fields: { parent: 'supported', depends_on: 'unsupported' },
  max_title: 255,
  // How long a new ticket may take to show in a pull.
  lag_seconds: 0,
};

function fail(code, message) {
  console.error(message);
  process.exit(code);
}

// Your tracker

const FILE = process.env.EXAMPLE_TRACKER_FILE ?? '.work/example-tracker.json';
const load = () => (fs.existsSync(FILE) ? JSON.parse(fs.readFileSync(FILE, 'utf8')) : []);

/** The tickets changed at or after a time. Include that very second, and fetch every page. */
async function changedSince(time) {
  return load().filter((ticket) => Date.parse(ticket.updated) >= Date.parse(time));
}

async function fetchTicket(key) {
  return load().find((ticket) => ticket.key === key) ?? fail(3, 'There is no ticket ' + key);
}

/** Creates a ticket when the key is null, without looking for an earlier one. Returns the ticket. */
async function saveTicket(key, values) {
  const tickets = load();
  const old = key === null ? { key: 'EX-' + (tickets.length + 1) } : await fetchTicket(key);
  const ticket = { ...old, ...values, updated: new Date().toISOString() };
  fs.writeFileSync(FILE, JSON.stringify([...tickets.filter((other) => other.key !== key), ticket], null, 2));
  return ticket;
}

// The contract

/** Leave out a field that the tracker does not have. Null means that it is empty there. */
const translate = ({ key, updated, marker, item, closed }) => ({
  body: null,
  assignee: null,
  milestone: null,
  parent: null,
  labels: [],
  ...item,
  ...(closed && { status: 'done' }),
  id: /worklog:([0-9A-Z]{26})/.exec(marker ?? '')?.[1] ?? null,
  external: { key, rev: updated },
});

const VERBS = {
  capabilities: async () => [CAPABILITIES],
  async push() {
    // An update carries every field that has a value, so one that is missing has been cleared.
    const { key, marker, item } = JSON.parse(fs.readFileSync(0, 'utf8'));
    const isOpen = item.status !== 'done' && item.status !== 'cancelled';
    const ticket = await saveTicket(key, { marker, item, ...(isOpen && { closed: false }) });
    return [{ key: ticket.key, url: 'https://tracker.example/' + ticket.key, rev: ticket.updated, hash: null }];
  },
  async pull(flag, value) {
    const tickets = flag === '--keys' ? Promise.all(value.split(',').map(fetchTicket)) : changedSince(value);
    return (await tickets).map(translate);
  },
  get: async (key) => [translate(await fetchTicket(key))],
  close: async (key, resolution) => [{ key, rev: (await saveTicket(key, { closed: true, resolution })).updated }],
};

const [verb, ...rest] = process.argv.slice(2);
if (!Object.hasOwn(VERBS, verb)) fail(1, 'Usage: adapter ' + Object.keys(VERBS).join('|'));
VERBS[verb](...rest).then((answers) => answers.forEach((answer) => console.log(JSON.stringify(answer))));
`;
