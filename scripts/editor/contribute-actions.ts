// Run after adding or changing a verb that has an `action`: npx tsx scripts/editor/contribute-actions.ts
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withActionEntries } from './action-entries';

const file = join(__dirname, '../../package.json');
const manifest = JSON.parse(readFileSync(file, 'utf8'));

void withActionEntries(manifest.contributes).then((contributes) =>
  writeFileSync(file, `${JSON.stringify({ ...manifest, contributes }, null, 2)}\n`),
);
