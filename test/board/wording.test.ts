import assert from 'node:assert/strict';
import { forPage } from '../../src/views/wording';

describe("a verb's message on a page", () => {
  const id = '01MBATGFRGA2QGEYRHB2554PMZ';
  const reader = { titleFor: (word) => (word === id ? 'Fix $& --now' : undefined), time: (at) => `@${at}` };
  const cases = {
    [`${id} is claimed by robo until 1970-01-01T00:00:01Z.`]:
      '"Fix $& --now" is claimed by robo until @1000.',
    [`Cannot edit /shed/${id}/index.md.`]: `Cannot edit /shed/${id}/index.md.`,
    'paint would be left waiting for sand. Use --force to remove it anyway.':
      'paint would be left waiting for sand.',
    'k1 is todo. Erase it with "plainboard manifest drop k1".\nk2 is too.': 'k1 is todo.\nk2 is too.',
    'Cannot undo. Someone else has changed "Add --json" since.':
      'Cannot undo. Someone else has changed "Add --json" since.',
  };
  it('names tasks by title and times by the clock, and gives no advice for a terminal', () => {
    for (const [message, shown] of Object.entries(cases)) assert.equal(forPage(message, reader), shown);
  });
});
