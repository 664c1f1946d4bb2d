import { BoardError, usage } from '../../../core/model/errors';
import {
  camelCase,
  fieldsIn,
  type Call,
  type Command,
  type Flag,
  type Reply,
} from '../../../operations/command';
import { receiptNotes } from '../../../operations/replies';
import type { Receipt } from '../../../operations/results';
import type { Session } from '../../../operations/session';
import type { Outcome } from '../../../operations/verb';

export const DRY: Flag = ['--dry', 'the same as --dry-run'];
export const BOARD_WIDE: Flag = ['--board-wide', 'inside a submodule, work on the whole board'];
export const BY: Flag = ['--by <name>', 'the author'];
export const PROVENANCE: readonly Flag[] = [
  ['--source <who>', 'user, agent or peer:<name>'],
  ['--verified <how>', "how the source's claim was checked"],
  ['--unverified', 'the same as --verified no'],
];

export const scoped = (call: Call): { scoped: boolean } => ({ scoped: !call.flag('boardWide') });

export const fieldFlags = (names: readonly string[]): Flag[] =>
  names.map((name) => [`--${name} <value>`, `its ${name}`]);

export function provenanceOf(call: Call): Record<string, string> {
  const values = fieldsIn(call, ['source', 'verified']);
  if (!call.flag('unverified')) return values;
  if ('verified' in values) throw usage('Give --verified or --unverified, not both.');
  return { ...values, verified: 'no' };
}

export function required(call: Call, flag: string): string {
  const value = call.text(camelCase(flag));
  if (!value?.trim()) throw usage(`--${flag} is required.`);
  return value;
}

/** A report's page is for editors, so JSON leaves it out. */
export function reply(
  session: Session,
  result: Outcome & Omit<Receipt, 'board'> & { text?: string },
  exit = 0,
): Reply {
  return {
    json: { ...result, text: undefined, page: undefined },
    text: () => result.text ?? result.message,
    notes: receiptNotes(session, result),
    exit,
  };
}

export const plainReply = (json: unknown, text: string, exit = 0): Reply => ({
  json,
  text: () => text,
  exit,
});

export interface ManifestCommand extends Command {
  /** Where this command's exit code for an error is not the usual one. */
  exitFor?(error: BoardError): number | undefined;
}

const exits = new WeakMap<BoardError, number | undefined>();

/** A failure is 1, and a refusal 2. */
export function exitCode(error: BoardError): number {
  const { code, details = {} } = error;
  return (
    exits.get(error) ?? (code === 'INTERNAL' || 'lock' in details || 'uncounted_headers' in details ? 1 : 2)
  );
}

/** Gives a command the format's own spellings of `--dry-run` and `--as`, and its exit codes. */
export const inDialect = (command: ManifestCommand): Command => ({
  ...command,
  async run(call, session) {
    const options = { dryRun: session.dryRun || call.flag('dry'), as: call.text('by') ?? session.options.as };
    try {
      return await command.run(call, session.with(options));
    } catch (error) {
      if (error instanceof BoardError) exits.set(error, command.exitFor?.(error));
      throw error;
    }
  },
});
