import { resolve } from 'node:path';
import { SETUP_CHOICES } from '../../agents/setup/command';
import type { Board } from '../../core/model/board';
import { BoardError, orRefusal, usage } from '../../core/model/errors';
import { collapseSpace } from '../../core/text/words';
import {
  PLACE_FLAGS,
  WRITE_FLAGS,
  type Call,
  type Command,
  type Flag,
  type Reply,
} from '../../operations/command';
import { HOOKS } from '../../operations/hooks/commands';
import { Session } from '../../operations/session';
import { DiskStore } from '../../store/disk-store';

// Each script passes on the words typed so far, and gets lines of a word, a tab and a description.

const SCRIPTS = new Map([
  [
    'bash',
    `_plainboard() {
  local word rest
  COMPREPLY=()
  while IFS=$'\\t' read -r word rest; do
    printf -v word %q "$word"
    COMPREPLY+=("$word")
  done < <(plainboard completion words -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _plainboard plainboard`,
  ],
  [
    'zsh',
    `_plainboard() {
  local -a lines
  lines=(\${(f)"$(plainboard completion words -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  lines=("\${(@)lines//:/\\\\:}")
  lines=("\${(@)lines/$'\\t'/:}")
  _describe plainboard lines || _files
}
compdef _plainboard plainboard`,
  ],
  [
    'fish',
    `function __plainboard
  set -l current (commandline -ct)
  plainboard completion words -- (commandline -opc)[2..] "$current" 2>/dev/null
end
complete -c plainboard -f -a '(__plainboard)'`,
  ],
]);

type Offer = readonly [word: string, description?: string];

const SERVERS: readonly Offer[] = [
  ['lsp', 'Serve the Language Server Protocol'],
  ['mcp', 'Serve the Model Context Protocol'],
];

const bare = (words: Iterable<string>): Offer[] => [...words].map((word) => [word]);

/** The values for a placeholder such as `<id>`, in a command's arguments or after a flag. */
function valuesFor(placeholder: string, command: Command | undefined, session: Session): Offer[] {
  const ofBoards = (offers: (board: Board) => Offer[]): Offer[] =>
    session.boards().flatMap((location) => offers(session.inspect(location)));
  const name = placeholder.replace(/[<>[\].]/g, '');
  if (/^(?:ids?|other|before|dup|survivor)$/.test(name) && !(name === 'id' && command?.name === 'add'))
    return ofBoards((board) =>
      (command?.name === 'restore' ? board.shelved() : board.tasks).map(({ id, title }) => [id, title]),
    );
  if (name === 'status') return ofBoards(({ statuses }) => bare(statuses.map((status) => status.name)));
  if (name === 'field=value')
    return ofBoards(({ fields }) =>
      bare(
        ['title', 'body', ...fields.filter(({ settable }) => settable).map((field) => field.name)].map(
          (f) => `${f}=`,
        ),
      ),
    );
  if (name === 'format') return session.formats.map((format) => [format.name, format.summary]);
  if (name === 'what') return bare(SETUP_CHOICES);
  if (name === 'shell') return bare(SCRIPTS.keys());
  return command?.name === 'hook' ? bare(Object.keys(HOOKS)) : [];
}

async function offersAfter(
  typed: readonly string[],
  isFlag: boolean,
  all: readonly Command[],
  outer: Session,
): Promise<Offer[]> {
  let { formats } = outer;
  let [commands, command] = [all, undefined as Command | undefined];
  const flags = (): Flag[] => [
    ...(command?.flags ?? []),
    ...(command?.writes ? WRITE_FLAGS : []),
    ...PLACE_FLAGS,
  ];
  const values = new Map<string | undefined, string>();
  let words: string[] = [];
  let pending: string[] | undefined;
  for (const word of typed) {
    const format =
      commands === all && !command && words.length === 0 && formats.find(({ name }) => name === word);
    if (pending) {
      values.set(pending[0], word);
      pending = undefined;
    } else if (word.startsWith('-')) {
      pending = flags()
        .find(([spelling]) => spelling.startsWith(`${word} <`))?.[0]
        .split(' ');
    } else if (format) [commands, formats] = [(await format.dialect()).commands, [format]];
    else {
      words.push(word);
      const named = command ? undefined : commands.find(({ name }) => name === words.join(' '));
      if (named) [command, words] = [named, []];
    }
  }
  const store = new DiskStore(resolve(outer.host.cwd, values.get('-C') ?? '.'));
  const session = new Session(store, formats, { board: values.get('--board') });
  if (isFlag && !pending) return flags().map(([spelling, help]) => [spelling.split(' ')[0] ?? '', help]);
  if (pending ?? command) {
    const placeholders = command?.args?.split(' ') ?? [];
    const repeated = placeholders.at(-1)?.includes('...') ? placeholders.at(-1) : '';
    const offers = orRefusal(() =>
      valuesFor(pending?.[1] ?? placeholders[words.length] ?? repeated ?? '', command, session),
    );
    return offers instanceof BoardError ? [] : offers;
  }
  const prefix = words.map((word) => `${word} `).join('');
  const names = commands
    .filter(({ name }) => name.startsWith(prefix))
    .map(({ name, summary }): Offer => [name.slice(prefix.length).split(' ')[0] ?? '', summary]);
  const others = [...formats.map(({ name, title }): Offer => [name, title]), ...SERVERS];
  return commands === all && words.length === 0 ? [...names, ...others] : names;
}

export async function complete(call: Call, session: Session, commands: readonly Command[]): Promise<Reply> {
  if (call.arg(0) !== 'words') {
    const script = SCRIPTS.get(call.arg(0));
    if (!script)
      throw usage(`"${call.arg(0)}" is not supported. Choose from: ${[...SCRIPTS.keys()].join(', ')}.`);
    return { json: { script }, text: () => script };
  }
  const current = call.args.slice(1).at(-1) ?? '';
  const offers = await offersAfter(call.args.slice(1, -1), current.startsWith('-'), commands, session);
  const matching = new Map(
    offers
      .filter(([word]) => word.startsWith(current) && !/\p{Cc}/u.test(word))
      .map(([word, description = '']) => [word, collapseSpace(description)]),
  );
  return {
    json: { words: [...matching.keys()] },
    text: () => [...matching].map((offer) => offer.join('\t')).join('\n'),
  };
}
