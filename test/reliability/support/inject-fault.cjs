// Makes the Nth change to the disk go wrong. Tests call it, or preload it into the command line with FAULT set.
const fs = process.getBuiltinModule('node:fs');
const processes = process.getBuiltinModule('node:child_process');

const TAKES_SPACE = [
  'writeFileSync',
  'writeSync',
  'appendFileSync',
  'openSync',
  'fsyncSync',
  'linkSync',
  'symlinkSync',
  'mkdirSync',
  'cpSync',
  'spawnSync',
];
const GIT_WRITES = /^git .* (?:add|commit|reset|config --local (?!--get))/;
const CHANGES = [...TAKES_SPACE, 'renameSync', 'chmodSync', 'rmSync', 'rmdirSync', 'unlinkSync', 'unlink'];
/** A kill just before any other call leaves what one before the next of these does. */
const LEAVES_A_TRACE = CHANGES.filter((name) => name !== 'fsyncSync');

/** The calls that each fault can strike, and those that keep failing afterwards. */
const FAULTS = {
  'full disk': { code: 'ENOSPC', strikes: TAKES_SPACE, lasts: TAKES_SPACE },
  'permission denied': { code: 'EACCES', strikes: CHANGES, lasts: [] },
  'failed rename': { code: 'EIO', strikes: ['renameSync', 'linkSync'], lasts: ['renameSync', 'linkSync'] },
  // Leaves the disk as SIGKILL would, but costs no process.
  crash: { code: 'EIO', strikes: LEAVES_A_TRACE, lasts: CHANGES },
  SIGKILL: { strikes: LEAVES_A_TRACE, lasts: [] },
};

function changesDisk(name, [target, flags]) {
  if (name === 'spawnSync') return GIT_WRITES.test([target, ...flags].join(' '));
  if (name === 'openSync') return /[wa]/.test(flags);
  if (name === 'rmSync') return fs.lstatSync(target, { throwIfNoEntry: false }) !== undefined;
  if (name === 'mkdirSync') return !fs.existsSync(target);
  return target !== 1 && target !== 2;
}

/** Returns the steps taken, which grow as the program runs, and a function that ends the injection. */
function inject(fault, at) {
  const { code, strikes, lasts } = FAULTS[fault] ?? {};
  const moduleOf = (name) => (name === 'spawnSync' ? processes : fs);
  const found = Object.fromEntries(CHANGES.map((name) => [name, moduleOf(name)[name]]));
  const opened = new Map();
  const originals = {
    ...found,
    // Waiting for the disk would only cost time.
    fsyncSync: () => undefined,
    openSync(path, ...rest) {
      const descriptor = found.openSync(path, ...rest);
      opened.set(descriptor, path);
      return descriptor;
    },
  };
  const steps = [];
  let isNested = false;
  let isOver = false;

  const strike = (name, args) => {
    const isFirst = steps.length === at;
    if (!(isFirst ? strikes : steps.length > at ? lasts : undefined)?.includes(name))
      return originals[name](...args);
    // The file is made, and a full disk takes part of its text.
    if (isFirst && fault !== 'permission denied' && /^(?:write|append)FileSync$/.test(name))
      originals[name](args[0], args[1].slice(0, fault === 'full disk' ? args[1].length / 2 : 0), args[2]);
    if (fault === 'SIGKILL') process.kill(process.pid, fault);
    if (fault === 'full disk' && name === 'writeSync') {
      if (isFirst) return originals[name](args[0], args[1], 0, args[1].length >> 1);
      // Overwriting takes no space.
      if (typeof args[1] === 'string') return originals[name](...args);
    }
    const error = Object.assign(new Error(`${code}: ${fault}, ${name}`), { code });
    if (name === 'spawnSync') return { status: 128 };
    if (name === 'unlink') return args[1](error);
    throw error;
  };

  for (const name of CHANGES) {
    moduleOf(name)[name] = (...args) => {
      if (isOver) return found[name](...args);
      if (isNested || !changesDisk(name, args)) return originals[name](...args);
      const [first, second, options] = args;
      steps.push({ name, target: String(opened.get(first) ?? first), second, flushes: options?.flush });
      isNested = true;
      try {
        return strike(name, args);
      } finally {
        isNested = false;
      }
    };
  }
  const stop = () => {
    // A module that was loaded meanwhile, as Node's own for removing folders is, keeps these functions.
    isOver = true;
    for (const name of CHANGES) moduleOf(name)[name] = found[name];
  };
  return { steps, stop };
}

if (process.env.FAULT) {
  const [fault, at] = process.env.FAULT.split(':');
  inject(fault, Number(at));
  Atomics.wait = () => 'timed-out';
}

module.exports = { FAULTS, inject };
