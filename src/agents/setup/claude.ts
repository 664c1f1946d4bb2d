import { dirname, join, sep } from 'node:path';
import type { Installer } from './command';
import type { Change } from '../../core/model/change';
import type { Host } from '../../core/model/host';
import { blankLineAfter, lineEndingOf, withLineEnding } from '../../core/text/lines';
import { quotedScalar } from '../../core/text/yaml/frontmatter';
import { HOOKS, REFUSAL_EXIT, type HookEntry } from '../../operations/hooks/commands';
import type { Skill } from '../../operations/teamwork';
import { finish, PLAINBOARD, withText } from './files';
import { POLICY, SKILLS } from './guidance';
import { JsonSettings } from './json-settings';

const TIMEOUT_SECONDS = 10;
const BLOCK = /(?:(?<=\n)\r?\n)?<!-- plainboard:begin(.*)-->[^]*?<!-- plainboard:end -->(?:\r?\n)?/;
const LINK_REMARK = ', which also linked AGENTS.md';
const SEAL = /<!-- plainboard:([\da-f]+): .* -->\n$/;

/** Only a refusal reaches Claude Code as a failure. A Plainboard that is missing or broken stops nothing. */
const commandFor = (name: string): string =>
  `${PLAINBOARD} hook ${name}; [ $? -ne ${REFUSAL_EXIT} ] || exit 2`;

function hookChanges({ files }: Host, root: string, remove: boolean): Change[] {
  const settings = new JsonSettings(files, join(root, '.claude', 'settings.json'));
  for (const [name, { event, matcher }] of Object.entries<HookEntry>(HOOKS)) {
    const groups = ['hooks', event];
    const ours = settings.list(groups).flatMap((_group, group) =>
      settings
        .list([...groups, group, 'hooks'])
        .map((_hook, index) => [...groups, group, 'hooks', index])
        .filter((path) => String(settings.get([...path, 'command'])).includes(`plainboard hook ${name};`)),
    );
    if (remove) {
      for (const path of ours.reverse())
        settings.remove(settings.list(path.slice(0, -1)).length === 1 ? path.slice(0, -2) : path);
    } else if (ours.length === 0) {
      const hooks = [{ type: 'command', command: commandFor(name), timeout: TIMEOUT_SECONDS }];
      settings.set([...groups, -1], { matcher, hooks });
    }
  }
  return settings.changes;
}

function policyChanges({ files }: Host, root: string, remove: boolean): Change[] {
  const [file, link] = [join(root, 'CLAUDE.md'), join(root, 'AGENTS.md')];
  const old = files.read(file)?.text ?? '';
  const linkKind = files.list(root).find(({ path }) => path === link)?.kind;
  const wasLinked = BLOCK.exec(old)?.[1]?.includes(LINK_REMARK) === true;
  if (remove) {
    const isOurLink = wasLinked && linkKind === 'link' && files.realPath(link) === files.realPath(file);
    const unlink: Change[] = isOurLink ? [{ kind: 'delete', file: link }] : [];
    return [...unlink, ...withText(files, file, old.replace(BLOCK, ''))];
  }
  // Windows lets only some accounts make a link, and git checks one out there as a plain file.
  const links = !linkKind && sep === '/';
  const eol = lineEndingOf(old);
  const origin = `written by "plainboard setup claude"${wasLinked || links ? LINK_REMARK : ''}`;
  const block = withLineEnding(
    `<!-- plainboard:begin: ${origin} -->\n${POLICY}\n<!-- plainboard:end -->\n`,
    eol,
  );
  const text = BLOCK.test(old)
    ? old.replace(BLOCK, (found) => found.slice(0, found.indexOf('<')) + block)
    : old + blankLineAfter(old, eol) + block;
  const linking: Change[] = links ? [{ kind: 'copy', file, to: link, asLink: true }] : [];
  return [...withText(files, file, text), ...linking];
}

/** A skill ends in a checksum, so that one that was edited, or is someone's own, is never replaced or removed. */
function skillChanges(host: Host, root: string, skill: Skill, remove: boolean, notes: string[]): Change[] {
  const file = join(root, '.claude', 'skills', skill.name, 'SKILL.md');
  const sumOf = (content: string): string => host.sha256(content).slice(0, 12);
  const old = host.files.read(file)?.text.replaceAll('\r\n', '\n');
  if (old !== undefined && SEAL.exec(old)?.[1] !== sumOf(old.replace(SEAL, ''))) {
    notes.push(`Left ${file} alone: it is your own, or has been edited.`);
    return [];
  }
  if (remove) {
    const folders = [dirname(file), dirname(dirname(file))].map((folder): Change => ({
      kind: 'prune',
      file: folder,
    }));
    return old === undefined ? [] : [{ kind: 'delete', file }, ...folders];
  }
  const content = `---\nname: ${skill.name}\ndescription: ${quotedScalar(skill.description)}\n---\n\n${skill.markdown}\n\n`;
  const text = `${content}<!-- plainboard:${sumOf(content)}: once you edit this file, "plainboard setup claude" leaves it alone. -->\n`;
  return text === old ? [] : withText(host.files, file, text);
}

/** A format's skill with the name of a common one adds a section to it. */
function joined(skills: readonly Skill[]): Skill[] {
  const byName = new Map<string, Skill>();
  for (const skill of skills) {
    const first = byName.get(skill.name);
    byName.set(skill.name, first ? { ...first, markdown: `${first.markdown}\n\n${skill.markdown}` } : skill);
  }
  return [...byName.values()];
}

export const installClaude: Installer = async (session, { remove }) => {
  const { host } = session;
  const { root } = session.project();
  const own = await Promise.all(
    session.formats.map(async (format) => (await format.teamwork?.())?.skills ?? []),
  );
  const notes: string[] = [];
  const changes = [
    ...joined([...SKILLS, ...own.flat()]).flatMap((skill) => skillChanges(host, root, skill, remove, notes)),
    ...hookChanges(host, root, remove),
    ...policyChanges(host, root, remove),
  ];
  if (remove && changes.length > 0) changes.push({ kind: 'prune', file: join(root, '.claude') });
  return finish(session, root, {
    changes,
    notes,
    what: 'the hooks, skills and policy for Claude Code',
    remove,
  });
};
