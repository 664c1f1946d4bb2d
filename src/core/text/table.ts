/** Aligns columns and leaves out empty ones. The last is never padded, so put free text there. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const columns = header
    .map((title, index) => ({
      index,
      title,
      width: rows.reduce((widest, row) => Math.max(widest, row[index]?.length ?? 0), 0),
    }))
    .filter(({ width }) => width > 0);
  const line = (row: readonly string[]): string =>
    columns
      .map(({ index, title, width }, position) => {
        const cell = (row[index] ?? '').replace(/[\r\n\t]+/g, ' ');
        return position === columns.length - 1 ? cell : cell.padEnd(Math.max(width, title.length));
      })
      .join('  ')
      .trimEnd();
  return (header.some(Boolean) ? [header, ...rows] : rows).map(line).join('\n');
}
