import type { FieldValues, Status } from '../../core/model/board';
import type { LanePlanner } from '../../core/model/cards';
import type { TaskPlan } from '../../core/model/change';
import { receipt, type Receipt } from '../results';
import { expectationOf, type Expectation, type Inverse } from '../revision';
import type { Session } from '../session';
import { defineVerb, type Outcome } from '../verb';
import { unsupported } from '../write-task';

const LANE = "The lane's title or id";
const BEFORE = 'The lane to precede; without it, go last';
const FIELDS = 'title, body, width, collapsed, color, icon or iconColor; an empty value clears one';

interface WrittenLane extends Outcome, Receipt {
  readonly id: string;
  readonly status: string;
  readonly undo: readonly Inverse[];
}

/** The verb that reverses a write, what must not have changed by then, and its input from the lanes as they were. */
type WayBack = [
  verb: string,
  expects?: Expectation['lane'],
  input?: (lane?: Status, next?: Status) => object,
];

async function writeLane(
  session: Session,
  done: string,
  plan: (lanes: LanePlanner) => TaskPlan,
  [verb, expects, inputOf]: WayBack,
): Promise<WrittenLane> {
  const location = session.location();
  let undo: Inverse[] = [];
  const written = await session.write(
    location,
    ({ board, planner }) => {
      if (!planner.lanes) throw unsupported(board, 'change its lanes');
      return { ...plan(planner.lanes), were: board.statuses };
    },
    {
      check(after, { id, were }) {
        const index = were.findIndex((lane) => lane.id === id);
        const input = { lane: id, ...inputOf?.(were[index], were[index + 1]) };
        undo = [{ title: 'Undo', verb, input, expect: expects && expectationOf(after, id, expects) }];
      },
    },
  );
  const { id, notes, were } = written.plan;
  const status = [...written.after().statuses, ...were].find((lane) => lane.id === id)?.name ?? id;
  return { id, status, message: `${done} the lane "${status}".`, undo, ...receipt(session, location, notes) };
}

function valuesOf(lane: Status | undefined, names: readonly string[]): FieldValues {
  const values: Record<string, string | number | boolean | null | undefined> = {
    ...lane,
    body: lane?.description,
  };
  return Object.fromEntries(names.map((name) => [name, String(values[name] ?? '')]));
}

export const addLane = defineVerb({
  name: 'addLane',
  summary: 'Add a lane',
  writes: true,
  input: (s) =>
    s.object({
      title: s.text('One line'),
      before: s.optional(s.text(BEFORE)),
      fields: s.optional(s.values(FIELDS)),
    }),
  run: ({ title, before, fields }, session) =>
    writeLane(session, 'Added', (lanes) => lanes.add({ ...fields, title }, before), [
      'removeLane',
      'contents',
    ]),
});

export const setLane = defineVerb({
  name: 'setLane',
  summary: "Edit a lane's title, description, width or look",
  writes: true,
  input: (s) => s.object({ lane: s.text(LANE), fields: s.values(FIELDS) }),
  run: ({ lane, fields }, session) =>
    writeLane(session, 'Updated', (lanes) => lanes.set(lane, fields), [
      'setLane',
      'values',
      (old) => ({ fields: valuesOf(old, Object.keys(fields)) }),
    ]),
});

export const reorderLane = defineVerb({
  name: 'reorderLane',
  summary: 'Move a lane before another',
  writes: true,
  input: (s) => s.object({ lane: s.text(LANE), before: s.optional(s.text(BEFORE)) }),
  run: ({ lane, before }, session) =>
    writeLane(session, 'Moved', (lanes) => lanes.reorder(lane, before), [
      'reorderLane',
      'place',
      (_old, next) => ({ before: next?.id }),
    ]),
});

export const removeLane = defineVerb({
  name: 'removeLane',
  summary: 'Move a lane to the trash, with its tasks',
  writes: true,
  input: (s) => s.object({ lane: s.text(LANE) }),
  run: ({ lane }, session) => writeLane(session, 'Trashed', (lanes) => lanes.remove(lane), ['restoreLane']),
});

export const restoreLane = defineVerb({
  name: 'restoreLane',
  summary: 'Bring a lane back from the trash, with its tasks',
  writes: true,
  input: (s) =>
    s.object({
      lane: s.text(LANE),
      before: s.optional(s.text('The lane to precede; without it, go where it was')),
    }),
  run: ({ lane, before }, session) =>
    writeLane(session, 'Restored', (lanes) => lanes.restore(lane, before), ['removeLane', 'contents']),
});

export const setBoard = defineVerb({
  name: 'setBoard',
  summary: "Edit a board's title, description or look",
  writes: true,
  input: (s) => s.object({ fields: s.values('title, body, color, icon or iconColor') }),
  async run({ fields }, session) {
    const location = session.location();
    const { after } = await session.write(location, ({ board, planner }) => {
      if (!planner.setBoard) throw unsupported(board, 'store a title or description');
      return planner.setBoard(fields);
    });
    return { message: `Updated the board "${after().name}".`, ...receipt(session, location) };
  },
});
