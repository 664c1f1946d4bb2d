import { withLineEnding } from '../../core/text/lines';
import type { FormatPlugin } from '../../operations/plugin';
import { changedOnOneSide, type Merging, type Part } from '../../operations/teamwork';
import { ended, mergeLines, type Clash, type Versions } from './lines';
import { mergeOrder } from './order';

export interface Merged {
  readonly text: string;
  /** How many places hold both versions, between conflict markers. */
  readonly conflicts: number;
}

export interface Markers {
  readonly ours: string;
  readonly theirs: string;
  readonly size?: number;
}

const each = <A, B>({ base, ours, theirs }: Versions<A>, map: (version: A) => B): Versions<B> => ({
  base: map(base),
  ours: map(ours),
  theirs: map(theirs),
});

function byKey(parts: readonly Part[]): Map<string, Part> {
  const counts = new Map<string, number>();
  return new Map(
    parts.map((part) => {
      const count = counts.get(part.key) ?? 0;
      counts.set(part.key, count + 1);
      return [`${count} ${part.key}`, part];
    }),
  );
}

function mergePart(versions: Versions<Part | undefined>, onClash: Clash): string {
  const { base, ours, theirs } = versions;
  const texts = each(versions, (part) => part?.text ?? '');
  const plain = changedOnOneSide(texts.base, texts.ours, texts.theirs);
  if (plain !== undefined) return plain;
  if (ours?.stamp !== undefined && theirs?.stamp !== undefined)
    return theirs.stamp > ours.stamp ? theirs.text : ours.text;
  if ((ours ?? theirs)?.isProse) return mergeLines(texts, onClash);
  // Two additions under one id are two different tasks, whose fields must not mingle.
  if (base?.parts && ours?.parts && theirs?.parts)
    return mergeParts({ base: base.parts(), ours: ours.parts(), theirs: theirs.parts() }, onClash);
  const settled = ours && theirs && ours.settle?.(texts.base, texts.ours, texts.theirs);
  return settled ?? onClash(texts.ours, texts.theirs);
}

function mergeParts(outlines: Versions<readonly Part[]>, onClash: Clash): string {
  const parts = each(outlines, byKey);
  const [main, last] = [[] as string[], [] as string[]];
  for (const { key, only } of mergeOrder(each(parts, (version) => [...version.keys()]))) {
    const versions = each(parts, (version) => version.get(key));
    const { base, ours, theirs } = versions;
    const text =
      only === undefined
        ? mergePart(versions, onClash)
        : onClash(only === 'ours' ? (ours?.text ?? '') : '', only === 'theirs' ? (theirs?.text ?? '') : '');
    const gap = (theirs && (!ours || ours.gap === base?.gap) ? theirs : ours)?.gap ?? '';
    if (text !== '') ((ours ?? theirs)?.isLast ? last : main).push(gap + text);
  }
  return main.join('') + last.join('');
}

function mergeText(rules: readonly Merging[], path: string, texts: Versions, markers: Markers): Merged {
  let conflicts = 0;
  const marker = (mark: string): string => mark.repeat(markers.size ?? 7);
  const onClash: Clash = (ours, theirs) => {
    conflicts++;
    return `${marker('<')} ${markers.ours}\n${ours}${marker('=')}\n${theirs}${marker('>')} ${markers.theirs}\n`;
  };
  for (const merging of rules) {
    const { base, ours, theirs } = each(texts, (text) => merging.outline(path, text));
    if (!ours || !theirs || (!base && texts.base !== '')) continue;
    const text = mergeParts({ base: base ?? [], ours, theirs }, onClash);
    return { text: merging.finish?.(text, conflicts) ?? text, conflicts };
  }
  const text = mergeLines(texts, onClash);
  return { text, conflicts };
}

export type Merger = (path: string, versions: Versions, markers: Markers) => Merged;

/** Merges by task and by field where a format knows the file, and otherwise by line. */
export async function mergerFor(formats: readonly FormatPlugin[]): Promise<Merger> {
  const teamwork = await Promise.all(formats.map(async (format) => format.teamwork?.()));
  const rules = teamwork.flatMap((own) => own?.merging ?? []);
  return (path, versions, markers) => {
    const plain = changedOnOneSide(versions.base, versions.ours, versions.theirs);
    if (plain !== undefined) return { text: plain, conflicts: 0 };
    const isCrlf = each(versions, (text) => text.includes('\r\n') && !/(?<!\r)\n/.test(text));
    const texts = each(versions, (text) => ended(text.replaceAll('\r\n', '\n')));
    const { text, conflicts } = mergeText(rules, path, texts, markers);
    // A last line without an ending, as while it is being typed, stays so.
    const openLine = versions.ours.slice(versions.ours.lastIndexOf('\n') + 1);
    const whole = openLine !== '' && text.endsWith(`${openLine}\n`) ? text.slice(0, -1) : text;
    const wantsCrlf = changedOnOneSide(isCrlf.base, isCrlf.ours, isCrlf.theirs);
    return { text: wantsCrlf ? withLineEnding(whole, '\r\n') : whole, conflicts };
  };
}
