import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { runProgram } from '../../../src/cli/program';
import { formats } from '../../../src/formats/registry';
import { allVerbs, runVerb } from '../../../src/operations/catalogue';
import { move } from '../../../src/operations/verbs/move';
import { DiskFiles } from '../../../src/store/disk-files';
import { CLI, REPOSITORY } from '../../support/project';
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

async function withEnvironment(variables, action) {
  const outer = Object.keys(variables).map((name) => [name, process.env[name]]);
  Object.assign(process.env, variables);
  try {
    return await action();
  } finally {
    for (const [name, value] of outer) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}

/** Waiting for the disk would only cost time. The steps of a write show whether it asked to. */
const unflushed = (action) => withReplaced(fs, 'fsyncSync', () => undefined, action);

/** The command line, in this process: thousands of runs would otherwise be mostly start-up. */
async function runCommand(project, args) {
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
  await withReplaced(fs, 'writeSync', capture, start);
  const code = process.exitCode ?? 0;
  process.exitCode = undefined;
  return { code, stdout: output[1], stderr: output[2] };
}

export const run = (project, args) => unflushed(() => runCommand(project, args));

/** Those of the catalogue, and the one that only editors have. */
export const everyVerb = async () => (await allVerbs(formats)).set(move.name, move);

/** Also tells the `run` of each verb that `action` ran. */
export async function verbsRunBy(action) {
  const verbs = new Set();
  const originals = [...(await everyVerb()).values()].map((verb) => [verb, verb.run]);
  for (const [verb, original] of originals) verb.run = (...args) => verbs.add(original) && original(...args);
  try {
    return { result: await action(), verbs };
  } finally {
    for (const [verb, original] of originals) verb.run = original;
  }
}

/** What a write keeps in the user's own folders goes beside the project. */
const environmentFor = (project, { env }) => ({
  XDG_CONFIG_HOME: project.path('../config'),
  XDG_DATA_HOME: project.path('../data'),
  ...env?.(project),
});

/** A page is made of files that lie beside the built program, and the sources are not there. */
function withBuiltFiles(action) {
  const built = (read) =>
    function (path) {
      return read.call(this, path.replace(join(REPOSITORY, 'src/store'), dirname(CLI)));
    };
  const files = DiskFiles.prototype;
  return withReplaced(files, 'read', built(files.read), () =>
    withReplaced(files, 'base64', built(files.base64), action),
  );
}

async function runWrite(project, { args, verb, input, board }) {
  if (args) return withBuiltFiles(() => runCommand(project, args));
  return runVerb((await everyVerb()).get(verb), input, project.session({ board })).then(
    () => ({ code: 0, stderr: '' }),
    ({ message }) => ({ code: 1, stderr: message }),
  );
}

const { wait } = Atomics;
/** A wait with no time limit is no pause: the loader of these sources waits so. */
const withoutPausing = (array, index, value, ms) =>
  ms === undefined ? wait(array, index, value) : 'timed-out';

/** A replaced log is watched a while for late appends, and here nobody else writes. */
const runAlone = (project, write, environment) =>
  withEnvironment(environment, () =>
    withReplaced(Atomics, 'wait', withoutPausing, () => runWrite(project, write)),
  );

export const attempt = (project, write) =>
  unflushed(() => runAlone(project, write, environmentFor(project, write)));

const endedPid = spawnSync(process.execPath, ['-e', '0']).pid;

/** Whatever locks it leaves name a process that has ended, as those of a real command would. */
export async function attemptWithFault(project, write, fault, step) {
  const environment = environmentFor(project, write);
  if (fault === 'SIGKILL') {
    const preload = JSON.stringify(join(__dirname, 'inject-fault.cjs'));
    project.env = {
      ...environment,
      FAULT: `${fault}:${step}`,
      NODE_OPTIONS: `--require ${preload}`,
    };
    return project.start(...write.args);
  }
  const { steps, stop } = inject(fault, step);
  const start = () => runAlone(project, write, environment);
  return { ...(await withReplaced(process, 'pid', endedPid, start).finally(stop)), steps };
}

export const runWithFault = (project, args, fault, step) => attemptWithFault(project, { args }, fault, step);

/** Skips the two seconds for which a lock with no stamp is waited for. */
export function later(action) {
  const { now } = Date;
  return withReplaced(Date, 'now', () => now() + 3000, action);
}

export const runLater = (project, args) => later(() => run(project, args));
