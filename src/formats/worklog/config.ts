import { basename, dirname, resolve } from 'node:path';
import { isWithin } from '../../core/files/paths';
import type { Files, Parser } from '../../core/model/files';
import { orReported, type Finding } from '../../core/model/finding';
import type { FieldSpec } from '../../core/model/syntax';
import { readMapping } from '../../core/text/yaml/frontmatter';
import { isRecord, keySpan, lastEntry } from '../../core/text/yaml/mapping';
import { textOrNothing } from './documents/frozen';
import { FIELD_SPECS, OPTIONAL_FIELDS } from './fields';
import { configPath } from './layout';
import { spell, textIn } from './log/event';

export const REPORT_KINDS = ['daily', 'weekly', 'timecard'] as const;
export type ReportKind = (typeof REPORT_KINDS)[number];

const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];

/** config.yml, with a default for whatever is missing or wrong. Paths are absolute. */
export interface Config {
  readonly name: string;
  readonly plans: string;
  readonly reports: string;
  readonly roadmap: string;
  readonly defaultReport: ReportKind;
  /** 0 is Sunday. */
  readonly weekStart: number;
  readonly disabledFields: ReadonlySet<string>;
  /** Every field, with those that are switched off not settable. */
  readonly fields: readonly FieldSpec[];
  readonly findings: readonly Finding[];
  /** Any setting, such as `ticketing.system`, unchecked. */
  get(dottedKey: string): unknown;
}

const SWITCHES = { on: true, true: true, yes: true, 1: true, off: false, false: false, no: false, 0: false };

const parseConfig: Parser<Config> = ({ path: file, text }) => {
  const root = dirname(dirname(file));
  const mapping = readMapping(text, { start: 0, end: text.length });
  const findings: Finding[] = mapping.problem ? [{ ...mapping.problem, severity: 'error', file }] : [];
  const get = (dottedKey: string): unknown => {
    const [first = '', ...rest] = dottedKey.split('.');
    const top = lastEntry(mapping, first)?.value;
    return rest.reduce((value, key) => (isRecord(value) ? value[key] : undefined), top) ?? undefined;
  };
  const setting = <T>(
    key: string,
    fallback: T,
    expected: string,
    read: (typed: string) => T | undefined,
  ): T => {
    const given = get(key);
    const value = given === undefined ? fallback : read(spell(given));
    const section = lastEntry(mapping, key.split('.')[0] ?? '');
    if (value === undefined && section) {
      const message = `${key} must be ${expected}, so the default is in use`;
      findings.push({
        severity: 'warning',
        kind: 'malformed',
        message,
        file,
        span: keySpan(section),
        subject: key,
      });
    }
    return value ?? fallback;
  };
  const path = (key: string, fallback: string): string =>
    setting(`paths.${key}`, resolve(root, fallback), 'a path inside the project', (typed) => {
      const full = resolve(root, typed);
      const isHidden = ['.git', '.work'].some((name) => isWithin(full, resolve(root, name)));
      return isWithin(full, root) && full !== root && !isHidden ? full : undefined;
    });
  const isOn = (field: string, byDefault: boolean): boolean =>
    setting(`work_item_fields.${field}`, byDefault, 'on or off', (typed) =>
      new Map(Object.entries(SWITCHES)).get(typed.toLowerCase()),
    );
  const disabledFields = new Set(
    [...OPTIONAL_FIELDS].filter(([name, on]) => !isOn(name, on)).map(([name]) => name),
  );
  return {
    name: textIn(get('project.name')) ?? basename(root),
    plans: path('plans', 'docs/plans'),
    reports: path('status', 'docs/status'),
    roadmap: path('roadmap', 'docs/roadmap.md'),
    defaultReport: setting<ReportKind>('status.default_kind', 'daily', 'daily, weekly or timecard', (typed) =>
      REPORT_KINDS.find((kind) => kind === typed),
    ),
    weekStart: setting('status.week_starts', 1, 'a day of the week', (typed) =>
      WEEKDAYS.includes(typed.toLowerCase()) ? WEEKDAYS.indexOf(typed.toLowerCase()) : undefined,
    ),
    disabledFields,
    fields: FIELD_SPECS.map((spec) => (disabledFields.has(spec.name) ? { ...spec, settable: false } : spec)),
    findings,
    get,
  };
};

export function readConfig(files: Files, work: string): Config {
  const path = configPath(work);
  const findings: Finding[] = [];
  const config = orReported(findings, () => files.parsed(path, parseConfig));
  return config ?? { ...parseConfig({ path, text: '', bom: false }, undefined), findings };
}

/** The text of config.yml, for the checks that are too frequent to parse it. */
export const configText = (files: Files, work: string): string =>
  textOrNothing(files, configPath(work)) ?? '';

/** The finding for a `version` that is newer than Plainboard knows. */
export function newerVersion(files: Files, work: string): Finding | undefined {
  const match = /^version:[ \t]*["']?(\d+)/m.exec(configText(files, work));
  if (!match || Number(match[1]) <= 1) return undefined;
  return {
    severity: 'error',
    kind: 'unsupported-version',
    message: `This worklog is version ${match[1]}, and Plainboard writes only version 1`,
    file: configPath(work),
    span: { start: match.index, end: match.index + match[0].length },
  };
}
