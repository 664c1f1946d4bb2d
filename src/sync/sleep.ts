import { setTimeout } from 'node:timers/promises';
import { RemoteFailure, type Attendant } from '../core/model/remotes';

export const cancelled = (): RemoteFailure => new RemoteFailure('cancelled', 'Cancelled.');

export const sleep = (ms: number, attendant: Attendant | undefined): Promise<void> =>
  setTimeout(Math.max(0, ms), undefined, { signal: attendant?.signal }).catch(() => {
    throw cancelled();
  });
