// Preloaded into the command line. Makes its Nth change to the disk fail, or kills it just before.
const fs = process.getBuiltinModule('node:fs');
const [fault, step] = process.env.FAULT.split(':');
const STEPS = [
  'writeFileSync',
  'appendFileSync',
  'renameSync',
  'linkSync',
  'mkdirSync',
  'rmSync',
  'rmdirSync',
  'cpSync',
  'fsyncSync',
];

let count = 0;
let isNested = false;
for (const name of STEPS) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (isNested) return real(...args);
    isNested = true;
    try {
      if (++count !== Number(step)) return real(...args);
      if (fault === 'SIGKILL') process.kill(process.pid, fault);
      // A full disk takes part of a write before it fails.
      if (fault === 'ENOSPC' && name === 'writeFileSync')
        real(args[0], args[1].slice(0, args[1].length / 2), args[2]);
      throw Object.assign(new Error(`${fault}: injected fault, ${name}`), { code: fault });
    } finally {
      isNested = false;
    }
  };
}
process.on('exit', () => fs.writeSync(2, `steps taken: ${count}\n`));
