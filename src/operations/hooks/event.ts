import { resolve } from 'node:path';
import type { BoardLocation } from '../../core/model/board';
import { isRecord } from '../../core/text/yaml/mapping';
import { projectAround } from '../discovery';
import type { Session } from '../session';
import type { Hooks } from './format-hooks';

type Fields = Readonly<Record<string, unknown>>;

/** What Claude Code gives a hook on standard input. */
export interface HookEvent {
  readonly cwd: string;
  readonly input: Fields;
  readonly response: Fields;
}

/** What a hook has to say: to the person, to the agent, or as the reason to stop a tool. */
export interface Verdict {
  readonly toPerson?: string;
  readonly toAgent?: string;
  readonly refusal?: string;
}

export type Hook = (event: HookEvent, session: Session) => Verdict | Promise<Verdict>;

export const stringIn = (fields: Fields, ...names: string[]): string | undefined =>
  names.map((name) => fields[name]).find((value) => typeof value === 'string');

export function parseEvent(text: string, cwd: string): HookEvent {
  const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});
  const event = fieldsOf(JSON.parse(text.trim() || '{}'));
  return {
    cwd: resolve(cwd, stringIn(event, 'cwd') ?? '.'),
    input: fieldsOf(event.tool_input),
    response: fieldsOf(event.tool_response),
  };
}

/** The boards where the agent is working, each with its format's part in the hooks. */
export function boardsOf(
  { cwd }: Pick<HookEvent, 'cwd'>,
  session: Session,
): { location: BoardLocation; hooks: Hooks }[] {
  const { host, formats } = session;
  const folder = host.files.realPath(cwd);
  const boards = folder === host.cwd ? session.boards() : projectAround(formats, folder, host).boards;
  return boards.map((location) => ({ location, hooks: session.format(location.format).hooks ?? {} }));
}
