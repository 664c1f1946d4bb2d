import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DiagnosticSeverity, type Diagnostic } from 'vscode-languageserver';
import { FILE_START, type Finding, type Severity } from '../src/core/model/finding';
import { lazy } from '../src/core/model/lazy';
import { unfencedLines } from '../src/core/text/fences';
import { lineAt } from '../src/core/text/lines';
import { DiskFiles } from '../src/store/disk-files';
import type { Context } from './context';
import { BoardFile } from './features/board-file';
import { linesIn, rangeOf, type Lines } from './workspace/lines';
import type { Redirect } from './workspace/search';

const SEVERITIES: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

/** VS Code shows no more than this for one file, and sending more would slow every keystroke. */
const MOST_IN_A_FILE = 1000;

const MANUAL = join(__dirname, '../docs/findings.md');

const manualLines = lazy(() => {
  const lines = linesIn(new DiskFiles(), MANUAL);
  const headings = unfencedLines(lines.text, '## ');
  return new Map(headings.map(({ text, start }) => [text.slice(3), lines.position(start).line + 1]));
});
const manualUri = lazy(() => pathToFileURL(MANUAL).href);

/** VS Code opens a file at a line number, but not at a heading. */
function manualEntry({ hasViews }: Context, kind: string): string {
  const line = hasViews ? manualLines().get(kind) : undefined;
  return `${manualUri()}#${line === undefined ? kind : `L${line}`}`;
}

type Shown = Finding & { readonly seeAlso?: string };

export function diagnosticOf(context: Context, lines: Lines, finding: Shown): Diagnostic {
  const { kind, severity, message, span, seeAlso } = finding;
  const related = (file: string): Diagnostic['relatedInformation'] => [
    {
      message: 'The board in use',
      location: { uri: context.workspace.uriOf(file), range: rangeOf(lines, FILE_START) },
    },
  ];
  return {
    range: rangeOf(lines, span),
    severity: SEVERITIES[severity],
    code: kind,
    codeDescription: { href: manualEntry(context, kind) },
    source: 'plainboard',
    message,
    relatedInformation: seeAlso === undefined ? undefined : related(seeAlso),
  };
}

const redirectFinding = (file: string, { message, to }: Redirect, text: string): Shown => ({
  severity: 'info',
  kind: 'board-elsewhere',
  message,
  file,
  span: lineAt(text, 0),
  seeAlso: to,
});

const looksTheSame = (a: Finding, b: Finding | undefined): boolean =>
  a.span.start === b?.span.start &&
  a.span.end === b.span.end &&
  a.severity === b.severity &&
  a.kind === b.kind &&
  a.message === b.message;

type BufferState = 'none' | 'behind' | 'current';

interface Published {
  readonly uri: string;
  readonly buffer: BufferState;
  readonly lines: Lines;
  readonly findings: readonly Shown[];
  readonly json: string;
}

/** Publishes the findings of every board, open or not, sending only the files whose diagnostics changed. */
export class Diagnostics {
  private readonly published = new Map<string, Published>();

  constructor(private readonly context: Context) {}

  publishAll(): void {
    const files = this.context.workspace
      .snapshots()
      .flatMap((snapshot) => [...snapshot.findingsByFile().keys()]);
    this.publish(new Set([...this.published.keys(), ...files, ...this.context.workspace.buffers.paths()]));
  }

  /** All that a keystroke waits for. A board may have findings in thousands of other files. */
  publishOpen(): void {
    this.publish(this.context.workspace.buffers.paths());
  }

  private publish(files: Iterable<string>): void {
    const { workspace } = this.context;
    const snapshots = workspace.snapshots();
    const redirects = workspace.redirects();
    for (const file of files) {
      const ofBoards = snapshots.flatMap((snapshot) => snapshot.findingsIn(file));
      const whenOpen = (workspace.buffers.at(file) && BoardFile.at(workspace, file)?.findings()) ?? [];
      let findings: readonly Shown[] = whenOpen.length > ofBoards.length ? whenOpen : ofBoards;
      const redirect = redirects.get(file);
      if (redirect) {
        const finding = redirectFinding(file, redirect, workspace.buffers.lines(file).text);
        findings = findings.concat(workspace.settings.adjust([finding]));
      }
      if (findings.length > 0) this.publishFile(file, findings);
      else this.clear(file);
    }
  }

  private clear(file: string): void {
    const old = this.published.get(file);
    this.published.delete(file);
    if (old) this.send(old.uri, []);
  }

  private publishFile(file: string, findings: readonly Shown[]): void {
    const { workspace } = this.context;
    const old = this.published.get(file);
    const lines = workspace.buffers.lines(file);
    const buffer = workspace.buffers.isBehind(file)
      ? 'behind'
      : workspace.buffers.at(file)
        ? 'current'
        : 'none';
    const isAsBefore =
      old?.lines === lines &&
      old.buffer === buffer &&
      old.findings.length === findings.length &&
      findings.every((finding, index) => looksTheSame(finding, old.findings[index]));
    // A finding holds on to its board, so the newer ones are kept even when they look the same.
    if (isAsBefore) return void this.published.set(file, { ...old, findings });
    const worstFirst = (a: Finding, b: Finding): number => SEVERITIES[a.severity] - SEVERITIES[b.severity];
    const shown =
      findings.length > MOST_IN_A_FILE ? findings.toSorted(worstFirst).slice(0, MOST_IN_A_FILE) : findings;
    const diagnostics = shown.map((finding) => diagnosticOf(this.context, lines, finding));
    const uri = workspace.uriOf(file);
    const json = JSON.stringify(diagnostics);
    this.published.set(file, { uri, buffer, lines, findings, json });
    if (old && old.uri !== uri) this.send(old.uri, []);
    // Editors move underlines along with edits, so those sent ahead of a reload end up in the wrong place.
    const wasReloaded = old?.buffer === 'behind' && buffer === 'current';
    if (old?.uri !== uri || old.json !== json || wasReloaded) this.send(uri, diagnostics);
  }

  private send(uri: string, diagnostics: Diagnostic[]): void {
    const { connection, workspace } = this.context;
    const buffer = workspace.buffers.named(uri);
    const version = buffer && !workspace.buffers.isBehind(buffer.path) ? buffer.document.version : undefined;
    void connection.sendDiagnostics({ uri, version, diagnostics });
  }
}
