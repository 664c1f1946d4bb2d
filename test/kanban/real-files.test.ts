import assert from 'node:assert/strict';
import { Project } from '../support/project';
import { A, boardFiles, card, Kanban, lane, TODO, uuid } from './support';

const CLEAN = card(
  'Café שלום',
  1024,
  'labels:\n  - {text: docs, kind: {type: text}}\ndue: 2027-03-01',
  'Text\n',
);
const SAVED = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'mixed endings': (text) => text.replace(/(---|\d)\n/g, '$1\r\n'),
  'trailing spaces': (text) => text.replace(/(?<!Text)\n/g, ' \t\n'),
  'tabs after colons': (text) => text.replace(/^(\w+): /gm, '$1:\t'),
  'blank lines': (text) => `\n${text.replaceAll('\n', '\n\n')}`,
  'no final newline': (text) => text.trimEnd(),
};
const REFUSED = [
  [CLEAN.replaceAll('\n', '\r'), /carriage return/i],
  [CLEAN.replace('  -', '\t-'), /Tabs/],
  [CLEAN.replace('due: ', 'due:\u00a0'), /no-break space/],
  [`\ufeff${CLEAN}`, /byte-order mark/],
  [Buffer.from(`\ufeff${CLEAN}`, 'utf16le'), /UTF-16/],
];

describe('Lanework: files as people save them', () => {
  async function afterAnEdit(text) {
    const project = new Project(boardFiles({ [`${TODO}/${A}`]: text }, 'My #1 100% shed.lanework'));
    await project.run('set', { id: A, fields: { priority: 'High' } });
    const { title, labels, due, order, body } = await project.run('show', { id: A });
    return [title, labels, due, order, body];
  }

  for (const [how, save] of Object.entries(SAVED)) {
    it(`reads and edits a card with ${how}`, async () =>
      assert.deepEqual(await afterAnEdit(save(CLEAN)), [
        'Café שלום',
        ['docs', 'High'],
        '2027-03-01',
        1024,
        'Text',
      ]));
  }

  it('names the cause where it cannot', async () => {
    for (const [text, cause] of REFUSED) await assert.rejects(afterAnEdit(text), cause);
  });

  it('reads the same in another time zone and locale', () => {
    const project = new Project(boardFiles({ [`${TODO}/${A}`]: CLEAN.replace('Text', 'TIN') }));
    const read = () => [['show', A], ['lint'], ['search', 'tin']].map((args) => project.ok(...args));
    const usual = read();
    project.env = { TZ: 'Pacific/Kiritimati', LC_ALL: 'tr_TR.UTF-8' };
    assert.deepEqual([usual[2].count, read()], [1, usual]);
  });

  it('takes composed and decomposed accents for the same name', async () => {
    const [composed, decomposed] = ['NFC', 'NFD'].map((form) => 'Café'.normalize(form));
    const board = new Kanban(
      { [uuid(0xa4)]: lane(decomposed, 4096), [`${TODO}/${A}`]: CLEAN },
      { x: 'Text' },
    );
    assert.equal((await board.do('status', { id: A, status: composed })).status, decomposed);
    await board.refuses(/already a lane/, 'addLane', { title: composed });
    const { labels } = await board.do('set', { id: A, fields: { labels: `${composed},${decomposed}` } });
    assert.deepEqual(labels, [composed]);
    await board.do('attach', { id: A, file: 'x', name: decomposed });
    assert.equal(
      (await board.do('attach', { id: A, file: 'x', name: composed })).attachment.name,
      `${composed} 2`,
    );
  });
});
