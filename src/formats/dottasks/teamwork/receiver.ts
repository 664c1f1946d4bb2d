import { join } from 'node:path';
import { editFile, type Change } from '../../../core/model/change';
import { replace, spanAt } from '../../../core/text/edits';
import { utcSeconds } from '../../../core/text/time';
import { slugOf } from '../../../core/text/words';
import { wordScalar } from '../../../core/text/yaml/frontmatter';
import type { Arrival, Receiver } from '../../../operations/teamwork';
import { canonicalFile, flowList } from '../canonical';
import { DEFAULT_CONFIG } from '../config';
import { configPath, LONGEST_NAME, PHASE_PATTERN } from '../layout';
import { newFields, scaffold } from '../plans/new-task';

const LONGEST_KEPT_ID = 20;
const LONGEST_DERIVED_ID = 80;
const { roles } = DEFAULT_CONFIG;

const statusName = (words: string): string => slugOf(words).toUpperCase().replaceAll('-', '_');

/** Only three statuses mean anything here. Other work gets a status of its own, so that nobody is offered it. */
function statusOf({ state, status }: Arrival): string {
  if (state === 'ready') return roles.ready;
  if (state === 'active') return roles.claimed;
  return statusName(state ?? status ?? 'backlog');
}

/** The usual steps, and a way between each further status and the two open ones. */
function configWith(further: readonly string[]): string {
  const steps = [
    [roles.ready, roles.claimed],
    [roles.claimed, roles.done],
    ...further.flatMap((status) => [roles.ready, roles.claimed].map((open) => [open, status])),
  ];
  return [
    'version: 1',
    `statuses: ${flowList([roles.ready, roles.claimed, ...further, roles.done])}`,
    'roles:',
    ...Object.entries(roles).map(([role, status]) => `  ${role}: ${wordScalar(status)}`),
    'transitions:',
    ...steps.flatMap((step) => [step, step.toReversed()]).map((step) => `  - ${flowList(step)}`),
    '',
  ].join('\n');
}

export const receiver: Receiver = {
  isRecommended: true,

  holds(field, value, state) {
    if (field === 'phase') return PHASE_PATTERN.test(value) && value.length <= LONGEST_NAME;
    if (field === 'status') return state === null && statusName(value) !== '';
    return field === 'state' || field === 'created' || (field === 'holder' && state === 'active');
  },

  ids(tasks) {
    const counts = new Map<string, number>();
    return tasks.map(({ id = '', title }) => {
      const kept = id.length <= LONGEST_KEPT_ID && /[a-z]/i.test(id) ? slugOf(id) : '';
      const stem = kept || slugOf(slugOf(title).slice(0, LONGEST_DERIVED_ID)) || 'task';
      let free = stem;
      while (counts.has(free)) {
        counts.set(stem, (counts.get(stem) ?? 1) + 1);
        free = `${stem}-${counts.get(stem)}`;
      }
      counts.set(free, 1);
      return free;
    });
  },

  write(tasks, { location: { path } }, actor, host) {
    const now = utcSeconds(host.now());
    const changes = tasks.map((task): Change => {
      const { id, phase = 'inbox', created } = task;
      const fields = {
        ...newFields(id, phase, statusOf(task), now),
        depends_on: task.dependsOn,
        ...(created !== undefined && created < host.now() && { created: utcSeconds(created) }),
        ...(task.state === 'active' && { claimed_by: task.holder ?? actor.name, claimed_at: now }),
      };
      const text = canonicalFile(fields, scaffold(task.title, task.body), '\n');
      return { kind: 'create', file: join(path, phase, `${id}.md`), text };
    });
    const further = [...new Set(tasks.map(statusOf))].filter(
      (name) => !DEFAULT_CONFIG.statuses.includes(name),
    );
    if (further.length === 0) return { changes };
    const config = configPath(path);
    const whole = spanAt(0, host.files.read(config)?.text ?? '');
    return {
      changes: [editFile(config, replace(whole, configWith(further))), ...changes],
      notes: [`Added statuses to config.yml for work that is neither ready nor done: ${further.join(', ')}.`],
    };
  },
};
