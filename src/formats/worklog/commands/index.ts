import { BoardError, conflict } from '../../../core/model/errors';
import type { Command, Dialect } from '../../../operations/command';
import { outcomeReply } from '../../../operations/replies';
import { syncCommands } from '../sync/commands';
import { compact, completeLayout, mend, mergeRescue } from '../verbs/upkeep';
import { commitCheck } from './commit-check';
import { documentCommands } from './documents';
import { itemCommands } from './items';
import { trackerCommands } from './tracker';

const upkeepCommands: readonly Command[] = [
  {
    name: 'init',
    args: '[name]',
    summary: completeLayout.summary,
    writes: true,
    run: async (call, session) =>
      outcomeReply(session, await completeLayout.run({ name: call.args[0] }, session)),
  },
  {
    name: 'compact',
    summary: compact.summary,
    writes: true,
    flags: [
      ['--yes', 'required, because it rewrites the logs'],
      ['--commit', 'commit the result, and nothing else'],
      ['--force', 'even with uncommitted changes, or events that merge-rescue would re-issue'],
    ],
    async run(call, session) {
      if (!call.flag('yes') && !session.dryRun)
        throw conflict('Compacting rewrites the logs. Confirm with --yes.');
      return outcomeReply(
        session,
        await compact.run({ commit: call.flag('commit'), force: call.flag('force') }, session),
      );
    },
  },
  ...Object.entries({ 'merge-rescue': mergeRescue, mend }).map(([name, verb]): Command => ({
    name,
    summary: verb.summary,
    writes: true,
    run: async (_call, session) => outcomeReply(session, await verb.run({}, session)),
  })),
];

/** To the format's own command line, only a missing flag or a value outside a fixed list is a usage error. */
const withItsRefusals = (command: Command): Command => ({
  ...command,
  async run(call, session) {
    try {
      return await command.run(call, session);
    } catch (error) {
      const isRefusal =
        error instanceof BoardError &&
        error.code === 'USAGE' &&
        !error.details?.allowed &&
        !error.details?.flag;
      throw isRefusal ? conflict(error.message, error.details) : error;
    }
  },
});

export const dialect: Dialect = {
  commands: [
    ...itemCommands,
    ...trackerCommands,
    ...documentCommands,
    ...upkeepCommands,
    ...syncCommands,
    commitCheck,
  ].map(withItsRefusals),
  actorFlag: 'actor',
  commitCheck: commitCheck.name,
  exitCode: ({ code }) => (code === 'USAGE' ? 2 : 1),
};
