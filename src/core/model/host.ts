import type { Files } from './files';

/** The outside world, as pure code is given it. */
export interface Host {
  readonly files: Files;
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly pid: number;
  /** The folder that holds Plainboard's own built files. */
  readonly installation: string;
  /** As `normaliseHostname` spells it. */
  hostname(): string;
  login(): string;
  /** Epoch milliseconds. */
  now(): number;
  /** Uniform in [0, 1), and fit for minting ids. */
  random(): number;
  /** Of the text's UTF-8 bytes, in lowercase hex. */
  sha256(text: string): string;
  /** The local zone at that instant, in minutes east of UTC. */
  utcOffset(epochMs: number): number;
  /** Standard output, or `undefined` when git fails or is absent. Slow: keep it off everyday paths. */
  git(args: readonly string[], cwd: string): string | undefined;
  /** An editor setting under `plainboard.`; outside an editor, the matching `PLAINBOARD_…` variable. */
  setting(name: string): unknown;
}

/** macOS adds or drops `.local` with the network. */
export const normaliseHostname = (name: string): string =>
  name
    .trim()
    .toLowerCase()
    .replace(/\.local$/, '');
