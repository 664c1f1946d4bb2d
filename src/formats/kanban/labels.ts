import { usage } from '../../core/model/errors';
import { foldText } from '../../core/query/filter';
import { textOf } from '../../core/text/edits';
import { requireOneLine } from '../../core/text/words';
import { isRecord } from '../../core/text/yaml/mapping';
import { quoted, Verbatim } from '../../core/text/yaml/span-editor-values';
import type { IndexFile } from './index-file';
import { labelEntries, labelOf, listOf, PRIORITY_SCALE, subkey, textOfValue, type Label } from './values';

type Definition = Readonly<Record<string, unknown>>;

const TAG: Definition = { type: 'text', text: 'Text', icon: { glyph: 'tag' } };
const USUAL_KINDS: readonly Definition[] = [
  TAG,
  {
    type: 'priority',
    text: 'Priority',
    single: true,
    values: PRIORITY_SCALE.map((text, rank) => ({ text, rank })),
  },
  { type: 'component', text: 'Component' },
];

const same = (a: unknown, b: unknown): boolean =>
  foldText(textOfValue(a) ?? '') === foldText(textOfValue(b) ?? '');

const definedKinds = (root: IndexFile | undefined): Definition[] =>
  listOf(subkey(root?.value('config'), 'labels')).filter(isRecord);

const kindOf = (root: IndexFile | undefined, type: string): Definition | undefined =>
  [...definedKinds(root), ...USUAL_KINDS].find((kind) => same(kind.type, type));

const namesIn = (kind: Definition | undefined): string[] =>
  listOf(kind?.values).flatMap((value) => labelOf(value)?.text ?? []);

export const priorityNames = (root: IndexFile | undefined): string[] => namesIn(kindOf(root, 'priority'));

export const definedLabelNames = (root: IndexFile | undefined): string[] =>
  definedKinds(root).flatMap(namesIn);

interface Slot {
  readonly label: Label | undefined;
  readonly value: unknown;
}

/** A card's `labels`, being changed. Entries that stay keep their text. */
export class LabelList {
  private slots: Slot[];
  private readonly before: readonly Slot[];

  constructor(
    private readonly root: IndexFile | undefined,
    private readonly card?: IndexFile,
  ) {
    const spans = card?.entry('labels')?.items;
    this.slots = labelEntries(card?.value('labels')).map((entry, at) => {
      const source = card && spans?.[at] ? textOf(card.text, spans[at]) : '';
      return { label: labelOf(entry), value: /^[{"'].*$/.test(source) ? new Verbatim(source) : entry };
    });
    this.before = [...this.slots];
  }

  /** The key to write, if anything changed. The last entry takes the key with it. */
  changed(): { labels?: unknown[] } {
    const { slots, before } = this;
    if (slots.length === before.length && slots.every((slot, at) => slot === before[at])) return {};
    return { labels: slots.length > 0 ? slots.map(({ value }) => value) : undefined };
  }

  /** Takes `text`, `kind:text`, or a whole entry. */
  add(wanted: unknown): void {
    const label = labelOf(wanted);
    if (!label) return;
    if (label.type !== undefined) return this.put({ label, value: wanted }, kindOf(this.root, label.type));
    const typed = requireOneLine('label', label.text);
    const [, type, text = ''] = /^([^:]+):\s*(.+)$/.exec(typed) ?? [];
    const named = type === undefined ? undefined : kindOf(this.root, type);
    if (named) return this.addOfKind(named, text);
    const holder = definedKinds(this.root).find((kind) => namesIn(kind).some((name) => same(name, typed)));
    this.addOfKind(holder ?? kindOf(this.root, 'text') ?? TAG, typed);
  }

  /** Makes the list exactly these, typed with commas between them. */
  setAll(typed: string): void {
    const withCommas = this.slots.flatMap(({ label }) =>
      label?.text.includes(',') && typed.includes(label.text) ? label.text : [],
    );
    const rest = withCommas.reduce((left, text) => left.replace(text, ''), typed).split(',');
    const names = [...withCommas, ...rest.map((name) => name.trim()).filter(Boolean)];
    const isNamed = (label: Label, name: string): boolean =>
      same(label.text, name) || same(`${label.type}:${label.text}`, name);
    const kept = this.slots.filter(({ label }) => !label || names.some((name) => isNamed(label, name)));
    this.slots = [...kept];
    for (const name of names) {
      const isShown =
        kept.some(({ label }) => label && isNamed(label, name)) || name === this.card?.line('component');
      if (!isShown) this.add(name);
    }
  }

  setPriority(text: string): void {
    this.slots = this.slots.filter(({ label }) => label?.type !== 'priority' || same(label.text, text));
    if (text !== '') this.add(`priority:${text}`);
  }

  /** Readers never look at the board's definitions, so the entry carries all that shows it. */
  private addOfKind(kind: Definition, typed: string): void {
    const value = listOf(kind.values).find((known) => same(labelOf(known)?.text, typed));
    if (value === undefined && Array.isArray(kind.values))
      throw usage(
        `"${typed}" is not a ${textOfValue(kind.type)} on this board. Choose from: ${namesIn(kind).join(', ')}.`,
      );
    const text = labelOf(value)?.text ?? typed;
    const entry = {
      text: quoted(text),
      rank: subkey(value, 'rank'),
      color: subkey(value, 'color') ?? kind.color,
      icon: subkey(value, 'icon'),
      kind: { type: kind.type, text: kind.text, color: kind.color, icon: kind.icon },
    };
    this.put({ label: labelOf({ ...entry, text }), value: entry }, kind);
  }

  private put(slot: Slot, kind: Definition | undefined): void {
    const isOfKind = ({ label }: Slot): boolean => label?.type === slot.label?.type;
    if (this.slots.some((other) => isOfKind(other) && same(other.label?.text, slot.label?.text))) return;
    const rival = kind?.single === true ? this.slots.find(isOfKind) : undefined;
    if (!rival) this.slots.push(slot);
    else this.slots = this.slots.flatMap((other) => (other === rival ? slot : isOfKind(other) ? [] : other));
  }
}
