import { chmodSync } from 'node:fs';
import { committed, files } from './given';

// The writes that are about no one board.

const theirHooks = (project) => {
  project.write({
    '.git/hooks/pre-commit': '#!/usr/bin/env python3\nprint("Checked")\n',
    '.git/hooks/pre-merge-commit': '#!/bin/sh\necho Checked\n',
  });
  for (const name of project.list('.git/hooks')) chmodSync(project.path(`.git/hooks/${name}`), 0o755);
};

const SETUPS = [
  ['claude', files({ 'CLAUDE.md': '# Shed\n', '.claude/settings.json': '{ "model": "any" }\n' })],
  ['mcp', files({ '.cursor/mcp.json': '{ "mcpServers": { "other": {} } }\n' })],
  ['merge-driver', committed],
  ['git-hooks', committed],
  ['git-hooks', committed, theirHooks],
];

export const projectWide = () => [
  ...SETUPS.flatMap(([what, ...given]) => [
    { args: ['setup', what], given },
    { args: ['setup', what, '--remove'], given: [...given, ['setup', what]] },
  ]),
  ['approve', 'rm -r build/old'],
  ['export'],
  {
    args: ['merge-file', 'ours', 'base', 'theirs'],
    given: [files({ ours: 'One\nb\nc\n', base: 'a\nb\nc\n', theirs: 'a\nb\nThree\n' })],
  },
];
