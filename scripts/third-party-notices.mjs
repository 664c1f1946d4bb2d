import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Packages whose published files already hold copies of others, which a bundle's inputs do not show. */
const COPIED_INTO = {
  '@dagrejs/dagre': ['@dagrejs/graphlib'],
  '@modelcontextprotocol/server': [
    'ajv',
    'ajv-formats',
    'content-type',
    'fast-deep-equal',
    'fast-uri',
    'json-schema-traverse',
  ],
  minimatch: ['balanced-match', 'brace-expansion'],
};

const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

function notice(heading, folder) {
  const files = readdirSync(folder).filter((file) => /^(?:licen[cs]e|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${folder} is bundled, but has no licence file.`);
  const texts = files.map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return [`${heading} (${manifestIn(folder).license})`, ...texts].join('\n\n');
}

/** The licence of each package that has a file among a bundle's inputs, and of those copied into it. */
export function thirdPartyNotices(inputs) {
  const folders = new Set(
    inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []),
  );
  const notices = [...folders].flatMap((folder) => {
    const { name, version } = manifestIn(folder);
    const copies = (COPIED_INTO[name] ?? []).map((copy) =>
      notice(`${copy}, within ${name}`, join('node_modules', copy)),
    );
    return [notice(`${name} ${version}`, folder), ...copies];
  });
  return (
    ['Plainboard bundles the packages below.', ...notices.sort()].join(`\n\n${'-'.repeat(80)}\n\n`) + '\n'
  );
}
