import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const fromHost = 'Pure code takes this from its Host.';

const mutableExport = {
  selector: 'ExportNamedDeclaration > VariableDeclaration[kind!="const"]',
  message: 'The bundles share values, not live bindings.',
};

export default defineConfig(
  { ignores: ['dist', 'test-results', 'examples'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['test/**', 'bench/**', 'scripts/**'], extends: [ts.configs.recommended] },
  { files: ['test/**', 'bench/**'], languageOptions: { globals: { ...globals.mocha, ...globals.browser } } },
  {
    files: ['src/**/*.ts', 'server/**/*.ts', 'webview/**/*.{ts,tsx}'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/consistent-type-imports': ['error', { disallowTypeAnnotations: false }],
      '@typescript-eslint/no-non-null-assertion': 'error',
      eqeqeq: 'error',
      'no-restricted-syntax': ['error', mutableExport],
    },
  },
  {
    files: ['src/{core,formats,operations,views}/**/*.ts'],
    rules: {
      'no-restricted-globals': ['error', { name: 'process', message: fromHost }],
      'no-restricted-properties': [
        'error',
        { object: 'Date', property: 'now', message: fromHost },
        { object: 'Math', property: 'random', message: fromHost },
      ],
      'no-restricted-syntax': [
        'error',
        mutableExport,
        { selector: 'NewExpression[callee.name="Date"][arguments.length=0]', message: fromHost },
      ],
    },
  },
);
