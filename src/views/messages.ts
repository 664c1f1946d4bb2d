import * as z from 'zod/mini';
import type { Answer, BoardDelta, TaskView, ActionView } from '../protocol';
import type { CardDetails } from './card';
import type { Finish } from './flow';
import { SWIMLANES } from './grid';

// What a page and its host say to each other. A page is not trusted: all that it sends must fit these schemas.

const text = z.string();
const texts = z.array(text);
const maybe = z.optional;
const object = z.strictObject;
const about = { id: text };

const values = z.record(text, text);

const step = z.discriminatedUnion('kind', [
  // `before` is the id of the card to precede, or null to go last. Without it the format chooses.
  object({ kind: z.literal('move'), ...about, status: text, before: maybe(z.nullable(text)) }),
  // `base` is the value that the person started from. The edit is refused if that has changed meanwhile.
  object({ kind: z.literal('set'), ...about, field: text, value: text, base: maybe(text) }),
  object({ kind: z.literal('label'), ...about, add: maybe(text), remove: maybe(text) }),
  object({ kind: z.literal('depend'), ...about, add: maybe(text), remove: maybe(text) }),
  object({
    kind: z.literal('add'),
    title: text,
    status: text,
    labels: maybe(texts),
    fields: maybe(values),
  }),
  object({ kind: z.enum(['claim', 'release']), ...about }),
  // With `force`, even if other tasks are left waiting for it.
  object({ kind: z.literal('remove'), ...about, force: maybe(z.boolean()) }),
  object({ kind: z.literal('restore'), ...about, status: maybe(text), before: maybe(text) }),
  object({ kind: z.literal('note'), ...about, text }),
  object({ kind: z.literal('comment'), ...about, text, replyTo: maybe(text) }),
  object({ kind: z.literal('editComment'), ...about, comment: text, text, base: text }),
  object({ kind: z.enum(['removeComment', 'restoreComment']), ...about, comment: text }),
  object({
    kind: z.enum(['addLane', 'setLane', 'reorderLane', 'removeLane', 'restoreLane']),
    lane: maybe(text),
    title: maybe(text),
    before: maybe(text),
    fields: maybe(values),
  }),
]);

const preferences = object({
  swimlanes: z.enum(SWIMLANES),
  /** By status, for formats that do not store them. Widths are in pixels. */
  collapsed: z.array(z.tuple([text, z.boolean()])),
  widths: z.array(z.tuple([text, z.number()])),
  foldedRows: texts,
});

/** An address in a task's Markdown. `from` is the file that holds it, where that is not the task's own. */
const link = object({ ...about, address: text, from: maybe(text) });

const nothing = object({});

export const PARAMS = {
  ready: nothing,
  /** `label` names the gesture in Undo. */
  gesture: object({ label: text, steps: z.array(step) }),
  undo: nothing,
  redo: nothing,
  /** Ends a gesture on many cards early. */
  stop: nothing,
  card: object(about),
  /** A person opened this card. */
  visit: object(about),
  searchTexts: object({ known: values }),
  moves: object({ keys: texts }),
  shelved: nothing,
  archivedWork: nothing,
  image: link,
  attach: object({ ...about, name: text, base64: z.base64() }),
  detach: object({ ...about, attachment: text }),
  purge: object({ ids: maybe(texts) }),
  clip: object({ of: z.enum(['card', 'lane']), ids: texts, cut: z.boolean() }),
  /** Cards go after the one named, or else last in the lane. A lane goes after this one. */
  paste: object({ status: text, after: maybe(text) }),
  actions: object({ key: maybe(text) }),
  act: object({ verb: text, key: maybe(text) }),
  decide: object({ repair: texts, skip: texts }),
  prefer: preferences,
  openText: object({ key: maybe(text) }),
  openCard: object({ key: text }),
  openFile: object({ file: text, reveal: maybe(z.boolean()) }),
  openLink: link,
  export: nothing,
  /** The editor's own commands on a task, which ask their questions there. */
  command: object({ name: z.enum(['compareConflict', 'release']), key: text }),
  showProblems: nothing,
  close: nothing,
};

export type RequestName = keyof typeof PARAMS;
export type Params<Name extends RequestName> = z.infer<(typeof PARAMS)[Name]>;
export type Step = z.infer<typeof step>;
export type Link = z.infer<typeof link>;
export type Preferences = z.infer<typeof preferences>;

export interface GestureResult {
  readonly label: string;
  /** The tasks that it changed or added. */
  readonly ids: readonly string[];
  readonly notes: readonly string[];
  /** Why some of its steps were left out. */
  readonly refusals: readonly string[];
}

export interface SearchText {
  readonly id: string;
  readonly digest: string;
  readonly text: string;
}

interface Results {
  gesture: GestureResult;
  undo: GestureResult;
  redo: GestureResult;
  attach: GestureResult;
  paste: GestureResult;
  card: CardDetails;
  searchTexts: readonly SearchText[];
  /** Why the tasks may not move to a status, for each status that one of them may not. */
  moves: readonly (readonly [status: string, reason: string])[];
  shelved: readonly TaskView[];
  archivedWork: readonly Finish[];
  /** A `data:` address. */
  image: string;
  actions: readonly ActionView[];
}

export type Result<Name extends RequestName> = Name extends keyof Results ? Results[Name] : void;

export type Handlers = {
  readonly [Name in RequestName]: (params: Params<Name>) => Result<Name> | Promise<Result<Name>>;
};

export type Tab = 'board' | 'graph' | 'flow' | 'trash';

/** What a page is for: a whole board, opening on one tab, or a single card. */
export type Subject = { readonly tab: Tab; readonly key?: string } | { readonly card: string };

export interface HostState {
  /** The labels of the gestures that are next to undo and to redo. */
  readonly undo?: string;
  readonly redo?: string;
  readonly clipboard?: { readonly of: 'card' | 'lane'; readonly cutIds: readonly string[] };
  /** The gesture that is being written, in steps. */
  readonly progress?: { readonly label: string; readonly done: number; readonly total: number };
}

export type HostMessage =
  | { readonly type: 'start'; readonly subject: Subject; readonly preferences?: Preferences }
  | { readonly type: 'delta'; readonly delta: BoardDelta }
  | { readonly type: 'state'; readonly state: HostState }
  | { readonly type: 'notice'; readonly text: string }
  /** There is no board to show, and this is why. */
  | { readonly type: 'absent'; readonly reason: string }
  | { readonly type: 'answer'; readonly serial: number; readonly answer: Answer<unknown> };

/** A HostMessage as UTF-8. Bytes cross the editor's frames whole, where objects are copied at each one. */
export interface Packet {
  readonly json: Uint8Array;
}

export const envelope = object({
  serial: z.int(),
  name: z.enum(Object.keys(PARAMS) as RequestName[]),
  params: z.unknown(),
});

/** All that an exported page knows. */
export interface Snapshot {
  readonly at: number;
  readonly delta: BoardDelta;
  readonly shelved: readonly TaskView[];
  readonly cards: readonly CardDetails[];
  /** Attachments, and the pictures that Markdown shows. */
  readonly files: readonly { readonly file: string; readonly base64: string }[];
}
