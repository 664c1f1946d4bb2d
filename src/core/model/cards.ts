import type { Board, FieldValues } from './board';
import type { Plan, TaskPlan } from './change';
import type { Task } from './task';

// What a format may keep beyond tasks: lanes, looks, comments and files. All of it is optional.

/** As stored: a colour is a palette name or hex, and an icon is the name of an SF Symbol. */
export interface Look {
  readonly color?: string;
  readonly icon?: string;
  readonly iconColor?: string;
}

/** A status that is stored as a thing of its own. */
export interface Lane extends Look {
  /** Survives a change of title. Verbs take it, or the status's name. */
  readonly id: string;
  readonly title: string;
  readonly file: string;
  /** In columns, from 1. */
  readonly width: number;
  readonly collapsed: boolean;
  /** Markdown. */
  readonly description: string;
}

export interface ShelvedLane {
  readonly id: string;
  readonly title: string;
  /** The shelved tasks that come back with it. */
  readonly tasks: readonly string[];
  readonly removed?: number;
}

export interface Attachment {
  readonly id: string;
  readonly name: string;
  readonly file: string;
  /** How the owner's Markdown links to it. */
  readonly link: string;
}

export interface Comment {
  readonly id: string;
  readonly file: string;
  readonly at?: number;
  readonly by?: string;
  readonly edited: boolean;
  readonly replyTo?: string;
  readonly text: string;
  readonly attachments: readonly Attachment[];
}

/** One reason why a board does not load, or would not if it were not skipped. */
export interface Defect {
  /** What is wrong, in the same words for every defect of its class. */
  readonly class: string;
  readonly file: string;
  readonly detail: string;
  /** The title of the repair that `heal` would make. */
  readonly repair?: string;
  readonly skippable: boolean;
  readonly skipped: boolean;
}

/** Where something arrives. By default, last in the first lane. */
export interface Placement {
  readonly status?: string;
  /** The id of the task or lane to precede. */
  readonly before?: string;
}

/** Lanes are named by id or by status. The plan's id is the lane's. */
export interface LanePlanner {
  /** The values are `title`, `body`, `width`, `collapsed`, `color`, `icon` and `iconColor`. */
  add(values: FieldValues, before: string | undefined): TaskPlan;
  set(lane: string, values: FieldValues): TaskPlan;
  reorder(lane: string, before: string | undefined): TaskPlan;
  remove(lane: string): TaskPlan;
  restore(lane: string, before: string | undefined): TaskPlan;
}

/** The plan's id is the comment's. */
export interface CommentPlanner {
  add(task: Task, text: string, replyTo: string | undefined): TaskPlan;
  edit(task: Task, comment: string, text: string): TaskPlan;
  remove(task: Task, comment: string): TaskPlan;
  restore(task: Task, comment: string): TaskPlan;
}

/** Tasks or lanes on their way from a board of the same format, which may be the receiving one. */
export interface Shipment extends Placement {
  readonly from: Board;
  readonly tasks: readonly Task[];
  readonly lanes: readonly string[];
  readonly move: boolean;
}

export interface CardPlanner {
  readonly lanes?: LanePlanner;
  readonly comments?: CommentPlanner;
  /** Copies a file in, under `name` or the nearest free one. */
  attach?(
    task: Task,
    source: string,
    name: string,
    comment?: string,
  ): Plan & { readonly attachment: Attachment };
  /** Erases the file. */
  detach?(task: Task, attachment: string): Plan;
  /** `ids` are those of the arrivals, in order. */
  receive?(shipment: Shipment): Plan & { readonly ids: readonly string[] };
  /** Erases these shelved tasks and lanes, or all of them. */
  purge?(ids: readonly string[] | undefined): Plan & { readonly count: number };
  /** Takes `title`, `body`, `color`, `icon` and `iconColor`. */
  setBoard?(values: FieldValues): Plan;
}
