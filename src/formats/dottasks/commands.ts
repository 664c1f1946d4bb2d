import { table } from '../../core/text/table';
import type { Dialect } from '../../operations/command';
import { outcomeReply, writtenReply } from '../../operations/replies';
import { boardJson } from '../../operations/results';
import type { DotBoard } from './board';
import { allowedFrom } from './config';
import { activePhase, move, reindex } from './verbs';

export const dialect: Dialect = {
  commands: [
    {
      name: 'move',
      args: '<id> <phase>',
      summary: move.summary,
      writes: true,
      run: async (call, session) =>
        writtenReply(session, 'Moved', await move.run({ id: call.arg(0), phase: call.arg(1) }, session)),
    },
    {
      name: 'active-phase',
      args: '[phase]',
      summary: `${activePhase.summary}; with none, they show the whole tree`,
      writes: true,
      run: async (call, session) =>
        outcomeReply(session, await activePhase.run({ phase: call.args[0] }, session)),
    },
    {
      name: 'reindex',
      summary: reindex.summary,
      writes: true,
      run: async (_call, session) => outcomeReply(session, await reindex.run({}, session)),
    },
    {
      name: 'config',
      summary: 'Show the statuses, roles and transitions in force, and the phases',
      run(_call, session) {
        const { location, tree } = session.read(session.location()) as DotBoard;
        const { config } = tree;
        const { statuses, roles } = config;
        const phases = tree.folders.map(({ name }) => name);
        const transitions = statuses.flatMap((from) => allowedFrom(config, from).map((to) => [from, to]));
        const rolesOf = (status: string): string[] =>
          Object.keys(roles).filter((role) => roles[role as keyof typeof roles] === status);
        const rows = statuses.map((status) => [
          status,
          rolesOf(status).join(', '),
          allowedFrom(config, status).join(', '),
        ]);
        const marked = phases.map((phase) => (phase === config.activePhase ? `${phase} (active)` : phase));
        return {
          json: {
            board: boardJson(location),
            version: 1,
            active_phase: config.activePhase ?? null,
            statuses,
            roles,
            transitions,
            phases,
          },
          text: () =>
            `${table(['STATUS', 'ROLE', 'MAY GO TO'], rows)}\n\nPhases: ${marked.join(', ') || 'none yet'}`,
        };
      },
    },
  ],
};
