// Preloaded into the command line. Pauses its main thread until a second one has ended, and counts the files that it opens.
const fs = process.getBuiltinModule('node:fs');
const threads = process.getBuiltinModule('node:worker_threads');

const LONGEST_PAUSE_MS = 20_000;

if (threads.isMainThread) {
  const { openSync } = fs;
  const ended = new Int32Array(new SharedArrayBuffer(4));
  threads.setEnvironmentData('ended', ended);
  let opened = 0;
  fs.openSync = (...args) => (opened++, openSync(...args));
  threads.Worker = class extends threads.Worker {
    constructor(file, options) {
      super(file, options);
      if (fs.existsSync(file)) Atomics.wait(ended, 0, 0, LONGEST_PAUSE_MS);
    }
  };
  process.on('exit', () => fs.writeSync(2, String(opened)));
} else {
  const ended = threads.getEnvironmentData('ended');
  process.on('exit', () => {
    Atomics.store(ended, 0, 1);
    Atomics.notify(ended, 0);
  });
}
