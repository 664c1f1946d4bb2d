import type { Verb } from '../../../operations/verb';
import { doctor, hygiene } from './checks';
import { addChore, did, dropChore, setChore } from './chores';
import { dropComments } from './comments';
import { converge } from './converge';
import { decide, review } from './decisions';
import { acceptDraft, draft, rejectDrafts } from './drafts';
import { amend, briefNote, openBrief, retier, writeBrief } from './edits';
import { drop, forget, merge } from './erase';
import { journal, log, timeline } from './journal';
import { backfillPath, relocate } from './places';
import { split } from './split';
import { block, fail, finish, flip, forbid, run, unblock } from './status';
import { archive, migrate, move, reconcile, tidy } from './upkeep';

/** Those with an action come first, in the order of the editor's menus. */
export const verbs: readonly Verb[] = [
  ...[finish, fail, block, unblock, openBrief, writeBrief, briefNote, merge, forbid, drop, forget],
  ...[reconcile, archive, migrate, draft, addChore, log, journal, timeline, doctor, tidy, relocate],
  ...[flip, run, amend, retier, move, converge, split, acceptDraft, rejectDrafts, setChore, did, dropChore],
  ...[decide, review, hygiene, backfillPath, dropComments],
];
