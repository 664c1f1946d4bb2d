// All that a sync needs, in one module that is loaded only when one runs.

export { configuredAdapter } from './access';
export { checkAdapter, initAdapter } from './adapter-commands';
export { adoptTickets } from './adopt';
export { reportOf } from './report';
export { runSync } from './run';
export { listDue, recordPage } from './wiki-ledger';
