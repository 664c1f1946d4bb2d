/**
 * A command ends before V8's early and costliest optimising pays off, and keeps most of what it allocates, so a
 * larger nursery only touches more memory. These save about a fifth of the time and of the memory. Other
 * versions of V8 have other compilers and flags, and are left alone.
 */
export function tuneEngineForOneCommand(): void {
  if (!process.versions.v8.startsWith('11.')) return;
  process
    .getBuiltinModule('node:v8')
    .setFlagsFromString('--interrupt-budget=300000 --no-turbo-inlining --semi-space-growth-factor=1');
}
