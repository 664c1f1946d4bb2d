// An extension that watches the extension host. On SIGUSR2 it reports what Plainboard did there since the last time.
const { existsSync, writeFileSync } = process.getBuiltinModule('node:fs');
const { Session } = process.getBuiltinModule('node:inspector/promises');
const { join } = process.getBuiltinModule('node:path');

/** When each sample was taken that had Plainboard on its stack, and for how long it stands. */
function ourSamples({ nodes, samples, timeDeltas, startTime }) {
  const ours = new Set();
  // A parent comes before its children.
  for (const { id, callFrame, children = [] } of nodes)
    if (ours.has(id) || callFrame.url.includes('plainboard.plainboard'))
      for (const node of [id, ...children]) ours.add(node);
  // The profile keeps the monotonic clock, in microseconds.
  let at = Date.now() - (Number(process.hrtime.bigint() / 1000n) - startTime) / 1000;
  return samples.flatMap((id, index) => {
    const ms = timeDeltas[index] / 1000;
    at += ms;
    return ours.has(id) ? { at, ms } : [];
  });
}

/** By VS Code's own marks, since Plainboard may be active before this probe is. */
function activation() {
  const marks = globalThis.MonacoPerformanceMarks.getMarks();
  const at = (step) =>
    marks.find(({ name }) => name === `code/extHost/${step}/plainboard.plainboard`).startTime;
  const lasted = (step) => at(`did${step}`) - at(`will${step}`);
  return {
    beganAt: at('willLoadExtensionCode'),
    activationBlockMs: Math.max(lasted('LoadExtensionCode'), lasted('ActivateExtension')),
  };
}

/** Starts profiling, and returns what sums up the time since the last call. */
async function profiling() {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.start');
  // The host is blocked from one beat to the next.
  const beats = [];
  setInterval(() => beats.push(Date.now()), 2);
  return async () => {
    const samples = ourSamples((await session.post('Profiler.stop')).profile);
    const blocks = new Map();
    let beat = 0;
    for (const { at, ms } of samples) {
      while (beats[beat] < at) beat++;
      blocks.set(beat, (blocks.get(beat) ?? 0) + ms);
    }
    await session.post('Profiler.start');
    return {
      longestBlockMs: Math.max(0, ...blocks.values()),
      busyMs: samples.reduce((sum, { ms }) => sum + ms, 0),
    };
  };
}

exports.activate = async () => {
  // Starting the profiler holds the host up, so activation is timed without it.
  const sumUp = existsSync(join(__dirname, 'profile')) ? await profiling() : undefined;
  const report = (name, value) => writeFileSync(join(__dirname, name), JSON.stringify(value));
  process.on('SIGUSR2', async () => report('report.json', { ...activation(), ...(await sumUp?.()) }));
  report('pid.json', process.pid);
  // Extensions that wait for start-up to finish wait for this, so Plainboard stays inactive until its view opens.
  if (existsSync(join(__dirname, 'hold'))) await new Promise((resolve) => setTimeout(resolve, 9000));
};
