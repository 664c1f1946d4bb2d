/** Something that a board's files ask to have run. */
export interface Program {
  /** What consent is given to, letter for letter. A shell command unless `args` is set. */
  readonly command: string;
  /** With these, `command` is an executable and no shell is involved. */
  readonly args?: readonly string[];
  /** Consent holds within one project: `./check.sh` is another program in another clone. */
  readonly project: string;
  readonly cwd: string;
  /** Who asks, as a person would say it: "The verify field of k7m2q". */
  readonly origin: string;
  readonly timeoutMs: number;
  readonly input?: string;
  readonly env?: Readonly<Record<string, string>>;
}

export type Approval = Pick<Program, 'command' | 'project'>;

/** What a refusal carries as `details.consent`, so that a front end can ask. */
export type ConsentRequest = Pick<Program, 'command' | 'project' | 'cwd' | 'origin'>;

export interface ProgramResult {
  /** Absent when it exited 0. Otherwise what went wrong: "exited with 3". */
  readonly failure?: string;
  /** The exit code, if it got as far as one. */
  readonly code?: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs programs, and remembers which of them this user approved. */
export interface Programs {
  /** Refuses unless the user approved the command, or named it in `allowed` or the environment. */
  requireConsent(program: Program, allowed: readonly string[]): void;
  /** Begins with `requireConsent`. */
  run(program: Program, allowed: readonly string[]): Promise<ProgramResult>;
  approved(project: string): string[];
  setApproved(approval: Approval, isApproved: boolean): void;
}
