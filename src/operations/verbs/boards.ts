import { dryRunReport, boardJson } from '../results';
import { defineVerb } from '../verb';

export const boards = defineVerb({
  name: 'boards',
  summary: 'List the boards in reach',
  writes: false,
  input: (s) => s.object({}),
  run: (_input, session) => ({
    boards: session.boards().map((location) => {
      const { tasks, loadError } = session.inspect(location);
      return { ...boardJson(location), count: tasks.length, error: loadError?.message };
    }),
  }),
});

export const init = defineVerb({
  name: 'init',
  summary: 'Create a board',
  writes: true,
  input: (s) =>
    s.object({
      format: s.text('The format of the new board'),
      name: s.optional(s.text('Its name, where the format has one')),
      shared: s.flag('Make a board to commit, where the format also has a private form'),
    }),
  async run({ format: name, ...board }, session) {
    const format = session.format(name);
    const plan = (): ReturnType<typeof format.create> => format.create(session.host.cwd, board, session.host);
    const { location, notes } = await session.commit({ location: plan().location, plan });
    return { ...boardJson(location), notes, ...dryRunReport(session) };
  },
});
