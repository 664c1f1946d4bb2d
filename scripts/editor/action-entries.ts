import { formats } from '../../src/formats/registry';

const ACTION_COMMAND = /^plainboard\.\w+\.\w+$/;

const withoutActions = (entries) => entries.filter(({ command }) => !ACTION_COMMAND.test(command));

/** The `contributes` of package.json, with a command and menu entries for each action of each format. */
export async function withActionEntries(contributes) {
  const verbs = (await Promise.all(formats.map((format) => format.verbs()))).flat();
  const actions = verbs.flatMap(({ name, writes, action }) =>
    action
      ? { ...action, name, command: `plainboard.${name}`, trust: writes ? ' && isWorkspaceTrusted' : '' }
      : [],
  );
  const { commands, menus } = contributes;
  return {
    ...contributes,
    commands: [
      ...withoutActions(commands),
      ...actions.map(({ command, title, prompts, erases }) => ({
        command,
        title: prompts || erases ? `${title}...` : title,
        category: 'Plainboard',
      })),
    ],
    menus: {
      ...menus,
      commandPalette: [
        ...withoutActions(menus.commandPalette),
        ...actions.map(({ command, name, trust }) => ({ command, when: `plainboard.has.${name}${trust}` })),
      ],
      'view/item/context': [
        ...withoutActions(menus['view/item/context']),
        ...actions.map(({ command, name, trust, erases }) => ({
          command,
          when: `viewItem =~ / ${name.replace('.', '\\.')} /${trust}`,
          group: erases ? '9_remove@9' : '5_format',
        })),
      ],
    },
  };
}
