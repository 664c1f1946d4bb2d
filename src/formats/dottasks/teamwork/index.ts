import { basename, dirname } from 'node:path';
import { parseTime } from '../../../core/text/time';
import type { Teamwork } from '../../../operations/teamwork';
import { frontmatterOutline, type FrontmatterRules } from '../../../operations/teamwork-frontmatter';
import { FOLDER } from '../layout';
import { receiver } from './receiver';
import { sender } from './sender';

const RULES: FrontmatterRules = {
  lists: ['depends_on'],
  stamps: ['updated'],
  lastWritten: (entries) => parseTime(String(entries.find(({ key }) => key === 'updated')?.value)),
};

export const teamwork: Teamwork = {
  sender,
  receiver,
  merging: {
    patterns: () => [`${FOLDER}/**/*.md`],
    outline: (path, text) =>
      basename(dirname(dirname(path))) === FOLDER ? frontmatterOutline(text, RULES) : undefined,
  },
};
