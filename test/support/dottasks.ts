export const STAMP = '2026-03-01T08:00:00Z';

/** A canonical task file. */
export function taskFile(
  id,
  { phase = 'build', status = 'PENDING', deps = [], by = null, extra = '', body = `# Title of ${id}\n` } = {},
) {
  const now = `${new Date().toISOString().slice(0, 19)}Z`;
  return `---
id: ${id}
phase: ${phase}
status: ${status}
depends_on: [${deps.join(', ')}]
created: "${STAMP}"
updated: "${by ? now : STAMP}"
claimed_by: ${by}
claimed_at: ${by ? `"${now}"` : null}
${extra}---

${body}`;
}

/** The files of a tree, from options by id. */
export const tree = (tasks) =>
  Object.fromEntries(
    Object.entries(tasks).map(([id, options]) => [
      `.tasks/${options.archived ? '.archive' : (options.phase ?? 'build')}/${id}.md`,
      taskFile(id, options),
    ]),
  );
