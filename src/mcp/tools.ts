import * as z from 'zod/mini';
import { commonVerbs, type OutputOf } from '../operations/catalogue';
import type { Collection, TaskJson } from '../operations/results';
import { schema as s } from '../operations/schema';
import type { Verb } from '../operations/verb';

export const PAGE_SIZE = 25;

export interface Paging {
  readonly limit: number;
  readonly page: number;
}

/** A verb as agents see it. Only what is listed here is offered, so nothing that grants consent ever is. */
export interface Tool {
  readonly verb: Verb;
  /** What an agent needs to know beyond the verb's summary. */
  readonly advice?: string;
  /** It can replace or take away what someone wrote. */
  readonly isDestructive?: boolean;
  readonly output: z.ZodMiniType;
  /** Cuts the verb's result down to one compact page. */
  readonly paged?: (result: never, paging: Paging) => object;
  /** The inputs without which it only reads. A read-only server offers it without them. */
  readonly writesOnlyWith?: readonly string[];
}

const board = z.looseObject({ format: z.string(), path: z.string() });
const taskShape = { id: z.string(), title: z.string(), status: z.string(), state: z.nullable(z.string()) };
const task = z.looseObject({ ...taskShape, board });
const pageShape = { total: z.number(), next_page: z.optional(z.number()) };
const tasks = z.looseObject({
  board,
  count: z.number(),
  ...pageShape,
  tasks: z.array(z.looseObject(taskShape)),
});
const finding = z.looseObject({
  severity: z.string(),
  kind: z.string(),
  message: z.string(),
  file: z.string(),
});
const validation = z.looseObject({ ok: z.boolean(), ...pageShape, findings: z.array(finding) });

const ROW_FIELDS = [
  ...['id', 'title', 'status', 'state', 'depends_on', 'labels', 'claimed_by'],
  ...['blocked_by', 'waiting_on', 'lease_until', 'shelf', 'phase', 'priority'],
];

const row = (json: TaskJson): object => Object.fromEntries(ROW_FIELDS.map((name) => [name, json[name]]));

const position = (total: number, { limit, page }: Paging): object => ({
  total,
  next_page: page * limit < total ? page + 1 : undefined,
});

const pageOfTasks = (result: Collection, paging: Paging): object => ({
  ...result,
  ...position(result.total ?? result.count, paging),
  tasks: result.tasks.map(row),
  problems: result.problems?.slice(0, PAGE_SIZE),
});

function pageOfFindings(result: OutputOf<'lint'>, paging: Paging): object {
  const { limit, page } = paging;
  const errorsFirst = result.findings.toSorted(
    (a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'),
  );
  const findings = errorsFirst.slice((page - 1) * limit, page * limit);
  return { ...result, ...position(errorsFirst.length, paging), findings };
}

const verbs = commonVerbs;
const listing = { output: tasks, paged: pageOfTasks };

export const TOOLS: readonly Tool[] = [
  { verb: verbs.boards, output: z.looseObject({ boards: z.array(board) }) },
  { verb: verbs.list, ...listing, advice: 'Rows are short; `show` has the rest.' },
  { verb: verbs.next, ...listing, advice: 'To start on one, use `claim`.' },
  { verb: verbs.search, ...listing },
  { verb: verbs.show, output: task },
  { verb: verbs.add, output: task, advice: 'Only the title is needed.' },
  { verb: verbs.set, output: task, isDestructive: true },
  {
    verb: verbs.status,
    output: task,
    isDestructive: true,
    advice: 'A refusal lists the statuses that the board allows.',
  },
  {
    verb: verbs.claim,
    output: task,
    advice: 'Nobody else can then take it. Its lease is renewed while this connection lasts.',
  },
  { verb: verbs.renew, output: task },
  { verb: verbs.release, output: task, isDestructive: true },
  { verb: verbs.dependencies, output: task, isDestructive: true },
  { verb: verbs.note, output: task },
  {
    verb: verbs.lint,
    output: validation,
    paged: pageOfFindings,
    writesOnlyWith: ['fix'],
    isDestructive: true,
  },
];

export const ownInputs = ({ verb }: Tool): z.core.$ZodShape => (verb.input(s) as z.ZodMiniObject).shape;

/** The verb's own input, with the command line's options that apply to every verb. */
export function inputOf(tool: Tool, writes: boolean): z.ZodMiniObject {
  const withheld = writes ? [] : (tool.writesOnlyWith ?? []);
  return s.object({
    ...Object.fromEntries(Object.entries(ownInputs(tool)).filter(([name]) => !withheld.includes(name))),
    board: s.optional(s.text('Where there are several boards: the path or format of one')),
    ...(tool.paged && {
      limit: s.optional(s.count(`The size of a page; ${PAGE_SIZE} unless given`)),
      page: s.optional(s.count('Which page, from 1')),
    }),
    ...(writes && {
      as: s.optional(s.text("Who is acting, instead of this connection's own name")),
      dry_run: s.flag('Plan the write, but do not make it'),
    }),
  });
}
