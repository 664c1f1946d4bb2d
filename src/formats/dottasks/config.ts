import { conflict, usage, type BoardError } from '../../core/model/errors';
import type { TextFile } from '../../core/model/files';
import { editFix, type Finding } from '../../core/model/finding';
import { replace, type Span } from '../../core/text/edits';
import { nearest } from '../../core/text/words';
import { readMapping } from '../../core/text/yaml/frontmatter';
import {
  isRecord,
  keySpan,
  lastEntry,
  valueSpan,
  type Entry,
  type Mapping,
} from '../../core/text/yaml/mapping';

export const CONFIG_KEYS = ['version', 'active_phase', 'statuses', 'roles', 'transitions'];
const ROLES = ['ready', 'claimed', 'done'] as const;

export type Roles = Readonly<Record<(typeof ROLES)[number], string>>;

export interface Config {
  readonly activePhase: string | undefined;
  readonly statuses: readonly string[];
  readonly roles: Roles;
  /** Absent for the step rule. */
  readonly transitions: readonly (readonly string[])[] | undefined;
}

export interface ConfigFile {
  readonly mapping: Mapping;
  readonly config: Config;
  readonly findings: readonly Finding[];
}

export const DEFAULT_CONFIG: Config = {
  activePhase: undefined,
  statuses: ['PENDING', 'IN_PROGRESS', 'DONE'],
  roles: { ready: 'PENDING', claimed: 'IN_PROGRESS', done: 'DONE' },
  transitions: undefined,
};

/** A status as the settings spell it. An accent may be one character or two, and both look alike. */
export const asListed = (statuses: readonly string[], word: string): string =>
  statuses.includes(word)
    ? word
    : (statuses.find((status) => status.normalize() === word.normalize()) ?? word);

export function allowedFrom({ statuses, transitions }: Config, from: string): string[] {
  if (transitions) return statuses.filter((to) => transitions.some(([a, b]) => a === from && b === to));
  const index = statuses.indexOf(from);
  return index < 0 ? [] : statuses.filter((_to, other) => Math.abs(other - index) === 1);
}

export function unknownStatusError({ statuses }: Config, status: string): BoardError | undefined {
  if (statuses.includes(status)) return undefined;
  return usage(`"${status}" is not a status on this board. Choose from: ${statuses.join(', ')}.`, {
    status,
    statuses,
  });
}

export function transitionError(
  config: Config,
  id: string,
  from: string,
  to: string,
): BoardError | undefined {
  const allowed = allowedFrom(config, from);
  if (allowed.includes(to)) return undefined;
  const options =
    allowed.length > 0 ? `it can go to ${allowed.join(' or ')}` : 'no move from there is allowed';
  const problem =
    from === to ? `${id} is already ${to}.` : `${id} cannot go from ${from} to ${to}; ${options}.`;
  return unknownStatusError(config, to) ?? conflict(problem, { from, to, allowed });
}

const isStrings = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

export function parseConfig({ path: file, text }: TextFile): ConfigFile {
  const mapping = readMapping(text, { start: 0, end: text.length });
  const findings: Finding[] = [];
  const report = (span: Span, message: string, rest?: Partial<Finding>): undefined =>
    void findings.push({ severity: 'error', kind: 'malformed', message, file, span, ...rest });
  const entry = (key: string): Entry | undefined => {
    const found = lastEntry(mapping, key);
    return found?.value === null ? undefined : found;
  };
  const refused = { mapping, config: DEFAULT_CONFIG, findings };

  const version = entry('version');
  if (version && version.value !== 1) {
    const message =
      version.value === '1'
        ? 'The version must be the number 1, without quotes'
        : `Version ${JSON.stringify(version.value)} of .tasks is not supported; Plainboard reads and writes version 1`;
    report(valueSpan(version), message, { kind: 'unsupported-version' });
    return refused;
  }
  if (mapping.problem) {
    report(mapping.problem.span, mapping.problem.message, { kind: mapping.problem.kind });
    return refused;
  }
  for (const each of mapping.entries) {
    const span = keySpan(each);
    if (lastEntry(mapping, each.key) !== each) report(span, `"${each.key}" is set twice`);
    if (CONFIG_KEYS.includes(each.key)) continue;
    report(span, `"${each.key}" is not a setting; the settings are ${CONFIG_KEYS.join(', ')}`, {
      kind: 'unknown-field',
      choices: () =>
        nearest(each.key, CONFIG_KEYS).map((key) => editFix(`Change to "${key}"`, file, replace(span, key))),
    });
  }

  const listed = entry('statuses');
  const statuses = listed?.value ?? DEFAULT_CONFIG.statuses;
  if (!isStrings(statuses) || statuses.length < 2 || new Set(statuses).size < statuses.length) {
    if (listed) report(keySpan(listed), '"statuses" must list at least two different strings');
    return refused;
  }
  const phase = entry('active_phase');
  if (phase && typeof phase.value !== 'string') report(valueSpan(phase), '"active_phase" must be a string');
  const roles = readRoles(entry('roles'), statuses, report);
  const pairs = entry('transitions');
  const transitions = pairs && readTransitions(pairs, statuses, report);
  const config = { activePhase: phase?.value as string | undefined, statuses, roles, transitions };
  const culprit = pairs ?? entry('roles');
  if (culprit && findings.length === 0 && !allowedFrom(config, roles.ready).includes(roles.claimed)) {
    report(
      keySpan(culprit),
      `Nothing could be claimed: ${roles.ready} to ${roles.claimed} is not an allowed move`,
    );
  }
  return findings.length > 0 ? refused : { mapping, config, findings };
}

type Report = (span: Span, message: string) => undefined;

function readRoles(entry: Entry | undefined, statuses: readonly string[], report: Report): Roles {
  const roles = { ready: statuses[0] ?? '', claimed: statuses[1] ?? '', done: statuses.at(-1) ?? '' };
  if (!entry) return roles;
  if (!isRecord(entry.value)) return report(keySpan(entry), '"roles" must be a mapping') ?? roles;
  for (const [name, status] of Object.entries(entry.value)) {
    const role = ROLES.find((known) => known === name);
    if (!role) report(keySpan(entry), `"${name}" is not a role; the roles are ${ROLES.join(', ')}`);
    else if (typeof status === 'string' && statuses.includes(asListed(statuses, status)))
      roles[role] = asListed(statuses, status);
    else if (status !== null)
      report(
        keySpan(entry),
        `The role "${role}" names ${JSON.stringify(status)}, which is not in "statuses"`,
      );
  }
  return roles;
}

function readTransitions(entry: Entry, statuses: readonly string[], report: Report): string[][] | undefined {
  if (!Array.isArray(entry.value))
    return report(keySpan(entry), '"transitions" must be a list of [from, to] pairs');
  return entry.value.map((pair: unknown, index) => {
    const span = entry.items?.[index] ?? keySpan(entry);
    if (!isStrings(pair) || pair.length !== 2)
      return report(span, 'A transition must be a [from, to] pair') ?? [];
    const ends = pair.map((status) => asListed(statuses, status));
    const unlisted = ends.find((status) => !statuses.includes(status));
    if (unlisted !== undefined) report(span, `A transition names "${unlisted}", which is not in "statuses"`);
    return ends;
  });
}
