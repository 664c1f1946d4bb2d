import type { Settings } from '../../../core/model/remotes';
import type { WorkBoard } from '../board';
import { isAbsent, spell } from '../log/event';

export const POLICIES = ['report', 'local-wins', 'remote-wins'] as const;

export const settingsOf =
  (board: WorkBoard, section: string): Settings =>
  (key) => {
    const value = board.config().get(`${section}.${key}`);
    return isAbsent(value) ? undefined : spell(value);
  };

/** The tracker or the wiki that config.yml names, unless that is none. */
export function systemOf(board: WorkBoard, section: 'ticketing' | 'wiki'): string | undefined {
  const system = settingsOf(board, section)('system');
  return system === 'none' ? undefined : system;
}

/** Nothing, if it is not set. */
export function isSwitchedOn(board: WorkBoard, section: string, key: string): boolean | undefined {
  const value = settingsOf(board, section)(key);
  return value === undefined ? undefined : /^(?:true|on|yes|1)$/i.test(value);
}
