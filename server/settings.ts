import { isDeepStrictEqual } from 'node:util';
import type { Finding, Severity } from '../src/core/model/finding';

const SEVERITIES: readonly unknown[] = ['error', 'warning', 'info', 'hint'] satisfies Severity[];

export const propertyOf = (value: unknown, key: string): unknown =>
  typeof value === 'object' && value !== null && Object.hasOwn(value, key)
    ? (value as Record<string, unknown>)[key]
    : undefined;

/** The `plainboard` section of the editor's settings. People type these, so any shape may arrive. */
export class Settings {
  constructor(private readonly section?: unknown) {}

  /** By a dotted name, whether the editor nests its settings or not. */
  get(name: string): unknown {
    return propertyOf(this.section, name) ?? name.split('.').reduce(propertyOf, this.section) ?? undefined;
  }

  isSameAs(other: Settings): boolean {
    return isDeepStrictEqual(this.section, other.section);
  }

  isOn(feature: 'codeLens' | 'inlayHints'): boolean {
    return this.get(feature) !== false;
  }

  identity(): string | undefined {
    const name = this.get('identity');
    return typeof name === 'string' && name.trim() !== '' ? name : undefined;
  }

  /** Findings with the user's severities, and without those that the user silenced. */
  adjust(findings: readonly Finding[]): readonly Finding[] {
    const severities = this.get('diagnostics.severity');
    const quiet = this.get('diagnostics.quietFields');
    const quietFields = new Set<unknown>(Array.isArray(quiet) ? quiet : []);
    const adjusted: Finding[] = [];
    for (const finding of findings) {
      const chosen = propertyOf(severities, finding.kind);
      if (chosen === 'off' || (finding.kind === 'unknown-field' && quietFields.has(finding.subject)))
        continue;
      adjusted.push(SEVERITIES.includes(chosen) ? { ...finding, severity: chosen as Severity } : finding);
    }
    return adjusted;
  }
}
