/**
 * A command ends before V8's early and costliest optimising pays off, and keeps most of what it allocates, so a
 * larger nursery only touches more memory. These save about a fifth of the time and of the memory. Other
 * versions of V8 have other compilers and flags, and are left alone.
 */
export function tuneEngineForOneCommand(threads: 1 | 2): void {
  if (!process.versions.v8.startsWith('11.')) return;
  // With two threads at work, the optimising compiler would take a core from one of them.
  const budget = threads === 1 ? 300_000 : 8_000_000;
  process
    .getBuiltinModule('node:v8')
    .setFlagsFromString(`--interrupt-budget=${budget} --no-turbo-inlining --semi-space-growth-factor=1`);
}
