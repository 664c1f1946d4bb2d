import { resolve } from 'node:path';
import { toBoardError, usage } from '../../core/model/errors';
import type { Call, Command, Reply } from '../command';
import type { Session } from '../session';
import { parseEvent, type Hook } from './event';

export interface HookEntry {
  /** Claude Code's name for the moment at which it runs. */
  readonly event: string;
  readonly matcher?: string;
  load(): Promise<Hook>;
}

const sessionHooks = (): Promise<typeof import('./session-hooks')> => import('./session-hooks');
const editHooks = (): Promise<typeof import('./edit-hooks')> => import('./edit-hooks');

export const HOOKS = {
  banner: {
    event: 'SessionStart',
    matcher: 'startup|resume|clear|compact',
    load: async () => (await sessionHooks()).banner,
  },
  guard: {
    event: 'PreToolUse',
    matcher: 'Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|Monitor',
    load: async () => (await editHooks()).guard,
  },
  check: {
    event: 'PostToolUse',
    matcher: 'Write|Edit|MultiEdit',
    load: async () => (await editHooks()).checkEdit,
  },
  plan: {
    event: 'PostToolUse',
    matcher: 'ExitPlanMode',
    load: async () => (await sessionHooks()).capturePlan,
  },
  prompt: { event: 'UserPromptSubmit', load: async () => (await sessionHooks()).remind },
  stop: { event: 'Stop', load: async () => (await sessionHooks()).warnOnStop },
} satisfies Record<string, HookEntry>;

/** Claude Code stops a tool on exit code 2, which is also how any mistyped command ends. So a refusal is 4. */
export const REFUSAL_EXIT = 4;

async function runHook(entry: HookEntry, call: Call, session: Session, refusalExit: number): Promise<Reply> {
  try {
    const event = parseEvent(call.piped(), session.host.cwd);
    const cwd = resolve(event.cwd, call.text('cwd') ?? '.');
    const { toPerson, toAgent, refusal } = await (await entry.load())({ ...event, cwd }, session);
    if (refusal) return { json: { refusal }, text: () => '', notes: [refusal], exit: refusalExit };
    const json = {
      // Claude Code prints this in a terminal, where a board's escapes would take effect.
      systemMessage: toPerson?.replace(/[^\P{Cc}\n]/gu, '\ufffd') || undefined,
      hookSpecificOutput: toAgent ? { hookEventName: entry.event, additionalContext: toAgent } : undefined,
    };
    return { json, text: () => (toPerson || toAgent ? JSON.stringify(json) : '') };
  } catch (error) {
    // Work must go on, whatever is wrong with Plainboard or a board.
    return { json: {}, text: () => '', notes: [`plainboard: ${toBoardError(error).message}`] };
  }
}

export const hookCommand: Command = {
  name: 'hook',
  args: '<name>',
  summary: `Answer a Claude Code hook on standard input: ${Object.keys(HOOKS).join(', ')}`,
  run(call, session) {
    const entry = new Map<string, HookEntry>(Object.entries(HOOKS)).get(call.arg(0));
    if (!entry) throw usage(`"${call.arg(0)}" is not a hook. Choose from: ${Object.keys(HOOKS).join(', ')}.`);
    return runHook(entry, call, session, REFUSAL_EXIT);
  },
};

/** For a format whose own command line has these two, and which Claude Code runs with no shell around them. */
export const directHookCommands: readonly Command[] = [
  {
    name: 'banner',
    summary: 'Say how the board stands, as a SessionStart hook',
    flags: [['--cwd <dir>', 'the folder of the session']],
    run: (call, session) => runHook(HOOKS.banner, call, session, 2),
  },
  {
    name: 'guard',
    summary: 'Refuse a direct write to the board, as a PreToolUse hook; exits 2 to refuse',
    run: (call, session) => runHook(HOOKS.guard, call, session, 2),
  },
];
