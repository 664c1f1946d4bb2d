import assert from 'node:assert/strict';
import { formats } from '../../src/formats/registry';
import { Project, REPOSITORY } from '../support/project';

const EVERYWHERE = ['--board', '--json', '--help', '--as', '--dry-run', '--allow'];
const PAGES = {
  manifest: ['formats/manifest.md'],
  dottasks: ['formats/dottasks.md'],
  kanban: ['formats/lanework.md'],
  worklog: ['formats/worklog.md', 'sync.md'],
};

const page = (name) => new Project({}, REPOSITORY).read(`docs/${name}`);
const helpOf = async (...words) => (await new Project().start(...words, '--help')).stdout;
const codeIn = (markdown) => [...markdown.matchAll(/`([^`\n]+)`/g)].map(([, code]) => code);
const flagsIn = (text) =>
  [...new Set(text.match(/(?<![\w-])--[a-z][\w-]*/g))].filter((flag) => !EVERYWHERE.includes(flag)).sort();
const rowsOf = (section) =>
  section.match(/^\| `.*/gm).map((row) =>
    row
      .split(/(?<!\\)\|/)
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
const sectionOf = (markdown, heading) =>
  markdown.split(/^## /m).find((part) => part.startsWith(`${heading}\n`));

/** The spellings that a help text lists, such as "gather|inbox [action]". */
const commandsIn = (help) =>
  [...(help.split('\nCommands:\n')[1] ?? '').matchAll(/^ {2}(\S+(?: \S+)*)/gm)]
    .map(([, spelling]) => spelling.replace(' [options]', ''))
    .filter((spelling) => !spelling.startsWith('help'));

describe('the reference', () => {
  it('has exactly the verbs, arguments and flags of --help', async () => {
    const offered = {};
    const queue = commandsIn(await helpOf()).filter((name) => !(name in PAGES));
    for (const spelling of queue) {
      const help = await helpOf(...spelling.split(' ').filter((word) => /^\w/.test(word)));
      const members = commandsIn(help);
      if (members.length > 0) queue.push(...members.map((member) => `${spelling} ${member}`));
      else offered[spelling] = flagsIn(help.match(/^ {2}-.*? {2}/gm).join(' '));
    }
    const rows = rowsOf(sectionOf(page('cli.md'), 'Verbs'));
    assert.deepEqual(
      Object.fromEntries(rows.map(([verb, , flags]) => [codeIn(verb)[0], flagsIn(flags)])),
      offered,
    );
  });

  for (const format of formats)
    it(`names every ${format.name} command, and no command or flag that there is not`, async () => {
      const pages = PAGES[format.name].map(page);
      const ownWords = (code) => code.replace(new RegExp(`^(?:plainboard )?${format.name} `), '');
      const offered = commandsIn(await helpOf(format.name)).map((spelling) =>
        spelling.split(' ')[0].split('|'),
      );
      const named = new Set(pages.flatMap(codeIn).map((code) => ownWords(code).split(' ')[0]));
      assert.deepEqual(
        offered.filter((names) => !names.some((name) => named.has(name))),
        [],
      );

      const { commands } = await format.dialect();
      const tables = pages.flatMap(
        (text) => sectionOf(text, `\`plainboard ${format.name}\``) ?? sectionOf(text, 'Commands') ?? [],
      );
      const shown =
        tables.length > 0
          ? tables
              .flatMap(rowsOf)
              .flatMap(([first]) => codeIn(first))
              .filter((code) => /^[a-z]/.test(code))
          : pages
              .flatMap(codeIn)
              .filter((code) => code !== ownWords(code))
              .map(ownWords);
      assert.ok(shown.length > 3);
      for (const code of shown) {
        const [word] = code.split(' ');
        const meant = commands.filter(({ name, aliases = [] }) =>
          [name.split(' ')[0], ...aliases].includes(word),
        );
        assert.ok(meant.length > 0, `There is no "${format.name} ${code}"`);
        const known = meant.flatMap(({ flags = [] }) => flags.flatMap(([spelling]) => flagsIn(spelling)));
        assert.deepEqual(
          flagsIn(code).filter((flag) => !known.includes(flag)),
          [],
          code,
        );
      }
    });
});
