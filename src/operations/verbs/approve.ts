import { notFound } from '../../core/model/errors';
import { requireOneLine } from '../../core/text/words';
import { defineVerb } from '../verb';

/** For people. Never offer it to an agent as a tool. */
export const approve = defineVerb({
  name: 'approve',
  summary: "Let this project's boards run a command from now on, or list those approved",
  writes: true,
  input: (s) =>
    s.object({
      command: s.optional(s.text('The command, exactly as the board has it')),
      revoke: s.flag('Take the approval back'),
    }),
  run({ command: typed, revoke }, session) {
    const programs = session.programs();
    const projects = [...new Set(session.someBoards().map(({ root }) => root))];
    const approved = (): string[] =>
      [...new Set(projects.flatMap((project) => programs.approved(project)))].sort();
    if (typed === undefined) return { message: approved().join('\n'), approved: approved() };
    const command = requireOneLine('command', typed);
    if (revoke && !approved().includes(command)) throw notFound(`This command was not approved: ${command}`);
    if (session.dryRun) return { message: 'Dry run: nothing was recorded.', approved: approved() };
    for (const project of projects) programs.setApproved({ project, command }, !revoke);
    return { message: `${revoke ? 'No longer approved' : 'Approved'}: ${command}`, approved: approved() };
  },
});
