import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { runProgram } from '../../../src/cli/program';
import { inject } from './inject-fault.cjs';

const fs = process.getBuiltinModule('node:fs');
export const IS_LONG = Boolean(process.env.PLAINBOARD_LONG_TESTS);

/** Runs `action` with a property replaced. */
export async function withReplaced(object, key, value, action) {
  const original = Object.getOwnPropertyDescriptor(object, key);
  Object.defineProperty(object, key, { value, configurable: true, writable: true });
  try {
    return await action();
  } finally {
    Object.defineProperty(object, key, original);
  }
}

/** The command line, in this process: thousands of runs would otherwise be mostly start-up. */
export async function run(project, args) {
  const { writeSync } = fs;
  const output = ['', '', ''];
  const capture = (descriptor, bytes, ...rest) => {
    if (descriptor > 2) return writeSync(descriptor, bytes, ...rest);
    output[descriptor] += bytes;
    return bytes.length;
  };
  const start = () =>
    withReplaced(
      process,
      'exit',
      (code) => (process.exitCode = code),
      () => runProgram(['-C', project.root, ...args]),
    );
  // Waiting for the disk would guard only against a power cut, which is not simulated.
  await withReplaced(
    fs,
    'fsyncSync',
    () => undefined,
    () => withReplaced(fs, 'writeSync', capture, start),
  );
  const code = process.exitCode ?? 0;
  process.exitCode = undefined;
  return { code, stdout: output[1], stderr: output[2] };
}

const endedPid = spawnSync(process.execPath, ['-e', '0']).pid;

/** Whatever locks it leaves name a process that has ended, as those of a real command would. */
export async function runWithFault(project, args, fault, step) {
  if (fault === 'SIGKILL') {
    const preload = JSON.stringify(join(__dirname, 'inject-fault.cjs'));
    project.env = { FAULT: `${fault}:${step}`, NODE_OPTIONS: `--require ${preload}` };
    return project.start(...args);
  }
  const { steps, stop } = inject(fault, step);
  const result = await withReplaced(process, 'pid', endedPid, () => run(project, args)).finally(stop);
  return { ...result, steps };
}

/** Skips the two seconds for which a lock with no stamp is waited for. */
export function runLater(project, args) {
  const { now } = Date;
  return withReplaced(
    Date,
    'now',
    () => now() + 3000,
    () => run(project, args),
  );
}
