import { everydayCommands } from '../cli/program';
import { TOOL_SUMMARIES } from '../cli/servers';
import { setupCommand } from '../cli/setup';
import { usage } from '../core/model/errors';
import { plural } from '../core/text/words';
import type { Command } from '../operations/command';
import { receiptNotes, shortPath } from '../operations/replies';
import { completionCommand } from './completion';
import { convert } from './convert/verbs';
import { mergeFileCommand } from './merge/driver';

const convertCommand: Command = {
  name: 'convert',
  args: '<dir>',
  summary: TOOL_SUMMARIES.convert,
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
    const result = await convert.run({ to, folder: call.arg(0), ...source, ...options }, session);
    const [origin, target] = [result.source, result.board].map(({ path }) => shortPath(session, path));
    return {
      json: result,
      text: () => `Copied ${plural(result.count, 'task')} from ${origin} to ${target}`,
      notes: receiptNotes(session, result),
    };
  },
};

/** The commands that are seldom run, and too large to load with every other. */
export const toolCommands: readonly Command[] = [
  convertCommand,
  setupCommand,
  mergeFileCommand,
  completionCommand(() => [...everydayCommands, ...toolCommands]),
];
