import { window } from 'vscode';
import type { FieldSpec } from '../../core/model/syntax';
import { plural } from '../../core/text/words';
import type { Outcome } from '../../operations/verb';
import type { CardDetails } from '../../views/card';
import { report, type Client } from '../client';
import { withoutIcons } from '../messages';
import { fieldsOfGroup } from '../tree/grouping';
import type { TreeNode } from '../tree/nodes';
import { dependencyName, mention, titleOf } from '../wording';
import { askAll, askText } from './prompts';
import { boardOf, forEachTarget, pickTask, targetOf, targetsOf, type CommandArguments } from './targets';
import { tellWithUndo } from './undo';
import { announce } from './work';

const NO_TASK = 'There is no task.';
/** Its value is a task's id, which nobody should have to type. */
const PARENT = 'parent';
const TITLE: FieldSpec = { name: 'title', description: 'One line', type: 'text', settable: true };

export async function add(client: Client, given: CommandArguments): Promise<void> {
  const board = await boardOf(client, given, 'Add a task to which board?');
  const title = board && (await askText(`Add Task to ${board.view.name}`, { label: 'Title' }));
  if (!board || !title) return;
  const row = given[0] as TreeNode | undefined;
  const fields = row?.kind === 'group' ? fieldsOfGroup(board.view, row.group) : {};
  const task = await client.run('add', { title, ...fields }, { board: board.path });
  if (task) announce('Added', board, task);
}

export async function note(client: Client, given: CommandArguments): Promise<void> {
  const targets = await targetsOf(client, given, {
    placeHolder: 'Add a note to which task?',
    none: 'No task here can hold a note.',
    suits: ({ board }) => board.view.can.note,
  });
  const text = targets.length > 0 && (await askText('Add Note', { label: 'Note' }));
  if (text)
    await forEachTarget(targets, ({ board, task }) =>
      client.attempt('note', { id: task.id, text }, { board: board.path }),
    );
}

export async function editField(client: Client, given: CommandArguments): Promise<void> {
  const target = await targetOf(client, given, { placeHolder: 'Edit which task?', none: NO_TASK });
  if (!target) return;
  const { board, task } = target;
  const card = report(
    await client.send<CardDetails>({ verb: 'card', input: { id: task.id }, board: board.path }),
  );
  if (!card) return;
  const own = board.view.fields.filter(
    ({ settable, type, name }) => settable && type !== 'ids' && name !== TITLE.name,
  );
  const items = [TITLE, ...own].map((field) => ({
    field,
    label: field.name,
    description: withoutIcons(
      (field.name === PARENT && board.task(task.parent ?? '')?.title) || (card.values[field.name] ?? ''),
    ),
    detail: field.description,
  }));
  const field = (await window.showQuickPick(items, { placeHolder: `Edit ${mention(board, task)}` }))?.field;
  if (!field) return;
  const answers = await askAll(`Edit ${field.name}`, [
    {
      name: field.name,
      label: field.description,
      kind: field.type === 'choice' || field.name === PARENT ? 'pick' : 'text',
      optional: field !== TITLE,
      initial: card.values[field.name],
      options:
        field.name === PARENT
          ? board.tasks.flatMap((other) =>
              other.id === task.id ? [] : { value: other.id, label: titleOf(other) },
            )
          : field.values?.map((value) => ({ value, label: value })),
    },
  ]);
  if (answers)
    await client.run(
      'set',
      { id: task.id, fields: { [field.name]: String(answers[field.name] ?? '') } },
      { board: board.path },
    );
}

export async function addDependency(client: Client, given: CommandArguments): Promise<void> {
  const target = await targetOf(client, given, { placeHolder: 'Which task must wait?', none: NO_TASK });
  if (!target) return;
  const { board, task } = target;
  const present = new Set([task.id, ...task.dependencies.map(({ id }) => id)]);
  const others = board.tasks.filter(({ id }) => !present.has(id)).map((other) => ({ board, task: other }));
  const placeHolder = `What must be finished before ${mention(board, task)}?`;
  const other = await pickTask(client, others, {
    placeHolder,
    none: 'There is no other task on this board.',
  });
  if (other) await client.run('dependencies', { id: task.id, add: [other.task.id] }, { board: board.path });
}

export async function removeDependency(client: Client, given: CommandArguments): Promise<void> {
  const target = await targetOf(client, given, {
    placeHolder: 'Remove a dependency of which task?',
    none: 'No task has a dependency.',
    suits: ({ task }) => task.dependencies.length > 0,
  });
  if (!target) return;
  const { board, task } = target;
  const items = task.dependencies.map((dependency) => ({
    ref: dependency.ref,
    label: withoutIcons(dependencyName(board, dependency)),
    description: board.view.capabilities.opaqueIds
      ? ''
      : withoutIcons(board.task(dependency.id ?? '')?.title ?? ''),
  }));
  const chosen = await window.showQuickPick(items, {
    placeHolder: `${mention(board, task)} no longer needs`,
  });
  if (chosen) await client.run('dependencies', { id: task.id, remove: [chosen.ref] }, { board: board.path });
}

export async function rename(client: Client, given: CommandArguments): Promise<void> {
  const target = await targetOf(client, given, {
    placeHolder: 'Change the id of which task?',
    none: 'No id here can be changed.',
    suits: ({ board }) => board.view.can.rename,
  });
  if (!target) return;
  const { id } = target.task;
  const to = await askText(`Rename ${id}`, {
    label: 'New id; references and file names follow',
    initial: id,
  });
  if (to && to !== id) await client.run('rename', { id, to }, { board: target.board.path });
}

export async function fixAll(client: Client, given: CommandArguments): Promise<void> {
  const board = await boardOf(client, given, 'Repair which board?');
  const result = board && (await client.run('lint', { fix: true }, { board: board.path }));
  if (!board || !result) return;
  const left = result.findings.filter(
    ({ severity }) => severity === 'error' || severity === 'warning',
  ).length;
  const rest = left > 0 ? ` Left for you to decide, with the lightbulb: ${left}.` : '';
  const done =
    result.fixed > 0 ? `Repaired ${plural(result.fixed, 'problem')}.` : 'Nothing needs a safe repair.';
  tellWithUndo(client, done + rest, (result as Partial<Outcome>).undo, board.path);
}
