import { resolve } from 'node:path';

const TOKEN =
  /(?<comment>#.*)|(?<heredoc><<-?\s*(?:'[^']*'|"[^"]*"|[\w\\]+))|(?<operator>\d{0,9}>&[\d-]|(?:\d{1,9}|&)?>[>|]?|<+|[;&|()`\n])|(?<word>(?:'[^']*'|"(?:\\[^]|[^"\\])*"|\\[^]|[^\s;&|()<>`'"\\])+)/g;
const WRAPPERS = /^(?:sudo|env|command|exec|time|nohup|xargs|then|else|do|if|while|!|\{|\w+=.*)$/;
/** Every operand of these is written or removed. */
const WRITERS =
  /^(?:rm|unlink|shred|mv|tee|truncate|sponge|set-content|add-content|clear-content|out-file|remove-item|move-item)$/;
/** Only the last operand of these is. */
const COPIERS = /^(?:cp|install|ln|rsync|copy-item)$/;

const unquoted = (word: string): string =>
  word.replace(
    /'([^']*)'|"((?:\\[^]|[^"\\])*)"|\\([\s'"$])/g,
    (_all, a?: string, b?: string, c?: string) => a ?? b ?? c ?? '',
  );

function writtenBy([program = '', ...args]: readonly string[]): string[] {
  const name = program.replace(/^.*\//, '').toLowerCase();
  const operands = args.filter((arg) => !arg.startsWith('-'));
  if (name === 'git') return operands[0] === 'rm' || operands[0] === 'mv' ? operands.slice(1) : [];
  if (name === 'dd') return operands.flatMap((arg) => /^of=(.*)/.exec(arg)?.[1] ?? []);
  const isInPlace =
    /^(?:g?sed|perl|ruby)$/.test(name) && args.some((arg) => /^-[a-zE]*i|^--in-place/.test(arg));
  if (isInPlace || WRITERS.test(name)) return operands;
  if (!COPIERS.test(name)) return [];
  const target = operands.at(-1) ?? '';
  return [target, ...operands.slice(0, -1).map((source) => `${target}/${source.replace(/^.*\//, '')}`)];
}

/** The files that a shell command plainly writes. It is a reading of the text, so an interpreter can hide a write. */
export function shellWrites(
  command: string,
  cwd: string,
  env: Readonly<Record<string, string | undefined>>,
): string[] {
  const written: string[] = [];
  let [folder, words, operator, heredocs] = [cwd, [] as string[], '', [] as string[]];
  const place = (path: string): string =>
    resolve(
      folder,
      path
        .replaceAll('\\', '/')
        .replace(/^~(?=\/)/, '$HOME')
        .replace(/\$\{?(\w+)\}?/g, (all, name: string) => (name === 'PWD' ? folder : (env[name] ?? all))),
    );
  const endCommand = (): void => {
    const start = words.findIndex((word) => !WRAPPERS.test(word));
    const call = start < 0 ? [] : words.slice(start);
    const [program = '', first, script] = call;
    words = [];
    if (program === 'cd' && first) folder = place(first);
    else if (/^(?:ba|z|da)?sh$/.test(program) && first?.endsWith('c') && script)
      written.push(...shellWrites(script, folder, env));
    else written.push(...writtenBy(call).map(place));
  };
  const text = command.replaceAll('\\\n', ' ');
  const tokens = new RegExp(TOKEN);
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    const { heredoc, word, operator: next } = token.groups ?? {};
    if (heredoc) heredocs.push(unquoted(heredoc.replace(/^<<-?\s*\\?/, '')));
    else if (word && />[>|]?$/.test(operator)) written.push(place(unquoted(word)));
    else if (word && !operator.startsWith('<')) words.push(unquoted(word));
    else if (next && !/[<>]/.test(next)) endCommand();
    operator = next ?? '';
    if (next !== '\n') continue;
    // What a here-document holds is data, whatever it looks like.
    for (const delimiter of heredocs) {
      const lines = text.slice(tokens.lastIndex).split('\n');
      const length = lines.findIndex((line) => line.trim() === delimiter) + 1 || lines.length;
      tokens.lastIndex += lines.slice(0, length).join('\n').length + 1;
    }
    heredocs = [];
  }
  endCommand();
  return written;
}
