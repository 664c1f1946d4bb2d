import {
  MessageType,
  ShowMessageNotification,
  type ExecuteCommandParams,
  type Location,
} from 'vscode-languageserver';
import { toBoardError, usage } from '../../src/core/model/errors';
import type { ConsentRequest } from '../../src/core/model/programs';
import type { WrittenTask } from '../../src/operations/write-task';
import type { RunParams } from '../../src/protocol';
import { Leases } from '../../src/store/leases';
import type { Context } from '../context';
import { refusal } from '../handlers';
import { propertyOf } from '../settings';
import { run } from '../verbs';
import { SERVER_COMMANDS } from './offers';

export function tell({ connection }: Context, message: string, type: MessageType = MessageType.Info): void {
  void connection.sendNotification(ShowMessageNotification.type, { type, message });
}

export function reveal({ connection, client }: Context, { uri, range }: Location): void {
  if (!client.window?.showDocument?.support) return;
  connection.window.showDocument({ uri, selection: range, takeFocus: true }).catch(() => {});
}

interface NamedPlace {
  readonly title: string;
  readonly location: Location;
}

async function revealOne(context: Context, places: readonly NamedPlace[]): Promise<null> {
  const titles = places.map(({ title }) => ({ title }));
  const chosen =
    titles.length > 1
      ? await context.connection.window.showInformationMessage('Go to', ...titles)
      : titles[0];
  const place = places.find(({ title }) => title === chosen?.title);
  if (place) reveal(context, place.location);
  return null;
}

export const notesOf = (result: unknown): string[] =>
  (propertyOf(result, 'notes') as string[] | undefined) ?? [];

/** A verb answers with an Outcome or with the task as it now is. */
function describe(result: unknown): string {
  const [message, id, status, holder] = ['message', 'id', 'status', 'claimed_by'].map(
    (name) => propertyOf(result, name) as string | null | undefined,
  );
  const outcome = id && status ? `${id} is ${status}${holder ? `, claimed by ${holder}` : ''}.` : 'Done.';
  return [message ?? outcome, ...notesOf(result)].join('\n');
}

const RUN_ONCE = 'Run Once';
const leases = new Leases();

/** Asks before a command from the board is run, and runs it that once. */
async function runWithConsent({ workspace, connection }: Context, params: RunParams): Promise<unknown> {
  try {
    return await run(workspace, params);
  } catch (error) {
    const consent = toBoardError(error).details?.consent as ConsentRequest | undefined;
    if (!consent) throw error;
    const { origin, cwd, command } = consent;
    const answer = await connection.window.showWarningMessage(
      `${origin} asks to run this in ${cwd}: ${command}`,
      { title: 'Cancel' },
      { title: RUN_ONCE },
    );
    if (answer?.title !== RUN_ONCE) throw error;
    return run(workspace, { ...params, allow: [command] });
  }
}

async function runAndKeepLease(context: Context, params: RunParams): Promise<unknown> {
  const { workspace } = context;
  const result = await runWithConsent(context, params);
  if (params.dryRun || propertyOf(result, 'claimed_by') === undefined) return result;
  const task = result as WrittenTask;
  const input = { id: task.id, lease: params.input.lease };
  // Unsaved edits must not cost the claim.
  const renew = (): Promise<WrittenTask> =>
    run(workspace, { verb: 'renew', input, board: task.board.path, unsaved: [] }) as Promise<WrittenTask>;
  if (params.verb === 'claim' || propertyOf(result, 'claimed') === true) leases.keep(task, renew);
  else if (task.claimed_by === null) leases.forget(task);
  return result;
}

/** How an editor without our extension claims tasks and changes their status. */
export async function executeCommand(context: Context, params: ExecuteCommandParams): Promise<unknown> {
  const argument: unknown = params.arguments?.[0];
  try {
    if (typeof argument !== 'object' || argument === null)
      throw usage(`${params.command} needs an argument.`);
    if (params.command === SERVER_COMMANDS.reveal) return await revealOne(context, argument as NamedPlace[]);
    const result = await runAndKeepLease(context, argument as RunParams);
    tell(context, describe(result));
    return result;
  } catch (error) {
    throw refusal(toBoardError(error).message);
  } finally {
    await context.published();
  }
}
