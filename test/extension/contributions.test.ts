import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../../package.json';
import { withActionEntries } from '../../scripts/editor/action-entries';
import { REPOSITORY } from '../support/project';

const { contributes } = manifest;

describe('package.json', () => {
  it("has a command and menu entries for each of the formats' actions, and for no other", async () => {
    const entries = ({ commands, menus }) =>
      [commands, menus.commandPalette, menus['view/item/context']].map((list) =>
        list.map((entry) => JSON.stringify(entry)).sort(),
      );
    assert.deepEqual(
      entries(contributes),
      entries(await withActionEntries(contributes)),
      'Run: npx tsx scripts/editor/contribute-actions.ts',
    );
  });

  it('declares every command that a menu, a welcome view or the walkthrough uses', () => {
    const declared = new Set(contributes.commands.map(({ command }) => command));
    const used = JSON.stringify(contributes).matchAll(/(?:"command":"|[cC]ommand:)(plainboard\.[\w.]+)/g);
    const unknown = [...used].map(([, name]) => name).filter((name) => !declared.has(name));
    assert.deepEqual([...new Set(unknown)], ['plainboard.boards.focus']);
  });

  it('names only media that exist', () => {
    const media = JSON.stringify(manifest).match(/media\/[\w/.-]+/g);
    assert.ok(media.length > 0);
    assert.deepEqual(
      media.filter((path) => !existsSync(join(REPOSITORY, path))),
      [],
    );
  });
});
