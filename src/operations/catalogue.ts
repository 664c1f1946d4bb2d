import { usage } from '../core/model/errors';
import type { FormatPlugin } from './plugin';
import { schema } from './schema';
import type { Session } from './session';
import type { Verb } from './verb';
import { approve } from './verbs/approve';
import { boards, init } from './verbs/boards';
import {
  addComment,
  attach,
  detach,
  editComment,
  purge,
  removeComment,
  restoreComment,
  transfer,
} from './verbs/cards';
import { claim, release, renew } from './verbs/claims';
import { dependencies } from './verbs/dependencies';
import { add, note, remove, rename, reorder, restore, set, status } from './verbs/edits';
import { addLane, removeLane, reorderLane, restoreLane, setBoard, setLane } from './verbs/lanes';
import { heal, lint } from './verbs/lint';
import { list, next, search, show } from './verbs/queries';

/** The verbs that work on every format. */
export const commonVerbs = {
  boards,
  init,
  list,
  next,
  search,
  show,
  add,
  set,
  status,
  claim,
  renew,
  release,
  dependencies,
  note,
  rename,
  reorder,
  remove,
  restore,
  lint,
  approve,
  heal,
  addLane,
  setLane,
  reorderLane,
  removeLane,
  restoreLane,
  setBoard,
  addComment,
  editComment,
  removeComment,
  restoreComment,
  attach,
  detach,
  transfer,
  purge,
};

export type CommonVerbs = typeof commonVerbs;
export type InputOf<Name extends keyof CommonVerbs> = Parameters<CommonVerbs[Name]['run']>[0];
export type OutputOf<Name extends keyof CommonVerbs> = Awaited<ReturnType<CommonVerbs[Name]['run']>>;

export async function allVerbs(formats: readonly FormatPlugin[]): Promise<Map<string, Verb>> {
  const own = await Promise.all(formats.map((format) => format.verbs()));
  const verbs: Verb[] = [...Object.values(commonVerbs), ...own.flat()];
  return new Map(verbs.map((verb) => [verb.name, verb]));
}

/** Runs a verb on input from another process, which has yet to be checked. */
export async function runVerb(verb: Verb, input: unknown, session: Session): Promise<unknown> {
  const parsed = verb.input(schema).safeParse(input);
  if (parsed.success) return await verb.run(parsed.data, session);
  const problems = parsed.error.issues.map(({ path, message }) =>
    [path.join('.'), message].filter(Boolean).join(': '),
  );
  throw usage(`Bad input for ${verb.name}: ${problems.join('; ')}`);
}
