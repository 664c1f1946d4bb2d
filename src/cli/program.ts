import { Command as Parser, CommanderError, Option } from 'commander';
import { version } from '../core/version';
import { toBoardError, usage, type BoardError, type ErrorCode } from '../core/model/errors';
import { formats } from '../formats/registry';
import { PLACE_FLAGS, WRITE_FLAGS, type Command, type Dialect, type Flag } from '../operations/command';
import type { FormatPlugin } from '../operations/plugin';
import type { Options } from './call';
import { commands as all } from './commands';
import { execute } from './execute';
import { printError } from './output';
import { addServers } from './servers';

const EXIT_CODES: Record<ErrorCode, number> = { INTERNAL: 1, USAGE: 2, NOT_FOUND: 3, CONFLICT: 4 };

const gather = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function addFlags(parser: Parser, flags: readonly Flag[]): void {
  for (const [spelling, help, many] of flags) {
    if (many) parser.option(spelling, `${help} (repeatable)`, gather);
    else parser.option(spelling, help);
  }
}

function firstCommandWord(argv: readonly string[]): string | undefined {
  let at = 0;
  while (/^(?:-C|--board|--json)$/.test(argv[at] ?? '')) at += argv[at] === '--json' ? 1 : 2;
  return argv[at];
}

/** The parser for `dep` in `dep add`, made if this is its first subcommand. */
function groupFor(parent: Parser, name: string, commands: readonly Command[]): Parser {
  const members = commands.filter((command) => command.name.startsWith(`${name} `));
  const summary = members.map((command) => command.name).join(', ');
  return parent.commands.find((known) => known.name() === name) ?? parent.command(name).summary(summary);
}

/** A format's fields are known only once its board is read, so whatever was typed is declared for the parser. */
function acceptOtherFlags(parser: Parser, target: string): void {
  const typed = process.argv.flatMap((word) => /^--([a-z][\w-]*)(?:=|$)/.exec(word)?.[1] ?? []);
  for (const name of new Set(typed)) {
    if (name === 'help' || name.startsWith('no-') || parser.options.some(({ long }) => long === `--${name}`))
      continue;
    parser.addOption(new Option(`--${name} <value>`).hideHelp());
    parser.on(`option:${name}`, (value: string) =>
      parser.setOptionValue(
        target,
        gather(`${name}=${value}`, parser.getOptionValue(target) as string[] | undefined),
      ),
    );
  }
}

function addCommands(
  root: Parser,
  { commands, defaultCommand, actorFlag }: Dialect,
  reach: readonly FormatPlugin[],
  argv: readonly string[],
): void {
  if (actorFlag) root.option(`--${actorFlag} <name>`, 'who is acting');
  for (const command of commands) {
    const [first = '', second] = command.name.split(' ');
    const parent = second === undefined ? root : groupFor(root, first, commands);
    const parser = parent
      .command(`${second ?? first} ${command.args ?? ''}`.trim(), {
        isDefault: command.name === defaultCommand,
      })
      .aliases([...(command.aliases ?? [])])
      .description(command.summary);
    const spellings = [second ?? first, ...(command.aliases ?? [])];
    // Declaring flags takes time, and a command that was not typed only needs listing.
    if (command.name !== defaultCommand && !spellings.some((word) => argv.includes(word))) continue;
    addFlags(parser, [...(command.flags ?? []), ...(command.writes ? WRITE_FLAGS : []), ...PLACE_FLAGS]);
    if (command.otherFlagsGoTo) acceptOtherFlags(parser, command.otherFlagsGoTo);
    parser.action(() => {
      const options = parser.optsWithGlobals<Options>();
      return execute(command, parser.args, { as: actorFlag && options[actorFlag], ...options }, reach);
    });
  }
}

export async function runProgram(argv: readonly string[]): Promise<void> {
  const program = new Parser('plainboard')
    .description('Task boards kept in plain files.')
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: () => undefined, writeErr: () => undefined });
  addFlags(program, PLACE_FLAGS);
  // Declaring commands takes time, and only help or a mistake needs those that were not typed.
  const first = firstCommandWord(argv);
  const typed = all.filter(({ name }) => name.split(' ')[0] === first);
  const typedFormats = formats.filter(({ name }) => name === first);
  const needsAll = typed.length + typedFormats.length === 0;
  addCommands(program, { commands: needsAll ? all : typed }, formats, argv);
  if (needsAll) addServers(program);

  let dialect: Dialect | undefined;
  for (const { name, title } of needsAll ? formats : typedFormats)
    addFlags(program.command(name).description(`Commands peculiar to: ${title}`), PLACE_FLAGS);
  program.hook('preSubcommand', async (_program, parser) => {
    const format = formats.find(({ name }) => name === parser.name());
    if (format) addCommands(parser, (dialect = await format.dialect()), [format], argv);
  });

  try {
    await program.parseAsync(argv.length === 0 ? ['--help'] : argv, { from: 'user' });
  } catch (thrown) {
    if (thrown instanceof CommanderError && thrown.exitCode === 0) return;
    const error = thrown instanceof CommanderError ? usageError(thrown) : toBoardError(thrown);
    const flags = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
    printError(error, flags.includes('--json'));
    process.exitCode = dialect?.exitCode?.(error) ?? EXIT_CODES[error.code];
  }
}

function usageError({ code, message }: CommanderError): BoardError {
  const problem =
    code === 'commander.help'
      ? 'a command is missing'
      : message.replace(/^error: /, '').replaceAll('\n', ' ');
  return usage(`${problem}; see --help`);
}
