import type { FormatPlugin } from '../../operations/plugin';
import { changedOnOneSide, type Merging, type Part, type Piece } from '../../operations/teamwork';
import { withEndingsOf } from './endings';
import { each, ended, mergeLines, type Clash, type Versions } from './lines';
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

function mergePart(versions: Versions<Part | undefined>, merging: Merging, onClash: Clash): Piece {
  const { base, ours, theirs } = versions;
  const texts = each(versions, (part) => part?.text ?? '');
  const plain = changedOnOneSide(texts.base, texts.ours, texts.theirs);
  if (plain !== undefined) return plain;
  if (ours?.stamp !== undefined && theirs?.stamp !== undefined)
    return theirs.stamp > ours.stamp ? theirs.text : ours.text;
  if ((ours ?? theirs)?.isProse) return mergeLines(texts, onClash);
  // Two additions under one id are two different tasks, whose fields must not mingle.
  if (base?.parts && ours?.parts && theirs?.parts)
    return mergeParts({ base: base.parts(), ours: ours.parts(), theirs: theirs.parts() }, merging, onClash);
  return (ours && theirs && ours.settle?.(texts.base, texts.ours, texts.theirs)) ?? texts;
}

function mergeParts(outlines: Versions<readonly Part[]>, merging: Merging, onClash: Clash): string {
  const parts = each(outlines, byKey);
  const [main, last] = [[] as Piece[], [] as Piece[]];
  for (const { key, only } of mergeOrder(each(parts, (version) => [...version.keys()]))) {
    const versions = each(parts, (version) => version.get(key));
    const { base, ours, theirs } = versions;
    const piece =
      only === undefined
        ? mergePart(versions, merging, onClash)
        : { ours: '', theirs: '', [only]: versions[only]?.text ?? '' };
    if (piece === '') continue;
    const pieces = (ours ?? theirs)?.isLast ? last : main;
    const gap = (theirs && (!ours || ours.gap === base?.gap) ? theirs : ours)?.gap;
    if (gap) pieces.push(gap);
    pieces.push(piece);
  }
  const pieces = [...main, ...last];
  return (merging.arrange?.(pieces) ?? pieces)
    .map((piece) => (typeof piece === 'string' ? piece : onClash(piece.ours, piece.theirs)))
    .join('');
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
    const text = mergeParts({ base: base ?? [], ours, theirs }, merging, onClash);
    return { text, conflicts };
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
    const texts = each(versions, (text) => ended(text.replaceAll('\r\n', '\n')));
    const { text, conflicts } = mergeText(rules, path, texts, markers);
    // A last line without an ending, as while it is being typed, stays so.
    const openLine = versions.ours.slice(versions.ours.lastIndexOf('\n') + 1);
    const whole = openLine !== '' && text.endsWith(`${openLine}\n`) ? text.slice(0, -1) : text;
    return { text: withEndingsOf(versions, whole), conflicts };
  };
}
