// Loaded into a language server, with --expose-gc, to report what it has used when the benchmark asks.
process.on('message', (question) => {
  const { user, system } = process.cpuUsage();
  if (question === 'collect') for (let round = 0; round < 2; round++) globalThis.gc();
  const { heapUsed, external, rss } = process.memoryUsage();
  process.send({
    cpuMs: (user + system) / 1000,
    liveMiB: (heapUsed + external) / 2 ** 20,
    residentMiB: rss / 2 ** 20,
  });
});
