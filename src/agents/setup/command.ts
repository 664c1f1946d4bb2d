import { usage } from '../../core/model/errors';
import type { Command } from '../../operations/command';
import { outcomeReply } from '../../operations/replies';
import { dryRunReport } from '../../operations/results';
import type { Session } from '../../operations/session';
import type { Outcome } from '../../operations/verb';

/** Adds its part beside whatever is there, and changes nothing when run again. `remove` takes only that part out. */
export type Installer = (session: Session, options: { readonly remove: boolean }) => Promise<Outcome>;

const INSTALLERS = new Map<string, () => Promise<Installer>>([
  ['claude', async () => (await import('./claude')).installClaude],
  ['mcp', async () => (await import('./mcp')).installMcp],
  ['merge-driver', async () => (await import('./merge-driver')).installMergeDriver],
  ['git-hooks', async () => (await import('./git-hooks')).installGitHooks],
]);

export const SETUP_CHOICES = [...INSTALLERS.keys()];
const CHOICES = SETUP_CHOICES.join(', ');

export const setupCommand: Command = {
  name: 'setup',
  args: '<what>',
  summary: `Install one of: ${CHOICES}`,
  flags: [['--remove', 'take it out again']],
  writes: true,
  async run(call, session) {
    const install = await INSTALLERS.get(call.arg(0))?.();
    if (!install) throw usage(`"${call.arg(0)}" cannot be set up. Choose from: ${CHOICES}.`);
    const outcome = await install(session, { remove: call.flag('remove') });
    return outcomeReply(session, { ...outcome, ...dryRunReport(session) });
  },
};
