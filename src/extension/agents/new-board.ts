import { window, type QuickPickItem } from 'vscode';
import { escapeMarkdown } from '../../core/text/markdown';
import type { convert, importable } from '../../agents/convert/verbs';
import { plural } from '../../core/text/words';
import type { InputOf } from '../../operations/catalogue';
import { report, type Client } from '../client';
import { withoutIcons } from '../messages';
import { showPage } from '../pages';
import { pathOf, shortPath, uriOf } from '../paths';

type Start = Awaited<ReturnType<typeof importable.run>>;
type Converted = Awaited<ReturnType<typeof convert.run>>;

const TITLE = 'Create Board';
const MOST_PREVIEWED = 200;

async function startIn(client: Client, folder: string): Promise<Start | undefined> {
  return report(await client.send<Start>({ verb: 'importable', input: {}, folder }));
}

/** Explains each format in a line, with the recommended one first. */
export async function chooseFormat(client: Client, folder: string): Promise<string | undefined> {
  const items = Promise.all([client.request('plainboard/formats', {}), startIn(client, folder)]).then(
    ([formats, start]) =>
      formats
        .map(({ name, title, summary }) => {
          const description = name === start?.recommended ? 'Recommended' : undefined;
          return { name, label: title, detail: summary, description };
        })
        .sort((a, b) => Number(!a.description) - Number(!b.description)),
  );
  return (await window.showQuickPick(items, { title: TITLE, placeHolder: 'Choose a format' }))?.name;
}

/** The path to import from; null for an empty board. With nothing to import in sight, it asks nothing. */
async function chooseSource(client: Client, folder: string): Promise<string | null | undefined> {
  const sources = (await startIn(client, folder))?.sources ?? [];
  if (sources.length === 0) return null;
  const items: (QuickPickItem & { path?: string | null })[] = [
    ...sources.map(({ name, path, count }) => ({
      label: `Import ${withoutIcons(name)}`,
      description: plural(count, 'task'),
      detail: 'Shows a preview first. The original is not changed.',
      path,
    })),
    { label: 'Start empty', path: null },
    { label: 'Import another file…', detail: 'A Markdown checklist, or the JSON of "gh issue list".' },
  ];
  const item = await window.showQuickPick(items, { title: TITLE, placeHolder: 'Start from what?' });
  if (!item || item.path !== undefined) return item?.path;
  const filters = { 'Checklists and issues': ['md', 'json'] };
  const [file] =
    (await window.showOpenDialog({ defaultUri: uriOf(folder), openLabel: 'Preview', filters })) ?? [];
  return file && pathOf(file);
}

function previewOf({ source, board, count, notes, tasks = [] }: Converted): string {
  const [from, to] = [source, board].map(({ path }) => escapeMarkdown(shortPath(path)));
  const rows = tasks
    .slice(0, MOST_PREVIEWED)
    .map(({ title, status, group }) => `| ${[title, status, group].map(escapeMarkdown).join(' | ')} |`);
  return [
    '# Import preview',
    `${plural(count, 'task')} from ${from} would go into ${to}. Nothing has been written yet.`,
    notes.map((note) => `- ${escapeMarkdown(note)}`).join('\n'),
    ['| Task | Status | Phase and labels |', '| --- | --- | --- |', ...rows].join('\n'),
    count > rows.length ? `And ${count - rows.length} more.` : '',
  ].join('\n\n');
}

/** Creates the board, empty or from what the project has. Returns its path. */
export async function createOrImport(
  client: Client,
  folder: string,
  board: InputOf<'init'>,
): Promise<{ readonly path: string } | undefined> {
  const from = await chooseSource(client, folder);
  if (from === undefined) return undefined;
  if (from === null) return client.run('init', board, { folder });
  const { format: to, ...options } = board;
  const params = { verb: 'convert', input: { to, from, folder, ...options }, folder };
  const planned = report(await client.send<Converted>({ ...params, dryRun: true }));
  if (!planned) return undefined;
  await showPage({ title: 'Import preview', markdown: previewOf(planned) });
  const yes = `Import ${plural(planned.count, 'task')}`;
  const placeHolder = 'Create the board as previewed?';
  const answer = await window.showQuickPick([yes, 'Cancel'], {
    title: TITLE,
    placeHolder,
    ignoreFocusOut: true,
  });
  if (answer !== yes) return undefined;
  const made = await client.send<Converted>(params);
  return ('result' in made ? made.result : report<Converted>(made))?.board;
}
