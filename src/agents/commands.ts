import { usage } from '../core/model/errors';
import { plural } from '../core/text/words';
import type { Command } from '../operations/command';
import { receiptNotes, shortPath } from '../operations/replies';
import { setupCommand } from './setup/command';

const convertCommand: Command = {
  name: 'convert',
  args: '<dir>',
  summary: 'Copy a board into another format, or import a checklist, a Backlog.md project or GitHub issues',
  writes: true,
  flags: [
    ['--to <format>', 'the format of the new board'],
    ['--from <path>', 'the board, checklist, Backlog.md project or JSON of issues; - for standard input'],
    ['--name <name>', 'its name, where the format has one'],
    ['--shared', 'make a board to commit, where the format also has a private form'],
  ],
  async run(call, session) {
    const [to, from] = [call.text('to'), call.text('from')];
    if (to === undefined)
      throw usage(`Choose a format with --to: ${session.formats.map(({ name }) => name).join(', ')}.`);
    const source = from === '-' ? { text: call.input(from) } : { from };
    const options = { name: call.text('name'), shared: call.flag('shared') };
    const { convert } = await import('./convert/verbs');
    const result = await convert.run({ to, folder: call.arg(0), ...source, ...options }, session);
    const [origin, target] = [result.source, result.board].map(({ path }) => shortPath(session, path));
    return {
      json: result,
      text: () => `Copied ${plural(result.count, 'task')} from ${origin} to ${target}`,
      notes: receiptNotes(session, result),
    };
  },
};

const mergeFileCommand: Command = {
  name: 'merge-file',
  args: '<ours> <base> <theirs>',
  summary: 'Merge three versions of a board file into the first, by task and by field',
  writes: true,
  flags: [
    ['--path <path>', "the file's name in the repository, which tells its format; by default <ours>"],
    ['--marker-size <count>', 'the length of conflict markers'],
  ],
  run: async (call, session) => (await import('./merge/driver')).mergeFile(call, session),
};

export const agentCommands: readonly Command[] = [convertCommand, setupCommand, mergeFileCommand];
