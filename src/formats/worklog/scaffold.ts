import { basename, dirname, join } from 'node:path';
import { ensureLines } from '../../core/files/line-files';
import type { Change } from '../../core/model/change';
import type { Files } from '../../core/model/files';
import { requireOneLine, slugOf } from '../../core/text/words';
import { quotedScalar } from '../../core/text/yaml/frontmatter';
import { ALLOWED_VALUES, FIELD_SPECS, FIELD_TYPES, MAX_TITLE_LENGTH } from './fields';
import { configPath, donePath, IGNORE_RULES, MERGE_RULES, schemaFolder, todoPath } from './layout';
import { OPERATIONS } from './log/event';

const configFor = (name: string): string => `version: 1

project:
  key: ${quotedScalar(slugOf(name).replaceAll('-', '').slice(0, 4).toUpperCase() || 'WORK')}
  name: ${quotedScalar(name)}

ticketing:
  system: none

wiki:
  system: none

paths:
  plans: docs/plans
  status: docs/status
  roadmap: docs/roadmap.md

status:
  default_kind: daily
  week_starts: monday
`;

const DIALECT = 'https://json-schema.org/draft/2020-12/schema';
const STRING = { type: 'string' };

function itemProperties(): object {
  const properties = [...FIELD_TYPES].map(([name, type]): [string, object] => [
    name,
    {
      description: FIELD_SPECS.find((field) => field.name === name)?.description,
      type: [type, 'null'],
      enum: ALLOWED_VALUES.has(name) ? [...(ALLOWED_VALUES.get(name) ?? []), null] : undefined,
      items: type === 'array' ? STRING : undefined,
      maxLength: name === 'title' ? MAX_TITLE_LENGTH : undefined,
    },
  ]);
  return Object.fromEntries(properties);
}

function eventSchema(): object {
  const ulid = { ...STRING, pattern: '^[0-7][0-9A-HJKMNP-TV-Z]{25}$' };
  const members = { type: ['object', 'null'], additionalProperties: { type: 'array', items: STRING } };
  const when = (op: string): object => ({ properties: { op: { const: op } } });
  return {
    $schema: DIALECT,
    title: 'Worklog event',
    type: 'object',
    required: ['ev', 'ts', 'actor', 'op'],
    properties: {
      ev: ulid,
      ts: { ...STRING, format: 'date-time' },
      actor: STRING,
      item: ulid,
      op: { enum: OPERATIONS },
      set: { type: ['object', 'null'], properties: itemProperties() },
      add: members,
      del: members,
      through: { type: ['string', 'null'] },
      src: { type: 'object' },
      note: STRING,
    },
    allOf: [
      { if: when('compact'), then: { required: ['through'] }, else: { required: ['item'] } },
      { if: when('create'), then: { required: ['set'], properties: { set: { required: ['title'] } } } },
    ],
  };
}

const itemSchema = (): object => ({
  $schema: DIALECT,
  title: 'Worklog item',
  type: 'object',
  required: ['id'],
  properties: { id: STRING, ...itemProperties() },
});

const createIfAbsent = (files: Files, file: string, text: string): Change[] =>
  files.stat(file) ? [] : [{ kind: 'create', file, text }];

export function missingSchemas(files: Files, work: string): Change[] {
  return Object.entries({ event: eventSchema, item: itemSchema }).flatMap(([name, schema]): Change[] => {
    const file = join(schemaFolder(work), `${name}.schema.json`);
    return files.stat(file) ? [] : [{ kind: 'create', file, text: `${JSON.stringify(schema(), null, 2)}\n` }];
  });
}

export const mergeRuleChanges = (files: Files, root: string): Change[] =>
  ensureLines(files, join(root, '.gitattributes'), MERGE_RULES);

/** Whatever a worklog's layout lacks. */
export function scaffold(files: Files, work: string, name?: string): Change[] {
  const root = dirname(work);
  return [
    ...createIfAbsent(
      files,
      configPath(work),
      configFor(requireOneLine('name', name ?? (basename(root) || 'Work'))),
    ),
    ...createIfAbsent(files, todoPath(work), ''),
    ...createIfAbsent(files, donePath(work), ''),
    ...missingSchemas(files, work),
    ...mergeRuleChanges(files, root),
    ...ensureLines(files, join(root, '.gitignore'), IGNORE_RULES),
  ];
}
