import type { Attendant, Remotes } from '../core/model/remotes';
import { HeldLocks } from '../store/locks';
import { ADAPTER_TEMPLATE } from './adapter-template';
import { executableTracker } from './executable';
import { builtInTracker, builtInWiki } from './services';
import { sleep } from './sleep';

/** Loaded on demand, so that only commands that reach outside ever parse the adapters. */
export function nodeRemotes(attendant?: Attendant): Remotes {
  return {
    attendant,
    tracker: (settings, root) => builtInTracker(settings, root, attendant),
    wiki: (settings) => builtInWiki(settings, attendant),
    executable: executableTracker,
    adapterTemplate: ADAPTER_TEMPLATE,
    sleep: (ms) => sleep(ms, attendant),
    lock(path) {
      const held = new HeldLocks();
      return held.tryTake({ path, protocol: 'folder', guards: [] }) ? () => held.releaseAll() : undefined;
    },
  };
}
