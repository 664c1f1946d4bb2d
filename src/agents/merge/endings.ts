import { groupBy } from '../../core/model/grouping';
import { lineEndingOf, withLineEnding } from '../../core/text/lines';
import { changedOnOneSide } from '../../operations/teamwork';
import { each, linesOf, type Versions } from './lines';

const contentOf = (line: string): string => line.replace(/\r?\n$/, '');
const isMixed = (text: string): boolean => text.includes('\r\n') && /(?<!\r)\n/.test(text);

/** Tells equal lines apart by the last landmark above them, and by how many came since. */
function placesOf(contents: readonly string[], landmarks: ReadonlySet<string>): string[] {
  let landmark = '';
  const counts = new Map<string, number>();
  return contents.map((content) => {
    if (landmarks.has(content)) landmark = content;
    const place = `${landmark}\n${content}`;
    counts.set(place, (counts.get(place) ?? 0) + 1);
    return `${place}\n${counts.get(place)}`;
  });
}

/** Each line's ending, under its place and, for a line whose surroundings have changed, under its content. */
function endingsIn(text: string, landmarks: ReadonlySet<string>): Map<string, string> {
  const lines = linesOf(text).filter((line) => line.endsWith('\n'));
  const contents = lines.map(contentOf);
  const ended = (keys: readonly string[]): [string, string][] =>
    keys.map((key, at) => [key, lineEndingOf(lines[at] ?? '')]);
  return new Map([...ended(contents), ...ended(placesOf(contents, landmarks))]);
}

/** Gives each line of a text that was merged with LF the ending that it had in the versions. */
export function withEndingsOf(versions: Versions, merged: string): string {
  const usual = each(versions, lineEndingOf);
  const ending = changedOnOneSide(usual.base, usual.ours, usual.theirs) ?? usual.ours;
  if (![versions.base, versions.ours, versions.theirs].some(isMixed)) return withLineEnding(merged, ending);
  const lines = linesOf(merged);
  const contents = lines.map(contentOf);
  const unique = [...groupBy(contents, String)].filter(([, same]) => same.length === 1);
  const landmarks = new Set(unique.map(([content]) => content));
  const endings = each(versions, (text) => endingsIn(text, landmarks));
  const endingAt = (key: string): string | undefined => {
    const { base, ours, theirs } = each(endings, (known) => known.get(key));
    return ours === undefined || ours === base ? (theirs ?? ours) : ours;
  };
  return placesOf(contents, landmarks)
    .map((place, at) => {
      const [line = '', content = ''] = [lines[at], contents[at]];
      return line === content ? line : content + (endingAt(place) ?? endingAt(content) ?? ending);
    })
    .join('');
}
