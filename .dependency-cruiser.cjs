const forbid = (name, from, to) => ({ name, severity: 'error', from, to });
const frontEnds = '^(src/(cli|mcp|extension)|server|webview)/';

module.exports = {
  forbidden: [
    forbid(
      'no-cycles',
      {},
      { circular: true, viaOnly: { dependencyTypesNot: ['type-only', 'dynamic-import'] } },
    ),
    forbid(
      'core-stands-alone',
      { path: '^src/core/' },
      { path: '^(src|server|webview)/', pathNot: '^src/core/' },
    ),
    forbid(
      'operations-know-no-format',
      { path: '^src/operations/' },
      { path: '^(src|server|webview)/', pathNot: '^src/((core|operations)/|protocol)' },
    ),
    forbid(
      'views-know-no-format',
      { path: '^src/views/' },
      { path: '^(src|server|webview)/', pathNot: '^src/((core|operations|views)/|protocol)' },
    ),
    forbid('pages-use-no-node', { path: '^webview/' }, { dependencyTypes: ['core'] }),
    forbid(
      'formats-stand-apart',
      { path: '^src/formats/([^/]+)/' },
      { path: '^(src|server|webview)/', pathNot: '^src/(core|operations|views|formats/$1)/' },
    ),
    forbid(
      'pure-layers-do-no-io',
      { path: '^src/(core|operations|views|formats)/' },
      { dependencyTypes: ['core'], pathNot: '^(node:)?path$' },
    ),
    forbid('store-knows-no-front-end', { path: '^src/store/' }, { path: frontEnds }),
    forbid('only-the-registry-names-formats', { pathNot: '^src/formats/' }, { path: '^src/formats/[^/]+/' }),
    forbid(
      'vscode-only-in-the-extension',
      { pathNot: '^src/extension/' },
      { path: '^vscode$|@types/vscode/' },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['node', 'import', 'require'] },
  },
};
