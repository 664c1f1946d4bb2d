import { isRecord } from '../../../core/text/yaml/mapping';
import { isStrings, textIn } from '../log/event';
import { LEVELS } from '../log/fold';

const OPERATIONS = ['push', 'pull', 'get', 'close'] as const;

/** What a tracker says that it can do. */
export interface Capabilities {
  readonly system: string;
  readonly supports: readonly (typeof OPERATIONS)[number][];
  readonly types: Readonly<Record<string, string | null | undefined>>;
  readonly marker: { readonly style: string; readonly template: string };
  readonly fields: Readonly<Record<string, unknown>>;
  readonly max_title: number;
}

/** Each way in which an answer to `capabilities` breaks the contract. */
export function capabilityBreaches(answer: unknown): string[] {
  const { system, supports, types, marker, fields, max_title } = isRecord(answer)
    ? answer
    : ({} as Record<string, unknown>);
  const isTypeName = (name: unknown): boolean => name === null || typeof name === 'string';
  const rules: [holds: unknown, breach: string][] = [
    [textIn(system), '"system" must name the tracker'],
    [
      isStrings(supports) && supports.every((name) => OPERATIONS.some((known) => known === name)),
      `"supports" must be a list drawn from ${OPERATIONS.join(', ')}`,
    ],
    [
      isRecord(types) && Object.values(types).every(isTypeName),
      `"types" must map the levels (${LEVELS.join(', ')}) to names or null`,
    ],
    [isRecord(marker) && textIn(marker.style), '"marker.style" is missing'],
    [
      isRecord(marker) && textIn(marker.template)?.includes('{ulid}'),
      '"marker.template" must contain {ulid}',
    ],
    [isRecord(fields), '"fields" must be an object'],
    [Number.isInteger(max_title) && Number(max_title) > 0, '"max_title" must be a positive integer'],
  ];
  return rules.flatMap(([holds, breach]) => (holds ? [] : breach));
}

export const markerFor = ({ marker }: Capabilities, id: string): string =>
  marker.template.split('{ulid}').join(id);

/** The level, or the nearest one that the tracker has. */
export function typeFor({ types }: Capabilities, level: string): string {
  if (types[level] !== null) return level;
  return types.story === null ? 'task' : 'story';
}

export const canRead = ({ supports }: Capabilities): boolean =>
  supports.includes('get') || supports.includes('pull');
