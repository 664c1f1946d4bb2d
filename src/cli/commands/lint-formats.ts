import { relative, sep } from 'node:path';
import { version } from '../../core/version';
import { enclosingCheckout } from '../../core/files/checkout';
import { usage } from '../../core/model/errors';
import type { Severity } from '../../core/model/finding';
import type { FindingJson } from '../../operations/results';
import type { Session } from '../../operations/session';

type Printer = (findings: readonly FindingJson[]) => string;

const GITHUB_LEVELS: Record<Severity, string> = {
  error: 'error',
  warning: 'warning',
  info: 'notice',
  hint: 'notice',
};
const SARIF_LEVELS: Record<Severity, string> = {
  error: 'error',
  warning: 'warning',
  info: 'note',
  hint: 'note',
};

/** Escaped, so that no text on a board can start a workflow command of its own. */
const github: Printer = (findings) =>
  findings
    .map(({ severity, kind, message, file, line, column }) => {
      const place = `file=${file.replace(/[%\r\n:,]/g, encodeURIComponent)},line=${line},col=${column}`;
      return `::${GITHUB_LEVELS[severity]} ${place},title=${kind}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`;
    })
    .join('\n');

const sarif: Printer = (findings) => {
  const kinds = [...new Set(findings.map(({ kind }) => kind))];
  const results = findings.map(({ severity, kind, message, file, line, column }) => {
    const artifactLocation = {
      uri: file.split('/').map(encodeURIComponent).join('/'),
      uriBaseId: '%SRCROOT%',
    };
    return {
      ruleId: kind,
      ruleIndex: kinds.indexOf(kind),
      level: SARIF_LEVELS[severity],
      message: { text: message },
      locations: [
        { physicalLocation: { artifactLocation, region: { startLine: line, startColumn: column } } },
      ],
    };
  });
  const driver = { name: 'Plainboard', version, rules: kinds.map((id) => ({ id })) };
  const runs = [{ tool: { driver }, columnKind: 'utf16CodeUnits', results }];
  return JSON.stringify(
    { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs },
    null,
    2,
  );
};

const PRINTERS = new Map(Object.entries({ github, sarif }));

/** Prints findings for a CI system, which wants paths from the top of the repository. */
export function lintPrinter(name: string, { host }: Session): Printer {
  const print = PRINTERS.get(name);
  if (!print)
    throw usage(`"${name}" is not an output format. Choose from: text, ${[...PRINTERS.keys()].join(', ')}.`);
  const top = enclosingCheckout(host.files, host.cwd)?.root ?? host.cwd;
  return (findings) =>
    print(
      findings.map((finding) => ({ ...finding, file: relative(top, finding.file).replaceAll(sep, '/') })),
    );
}
