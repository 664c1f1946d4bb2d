import assert from 'node:assert/strict';
import { join } from 'node:path';
import { Project, temporaryFolder } from '../support/project';
import { taskFile } from '../support/dottasks';
import { SAMPLES } from './samples';

const everyOther = (change) => (text) => {
  let count = 0;
  return text.replace(/\n/g, () => (count++ % 2 ? change : '\n'));
};
const isDecomposed = (name) => !name.endsWith('.yml');

/** Each takes a file's text and its name. */
const SAVED_AS = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'mixed endings': everyOther('\r\n'),
  'a byte-order mark': (text) => `\ufeff${text}`,
  'no final newline': (text) => text.trimEnd(),
  'trailing spaces': (text) => text.replaceAll('\n', '  \n'),
  'trailing tabs and CRLF': (text) => text.replaceAll('\n', '\t\r\n'),
  'tabs for spaces': (text, name) =>
    text
      .replace(/^([a-z_-]+:|\*\*do:\*\*) /gm, '$1\t')
      .replace(name === 'draft.md' ? /^ {2}/gm : /(?<=",)(?=")/g, '\t'),
  'blank lines around': (text) => `\n\n${text}\n \n\n`,
  'blank lines between': (text) => text.replaceAll('\n', '\n\n'),
  // The settings stay composed, as when two people wrote the files.
  'decomposed accents': (text, name) => (isDecomposed(name) ? text.normalize('NFD') : text),
};

const mapFiles = (files, change, rename = (name) => name) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [rename(name), change(text, name)]));

/** What differs from run to run, or depends on where a file's lines stand. */
const VARYING = new Set(['line', 'column', 'updated', 'claimed_at', 'page']);

function comparable(answer, project) {
  const ids = new Map();
  const numbered = (id) => ids.get(id) ?? ids.set(id, `new-${ids.size}`).get(id);
  const text = JSON.stringify(answer, (key, value) => {
    if (VARYING.has(key)) return undefined;
    if (typeof value !== 'string') return value;
    return value
      .replaceAll(project.root, '')
      .replace(/(?<=Timeline of ).*/, '')
      .normalize()
      .replace(/\s+/g, ' ')
      .replace(/\bk[0-9a-z]{4}\b|\b(?!01KJ)01[0-9A-Z]{24}\b/g, numbered)
      .replace(/(?!2026-0[23])\d{4}-\d\d-\d\d/g, 'DAY');
  });
  return JSON.parse(text);
}

async function answersOf(project, questions) {
  const answers = [];
  for (const [verb, input] of [...questions, ['lint', {}]])
    answers.push([verb, await project.run(verb, input)]);
  return comparable(answers, project);
}

for (const [format, { files, questions, isLinted }] of Object.entries(SAMPLES)) {
  describe(`files as people save them: ${format}`, () => {
    let clean;
    before(async () => {
      clean = await answersOf(new Project(files), questions);
      const found = clean
        .filter(([verb]) => verb === 'list' || verb === 'search')
        .map(([, { count }]) => count);
      assert.ok(!found.includes(0), `a question finds nothing: ${found}`);
      assert.deepEqual(clean.at(-1)[1].findings, []);
    });

    for (const [name, save] of Object.entries(SAVED_AS)) {
      it(`reads and writes a board with ${name} like the clean one`, async () => {
        const rename = name === 'decomposed accents' ? (path) => path.normalize('NFD') : undefined;
        const answers = await answersOf(new Project(mapFiles(files, save, rename)), questions);
        // A log that no write has touched is still without its last newline, which the format counts as a fault.
        const lint = answers.at(-1)[1];
        lint.findings = lint.findings.filter(({ kind }) => kind !== 'missing-newline');
        lint.ok ||= name === 'no final newline';
        assert.deepEqual(answers, clean);
      });
    }

    it('does the same in a folder whose name has spaces, # and %', async () => {
      const project = new Project(files, join(temporaryFolder(), 'my shed #2 100%25 תיקייה'));
      assert.deepEqual(await answersOf(project, questions), clean);
    });

    it('does the same in another time zone and locale', () => {
      const project = new Project(files);
      const read = () =>
        [['list', '--all'], ['lint'], ['search', 'PLAN', '--all']].map((args) => project.ok(...args));
      const usual = read();
      project.env = { TZ: 'Pacific/Kiritimati', LC_ALL: 'tr_TR.UTF-8' };
      assert.deepEqual(read(), usual);
    });

    it('names any one file that is UTF-16 or Latin-1, and the cause', async () => {
      const encodings = [
        (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
        (text) => Buffer.from(`${text}é\n`, 'latin1'),
      ];
      for (const name of Object.keys(files).filter(isLinted)) {
        for (const encode of encodings) {
          const project = new Project({ ...files, [name]: encode(files[name]) });
          const { findings } = await project.run('lint');
          const named = findings.filter(
            ({ file, message }) => file === project.path(name) && /UTF-8/.test(message),
          );
          assert.ok(named.length > 0, `${name}: ${JSON.stringify(findings)}`);
        }
      }
    });

    it('names lone carriage returns as the cause', async () => {
      for (const name of Object.keys(files).filter((path) =>
        /(?:TASKS|ARCHIVE|floor)\.md$|\.yml$|todo\.jsonl$/.test(path),
      )) {
        const { findings } = await new Project({ ...files, [name]: files[name].replaceAll('\n', '\r') }).run(
          'lint',
        );
        assert.match(findings.map(({ message }) => message).join(), /carriage return|missing newline/, name);
      }
    });

    it('still knows a board all of whose files are UTF-16', async () => {
      const project = new Project(mapFiles(files, (text) => Buffer.from(`\ufeff${text}`, 'utf16le')));
      await assert.rejects(project.run('list'), /UTF-16/);
    });
  });
}

describe('names with accents and marks', () => {
  it('reaches a .tasks task whose id, file and dependant spell an accent differently', async () => {
    const project = new Project({
      [`.tasks/build/${'café'.normalize('NFD')}.md`]: taskFile('café'),
      '.tasks/build/walls.md': taskFile('walls', { deps: ['café'.normalize('NFD')] }),
    });
    const { findings } = await project.run('lint');
    assert.deepEqual(
      findings.map(({ message }) => /not a valid id/.test(message)),
      [true],
    );
    await project.run('rename', { id: 'café'.normalize('NFD'), to: 'cafe' });
    assert.deepEqual((await project.run('show', { id: 'walls' })).depends_on, ['cafe']);
  });

  it('links a plan whose folder has # and %, and takes a slug in a script with vowel marks', async () => {
    const project = new Project(SAMPLES.worklog.files);
    await project.run('worklog.capturePlan', { file: 'draft.md', slug: 'योजना' });
    await project.run('worklog.renderRoadmap');
    assert.match(project.read('docs/roadmap.md'), /\(\.\.\/plans%20%231%2050%25\/[\d-]+योजना\.md\)/);
  });

  it('counts a roadmap as fresh whatever an editor did to its white space', async () => {
    const project = new Project(SAMPLES.worklog.files);
    await project.run('worklog.renderRoadmap');
    const text = project.read('docs/roadmap.md');
    const kinds = async (saved) =>
      (await project.write({ 'docs/roadmap.md': saved }).run('lint')).findings.map(({ kind }) => kind);
    assert.deepEqual(await kinds(`\ufeff${text.normalize('NFD').replaceAll('\n', ' \r\n')}`), []);
    assert.deepEqual(await kinds(text.replace('Walls', 'Wall')), ['stale-roadmap']);
    assert.deepEqual(await kinds(Buffer.from(`\ufeff${text}`, 'utf16le')), ['malformed']);
    await assert.rejects(project.run('worklog.renderRoadmap'), /UTF-16/);
  });
});
