import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { conflict } from '../core/model/errors';
import type { Host } from '../core/model/host';
import type { Approval, ConsentRequest, Program, ProgramResult, Programs } from '../core/model/programs';
import { roughDuration } from '../core/text/time';
import { DiskFiles } from './disk-files';
import { systemReason, unless } from './system-errors';

/** Of each stream, the end is kept. */
const MOST_OUTPUT_BYTES = 128 * 1024 * 1024;
/** How long to wait for output that something which the program left running still holds open. */
const DRAIN_MS = 1000;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export const shellWord = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

function collect(stream: NodeJS.ReadableStream): () => string {
  const chunks: Buffer[] = [];
  let size = 0;
  stream.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    for (size += chunk.length; size > MOST_OUTPUT_BYTES;) size -= chunks.shift()?.length ?? size;
  });
  return () => Buffer.concat(chunks).toString();
}

function execute(
  { command, args, cwd, env, input, timeoutMs }: Program,
  cancelling?: AbortSignal,
): Promise<ProgramResult> {
  const { spawn, spawnSync } = process.getBuiltinModule('node:child_process');
  // In a process group of its own, so that whatever it starts can be stopped with it.
  const isGroup = process.platform !== 'win32';
  const child = spawn(command, args ?? [], {
    cwd,
    env: { ...process.env, ...env },
    shell: !args,
    detached: isGroup,
    windowsHide: true,
  });
  const [stdout, stderr] = [collect(child.stdout), collect(child.stderr)];
  // A program need not read its input.
  child.stdin.on('error', () => undefined).end(input);

  const stop = (): void => {
    const { pid } = child;
    if (pid === undefined) return;
    if (isGroup) unless(['ESRCH', 'EPERM'], () => process.kill(-pid, 'SIGKILL'));
    else spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { cwd: __dirname, windowsHide: true });
  };
  const stopAndPassOn = (signal: NodeJS.Signals): void => {
    stop();
    process.kill(process.pid, signal);
  };
  process.once('exit', stop);
  cancelling?.addEventListener('abort', stop);
  for (const signal of SIGNALS) process.once(signal, stopAndPassOn);

  return new Promise((resolve) => {
    let failure: string | undefined;
    let timer = setTimeout(
      () => {
        failure = `was stopped after ${roughDuration(timeoutMs)}`;
        stop();
      },
      Math.min(timeoutMs, 2 ** 31 - 1),
    );
    child.on('error', (error) => (failure = `could not be started (${systemReason(error)})`));
    child.on('exit', () => {
      clearTimeout(timer);
      timer = setTimeout(() => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy()), DRAIN_MS);
    });
    child.on('close', (code, signal) => {
      clearTimeout(timer);
      process.off('exit', stop);
      cancelling?.removeEventListener('abort', stop);
      for (const name of SIGNALS) process.off(name, stopAndPassOn);
      if (code !== 0) failure ??= signal ? `was ended by ${signal}` : `exited with ${code}`;
      resolve({
        failure,
        code: code !== null && code >= 0 ? code : undefined,
        stdout: stdout(),
        stderr: stderr(),
      });
    });
  });
}

/** Approvals are files in the user's own configuration, where no clone or pull can put one. */
export function nodePrograms(host: Host, afterRun: () => void, signal?: AbortSignal): Programs {
  const folderOf = (project: string): string => {
    const configured = host.env.XDG_CONFIG_HOME;
    const config = configured && isAbsolute(configured) ? configured : join(homedir(), '.config');
    return join(config, 'plainboard', 'approved', host.sha256(host.files.realPath(project)));
  };
  const fileOf = ({ project, command }: Approval): string => join(folderOf(project), host.sha256(command));

  const approved = (project: string): string[] => {
    // Not the host's files: a long-lived process must see at once that an approval was taken back.
    const files = new DiskFiles();
    return files.list(folderOf(project)).flatMap(({ path }) => {
      const command = files.read(path)?.text;
      // A write that was cut short leaves the start of a command, which nobody approved.
      return command !== undefined && path === fileOf({ project, command }) ? command : [];
    });
  };

  const requireConsent = ({ command, project, cwd, origin }: Program, allowed: readonly string[]): void => {
    if (/[^\P{C}\t]/u.test(command))
      throw conflict(`${origin} holds invisible characters, so nobody could tell what it runs. Retype it.`);
    const named = [...allowed, ...(host.env.PLAINBOARD_ALLOW?.split(/\r?\n/) ?? [])];
    if (named.includes(command) || approved(project).includes(command)) return;
    const consent: ConsentRequest = { command, project, cwd, origin };
    throw conflict(
      `${origin} asks to run a command that you have not approved. If you trust it, add --allow ${shellWord(command)}, or approve it for this project with "plainboard approve".`,
      { consent },
    );
  };

  return {
    approved,
    requireConsent,
    async run(program, allowed) {
      requireConsent(program, allowed);
      signal?.throwIfAborted();
      return execute(program, signal).finally(afterRun);
    },
    setApproved(approval, isApproved) {
      if (!isApproved) return rmSync(fileOf(approval), { force: true });
      mkdirSync(folderOf(approval.project), { recursive: true, mode: 0o700 });
      writeFileSync(fileOf(approval), approval.command);
    },
  };
}
