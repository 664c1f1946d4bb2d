import type { FieldValues } from '../../core/model/board';
import { usage } from '../../core/model/errors';
import type { FieldSpec } from '../../core/model/syntax';
import { utcSeconds } from '../../core/text/time';
import { requireOneLine } from '../../core/text/words';
import { isRecord } from '../../core/text/yaml/mapping';
import type { KeyValues } from '../../core/text/yaml/span-editor';
import { flowSource, quoted } from '../../core/text/yaml/span-editor-values';
import type { IndexFile } from './index-file';
import { definedLabelNames, priorityNames } from './labels';
import { timeOf } from './values';
import type { Writer } from './writer';

const PALETTE = `obsidian aluminum soapstone chalk carnation rich-grapefruit smokey-tangerine rich-lime fern
  light-jade light-teal deep-sky-blue rich-indigo pale-violet rich-magenta deep-cool-granite shale fog coral
  salmon apricot straw pear clover seafoam mint aqua cornflower periwinkle lavender orchid slate`.split(
  /\s+/,
);

export function cardFields(root: IndexFile | undefined): FieldSpec[] {
  const field = (
    name: string,
    type: FieldSpec['type'],
    description: string,
    values?: string[],
  ): FieldSpec => ({
    name,
    type,
    description,
    values,
    settable: true,
  });
  const kept = (name: string, description: string): FieldSpec => ({
    name,
    type: 'text',
    description,
    settable: false,
  });
  return [
    field('labels', 'words', 'Tags, or `kind:value`, with commas between them.', definedLabelNames(root)),
    field('priority', 'text', 'Stored as a label of the kind `priority`.', priorityNames(root)),
    field('due', 'date', "`YYYY-MM-DD` in the reader's zone, or a full timestamp."),
    field('waiting', 'text', 'The person that the card waits for: `{for, since}`.'),
    field('color', 'color', 'A palette name or `#RRGGBB`, stored in `background`.', PALETTE),
    field('icon', 'icon', 'An SF Symbol: `{glyph, color}`.'),
    field('iconColor', 'color', "The icon's palette name or `#RRGGBB`.", PALETTE),
    kept('title', 'The name shown for the card, on one line. Quote it.'),
    kept('order', 'Its rank in the lane, lowest first. Without one it goes last.'),
    kept('schema', 'The version of the format: 1.'),
    kept('kind', '`card`. In the trash, this tells a card from a lane.'),
    kept('background', 'The colour of the card: `{color}`.'),
    kept('claimed', 'Who holds the card, and until when: `{by, until}`.'),
    kept('created', 'When it was made, and by whom: `{at, by}`.'),
    kept('modified', 'When its content or lane last changed, and by whom. No `by` means the owner.'),
    kept('hero', 'The id of the attachment shown on the card.'),
    kept('cite-as', 'A short name shown before the title.'),
  ];
}

const FIELDS = {
  board: ['title', 'body', 'color', 'icon', 'iconColor'],
  lane: ['title', 'body', 'width', 'collapsed', 'color', 'icon', 'iconColor'],
  card: ['title', 'body', 'labels', 'priority', 'due', 'waiting', 'color', 'icon', 'iconColor'],
};

function checked(name: string, typed: string, isValid: boolean, expected: string): string {
  if (!isValid) throw usage(`The ${name} must be ${expected}, not "${typed}".`);
  return typed;
}

const colour = (typed: string): string =>
  checked(
    'colour',
    typed,
    /^(?:#[\da-f]{6}(?:[\da-f]{2})?|[a-z][a-z-]*)$/i.test(typed),
    'a palette name or #RRGGBB',
  );

/** A mapping with some subkeys changed and the others kept, or nothing when none is left. */
function merged(old: unknown, changes: KeyValues): KeyValues | undefined {
  const mapping = { ...(isRecord(old) ? old : {}), ...changes };
  return Object.values(mapping).some((value) => value !== undefined) ? mapping : undefined;
}

/** The keys that store typed values, leaving out those that already do. Labels and the body are not keys here. */
export function keysFor(
  kind: keyof typeof FIELDS,
  values: FieldValues,
  writer: Writer,
  index?: IndexFile,
): Record<string, unknown> {
  const unknown = Object.keys(values).find((name) => !FIELDS[kind].includes(name));
  if (unknown !== undefined)
    throw usage(`A ${kind} has no field "${unknown}" to set. Choose from: ${FIELDS[kind].join(', ')}.`);
  const read = <T>(name: string, parse: (typed: string) => T): T | undefined =>
    values[name]?.trim() ? parse(requireOneLine(name, values[name])) : undefined;
  const keys: Record<string, unknown> = {};
  const put = (field: string, key: string, value: unknown): void => {
    const isSame =
      value === undefined ? !index?.entry(key) : flowSource(value) === flowSource(index?.value(key));
    if (field in values && !isSame) keys[key] = value;
  };

  if (values.title !== undefined) keys.title = quoted(requireOneLine('title', values.title));
  const width = read('width', (typed) =>
    Number(checked('width', typed, /^[1-9]\d{0,5}$/.test(typed), 'a whole number from 1')),
  );
  put('width', 'width', width === 1 ? undefined : width);
  const collapsed = read('collapsed', (typed) =>
    checked('value of collapsed', typed, /^(?:true|false)$/.test(typed), 'true or false'),
  );
  put('collapsed', 'collapsed', collapsed === 'true' || undefined);
  put(
    'due',
    'due',
    read('due', (typed) =>
      checked('due date', typed, timeOf(typed) !== undefined, 'YYYY-MM-DD or a timestamp'),
    ),
  );
  const since = utcSeconds(writer.host.now());
  put(
    'waiting',
    'waiting',
    read('waiting', (name) =>
      merged({ for: name, since }, merged(index?.value('waiting'), { for: name }) ?? {}),
    ),
  );
  put('color', 'background', merged(index?.value('background'), { color: read('color', colour) }));

  const iconField = 'icon' in values ? 'icon' : 'iconColor';
  const look = index?.look();
  const glyph = 'icon' in values ? read('icon', (typed) => typed) : look?.icon;
  const color = 'iconColor' in values ? read('iconColor', colour) : look?.iconColor;
  const isFlat = writer.isFirstGeneration && !isRecord(index?.value('icon'));
  put(iconField, 'icon', isFlat ? glyph : merged(index?.value('icon'), { glyph, color }));
  put(iconField, 'iconColor', isFlat ? color : undefined);
  return keys;
}
