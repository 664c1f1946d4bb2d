import { basename, relative, sep } from 'node:path';
import { parseTime } from '../../../core/text/time';
import type { Teamwork } from '../../../operations/teamwork';
import { frontmatterOutline, type FrontmatterRules } from '../../../operations/teamwork-frontmatter';
import { BOARD_SUFFIX, INDEX } from '../layout';
import { subkey, textOfValue } from '../values';
import { receiver } from './receiver';
import { sender } from './sender';

const RULES: FrontmatterRules = {
  lists: ['labels'],
  stamps: ['modified', 'modified-by'],
  lastWritten(entries) {
    const stamp = entries.find(({ key }) => key === 'modified')?.value;
    return parseTime(textOfValue(subkey(stamp, 'at') ?? stamp));
  },
};

export const teamwork: Teamwork = {
  sender,
  receiver,
  merging: {
    patterns({ path, root }) {
      const suffix = BOARD_SUFFIX.exec(path)?.[0];
      const folder = suffix
        ? `**/*${suffix}`
        : relative(root, path)
            .replaceAll(sep, '/')
            .replace(/[^\w./-]/g, '*');
      return [`${folder}/**/${INDEX}`];
    },
    outline: (path, text) =>
      basename(path) === INDEX && /^schema:/m.test(text) ? frontmatterOutline(text, RULES) : undefined,
  },
};
