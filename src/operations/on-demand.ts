import type { Format } from '../core/model/format';
import type { Host } from '../core/model/host';
import { lazy } from '../core/model/lazy';
import type { FormatPlugin } from './plugin';

export type FormatSummary = Pick<Format, 'name' | 'title' | 'summary' | 'placement'>;

/**
 * A format whose code loads on first use, since most projects have one format and every command would
 * otherwise pay for four. `mayHold` is a cheap test that must pass wherever `locate` could find a board.
 */
export function onDemand(
  summary: FormatSummary,
  mayHold: (folder: string, host: Host) => boolean,
  load: () => FormatPlugin,
): FormatPlugin {
  const format = lazy(load);
  const locate: Format['locate'] = (folder, host) =>
    mayHold(folder, host) ? format().locate(folder, host) : [];
  return new Proxy({ ...summary, locate } as FormatPlugin, {
    get: (known, key): unknown => Reflect.get(key in known ? known : format(), key),
    // So that a spread copies the whole format.
    ownKeys: () => Reflect.ownKeys(format()),
    getOwnPropertyDescriptor: (_known, key) => Reflect.getOwnPropertyDescriptor(format(), key),
  });
}
