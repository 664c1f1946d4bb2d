import { commands, Disposable } from 'vscode';
import type { Client } from '../client';
import { createBoard } from './create-board';
import { add, addDependency, editField, fixAll, note, removeDependency, rename } from './editing';
import { copyId, getStarted, openFiles, reveal, revealItem, showDetails } from './navigation';
import { remove, restore } from './removing';
import type { CommandArguments } from './targets';
import { claim, claimNext, finish, release, renew, setStatus } from './work';

/** By name, after `plainboard.`. */
const HANDLERS: Record<string, (client: Client, given: CommandArguments) => unknown> = {
  claimNext,
  claim,
  release,
  renew,
  finish,
  setStatus,
  add,
  note,
  editField,
  addDependency,
  removeDependency,
  rename,
  remove,
  restore,
  fixAll,
  createBoard,
  goToTask: (client) => reveal(client, []),
  reveal,
  revealItem,
  showDetails,
  copyId,
  openFiles,
  getStarted,
  restart: (client) => client.restart(),
};

export function registerCommands(client: Client): Disposable {
  return Disposable.from(
    ...Object.entries(HANDLERS).map(([name, handler]) =>
      commands.registerCommand(`plainboard.${name}`, (...given: CommandArguments) => handler(client, given)),
    ),
  );
}
