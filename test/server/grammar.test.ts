import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { loadWASM, OnigScanner, OnigString } from 'vscode-oniguruma';
import { INITIAL, Registry } from 'vscode-textmate';
import { REPOSITORY } from '../support/project';
import { requireTool } from '../vscode/support/tools';

const readJson = (path) => JSON.parse(fs.readFileSync(path, 'utf8'));
const MARKDOWN = 'text.html.markdown';

describe('the injected grammar', () => {
  let plain;
  let injected;

  before(async function () {
    this.timeout(600_000);
    const markdown = readJson(
      join(
        requireTool(this, 'code-server'),
        '../../../lib/vscode/extensions/markdown-basics/syntaxes/markdown.tmLanguage.json',
      ),
    );
    const ours = readJson(join(REPOSITORY, 'syntaxes/task-header.tmLanguage.json'));
    await loadWASM(
      fs.readFileSync(createRequire(__filename).resolve('vscode-oniguruma/release/onig.wasm')).buffer,
    );
    const tokenizer = async (injections) => {
      const grammar = await new Registry({
        onigLib: Promise.resolve({
          createOnigScanner: (patterns) => new OnigScanner(patterns),
          createOnigString: (text) => new OnigString(text),
        }),
        loadGrammar: async (scope) =>
          [markdown, ours].find(({ scopeName }) => scopeName === scope) ?? {
            scopeName: scope,
            patterns: [{ match: '\\w+' }],
          },
        getInjections: (scope) => (scope === MARKDOWN ? injections : []),
      }).loadGrammar(MARKDOWN);
      return (text) => {
        let state = INITIAL;
        return text.split('\n').flatMap((line) => {
          const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
          state = ruleStack;
          return tokens.map(({ startIndex, endIndex, scopes }) => [
            line.slice(startIndex, endIndex),
            scopes.join(' '),
          ]);
        });
      };
    };
    [plain, injected] = await Promise.all([tokenizer([]), tokenizer([ours.scopeName])]);
  });

  const scopesOf = (text, token) => injected(text).find(([piece]) => piece === token)[1];

  it("colours a task's id and status, and keeps the line a heading with inline Markdown", () => {
    const text =
      'Some prose\n## k4d7e [doing] Paint `shed` 🎨\n- a list\n## T12 [done 2026-03-01]\n## R01 [recurring] Sweep';
    for (const id of ['k4d7e', 'T12', 'R01']) assert.match(scopesOf(text, id), /markup\.heading.*task-id/);
    assert.match(scopesOf(text, 'doing'), /task-status\.active/);
    assert.match(scopesOf(text, 'done'), /task-status\.done/);
    assert.match(scopesOf(text, 'shed'), /markup\.heading.*markup\.inline\.raw/);
  });

  it('leaves all other Markdown exactly as it was', () => {
    const header = '## k4d7e [todo] Paint';
    const others = [
      '## Release [draft] notes\n## 1.2.0 [done] x\n## T1 [link](a.md)\n## T1 [done](a.md)\n### k4d7e [todo] x',
      `deps: k4d7e\nstatus: done\n> ${header}\n\n    ${header}`,
      `\`\`\`\n${header}\n\`\`\``,
      `~~~text\n${header}\n~~~`,
      `<!--\n${header}\n-->`,
      `---\n${header}\n---`,
    ];
    for (const text of others) assert.deepEqual(injected(text), plain(text));
    const after = '\n\n**bold** and a [link](a.md)';
    assert.deepEqual(injected(header + after).slice(-8), plain(header + after).slice(-8));
  });
});
