// An extension that profiles the extension host. On SIGUSR2 it reports what Plainboard did there since the last time.
const { writeFileSync } = process.getBuiltinModule('node:fs');
const { Session } = process.getBuiltinModule('node:inspector/promises');
const { join } = process.getBuiltinModule('node:path');

/** When each sample was taken that had Plainboard on its stack, and for how long it stands. */
function ourSamples({ nodes, samples, timeDeltas }, startedAt) {
  const ours = new Set();
  // A parent comes before its children.
  for (const { id, callFrame, children = [] } of nodes)
    if (ours.has(id) || callFrame.url.includes('plainboard.plainboard'))
      for (const node of [id, ...children]) ours.add(node);
  let at = startedAt;
  return samples.flatMap((id, index) => {
    const ms = timeDeltas[index] / 1000;
    at += ms;
    return ours.has(id) ? { at, ms } : [];
  });
}

exports.activate = async () => {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  let startedAt;
  const start = async () => {
    await session.post('Profiler.start');
    startedAt = Date.now();
  };
  await start();
  // The host is blocked from one beat to the next.
  const beats = [];
  setInterval(() => beats.push(Date.now()), 2);
  const report = (name, value) => writeFileSync(join(__dirname, name), JSON.stringify(value));
  process.on('SIGUSR2', async () => {
    const { profile } = await session.post('Profiler.stop');
    const samples = ourSamples(profile, startedAt);
    const blocks = new Map();
    let beat = 0;
    for (const { at, ms } of samples) {
      while (beats[beat] < at) beat++;
      blocks.set(beat, (blocks.get(beat) ?? 0) + ms);
    }
    await start();
    report('report.json', {
      firstRanAt: samples[0]?.at,
      longestBlockMs: Math.max(0, ...blocks.values()),
      busyMs: samples.reduce((sum, { ms }) => sum + ms, 0),
    });
  });
  report('pid.json', process.pid);
};
