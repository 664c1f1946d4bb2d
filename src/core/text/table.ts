const BREAKS = /[\r\n\t]+/g;

/** Aligns columns and leaves out empty ones. The last is never padded, so put free text there. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const widths = header.map(() => 0);
  for (const row of rows)
    for (let at = 0; at < widths.length; at++) widths[at] = Math.max(widths[at] ?? 0, row[at]?.length ?? 0);
  const columns = header.flatMap((title, at) =>
    widths[at] ? { at, width: Math.max(widths[at], title.length) + 2 } : [],
  );
  const last = columns.pop()?.at ?? 0;
  const line = (row: readonly string[]): string => {
    let text = '';
    for (const { at, width } of columns) text += (row[at] ?? '').padEnd(width);
    return (text + (row[last] ?? '')).replace(BREAKS, ' ').trimEnd();
  };
  return (header.some(Boolean) && widths.some(Boolean) ? [header, ...rows] : rows).map(line).join('\n');
}
