import type { Verb } from '../../../operations/verb';
import * as sync from '../sync/verbs';
import * as documents from './documents';
import * as items from './items';
import * as tracker from './tracker';
import * as upkeep from './upkeep';

export const verbs: readonly Verb[] = [items, tracker, documents, upkeep, sync].flatMap((module) =>
  Object.values<Verb>(module),
);
