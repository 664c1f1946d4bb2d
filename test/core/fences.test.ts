import assert from 'node:assert/strict';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { unfencedLines } from '../../src/core/text/fences';

describe('the fence detector', () => {
  it('leaves out the same headings as a CommonMark parser', () => {
    const line = fc.oneof(
      fc.constantFrom('## heading', 'text', ''),
      fc
        .tuple(
          fc.constantFrom('', ' ', '   ', '    '),
          fc.constantFrom('``', '```', '````', '~~~', '~~~~'),
          fc.constantFrom('', ' ', 'js', ' a`b'),
        )
        .map((parts) => parts.join('')),
    );
    const markdown = new MarkdownIt('commonmark');
    fc.assert(
      fc.property(fc.array(line, { maxLength: 14 }), fc.constantFrom('\n', '\r\n'), (lines, eol) => {
        const text = lines.join(eol);
        const expected = markdown
          .parse(text, {})
          .flatMap(({ type, map }) => (type === 'heading_open' ? map[0] : []));
        assert.deepEqual(
          unfencedLines(text, '## ').map(({ start }) => text.slice(0, start).split('\n').length - 1),
          expected,
        );
      }),
      { seed: 3, numRuns: 2000 },
    );
  });
});
