import type { Board } from '../../core/model/board';
import type { Host } from '../../core/model/host';
import { utcSeconds } from '../../core/text/time';
import { plural, slugOf } from '../../core/text/words';
import type { Arrival, Detail, Optional, Receiver } from '../../operations/teamwork';
import type { Annex } from './annex';
import { withoutCycles } from './links';
import { withDetails, type SourceTask } from './source';

const GRADES = [
  /^(?:p0|urgent|critical|highest)$/i,
  /^(?:p1|high)$/i,
  /^(?:p2|medium|normal)$/i,
  /^(?:p3|low)/i,
];

const oneLine = (text: string): string => text.replace(/(?:[^\P{Cc}\t]|[\u2028\u2029])+/gu, ' ').trim();
const isSameWord = (a: string, b: string): boolean =>
  a.toLowerCase().replace(/[\s_-]/g, '') === b.toLowerCase().replace(/[\s_-]/g, '');

/** Shapes tasks to what a format can hold. Whatever is left over goes into each task's text. */
export class Fitting {
  readonly arrivals: readonly Arrival[];
  private readonly leftOver = new Map<string, number>();
  private readonly ids: readonly string[];
  private readonly indexOf = new Map<string, number>();
  private readonly sharedPriorities = new Set<string | undefined>();

  constructor(
    private readonly tasks: readonly SourceTask[],
    private readonly receiver: Receiver,
    empty: Board,
    private readonly host: Host,
    private readonly annex: Annex,
  ) {
    this.ids = receiver.ids(tasks, empty, host);
    for (const [index, { key }] of tasks.entries()) if (!this.indexOf.has(key)) this.indexOf.set(key, index);
    const given = [...new Set(tasks.flatMap(({ priority }) => priority?.toLowerCase() ?? []))];
    const seen = new Set<string | undefined>();
    for (const word of given.map((priority) => this.priorityFor(priority)))
      (seen.has(word) ? this.sharedPriorities : seen).add(word);
    const links = (keysOf: (task: SourceTask) => readonly string[]): number[][] =>
      withoutCycles(
        tasks.map((task) => [...new Set(keysOf(task))].flatMap((key) => this.indexOf.get(key) ?? [])),
      );
    const dependencies = links(({ dependsOn }) => dependsOn);
    const parents = links(({ parent }) => (parent === undefined ? [] : [parent]));
    this.arrivals = tasks.map((task, at) => this.fit(task, at, dependencies[at] ?? [], parents[at]?.[0]));
  }

  get notes(): string[] {
    const kinds = [...this.leftOver].map(([name, count]) => `${name} (${plural(count, 'task')})`);
    return kinds.length > 0 ? [`Kept in the tasks' text, under "Carried over": ${kinds.join(', ')}.`] : [];
  }

  private priorityFor(word: string): string | undefined {
    const { priorities } = this.receiver;
    const same = priorities?.find((own) => isSameWord(own, word));
    return same ?? priorities?.[GRADES.findIndex((grade) => grade.test(word))];
  }

  /** A task by its new id and title, or else the reference as it was written. */
  private cite(key: string): string {
    const index = this.indexOf.get(key) ?? -1;
    return index < 0 ? key : `${this.ids[index]} (${this.tasks[index]?.title})`;
  }

  private fit(
    task: SourceTask,
    index: number,
    dependencies: number[],
    parentAt: number | undefined,
  ): Arrival {
    const { receiver, ids, host } = this;
    const id = ids[index] ?? '';
    const rest: Detail[] = [];
    const keep = (name: string, value: string): undefined => void rest.push([name, value]);
    const holds = (field: Optional, value: string): boolean => receiver.holds(field, value, task.state, host);
    const held = (field: Optional, name: string, value: string | undefined): string | undefined =>
      value === undefined ? undefined : holds(field, oneLine(value)) ? oneLine(value) : keep(name, value);
    const asWord = (field: Optional, value: string): string | undefined =>
      [oneLine(value), oneLine(value).replace(/[\s,]+/g, '-'), slugOf(value)].find(
        (w) => w && holds(field, w),
      );

    const letters = [...(oneLine(task.title) || 'Untitled')];
    const most = receiver.longestTitle ?? Infinity;
    const title = letters.length > most ? `${letters.slice(0, most - 1).join('')}…` : letters.join('');
    if (letters.length > most) keep('full title', task.title);
    if (task.id && task.id.toLowerCase() !== id.toLowerCase()) keep('former id', task.id);

    const { state } = task;
    const status =
      task.isStatusNamed && task.status && holds('status', task.status) ? task.status : undefined;
    const isSaid = state !== null && holds('state', state);
    const isUsualName = !task.isStatusNamed || /^(?:to ?do|doing|in.progress|done)$/i.test(task.status ?? '');
    if (!status && !(isSaid && isUsualName)) keep('status', task.status ?? state ?? 'unknown');

    const phase = task.phase === undefined ? undefined : asWord('phase', task.phase);
    const labels = task.labels.flatMap((label) => {
      const word = asWord('label', label);
      if (word === undefined || !isSameWord(word, label)) keep('label', label);
      return word ?? [];
    });
    if (task.phase !== undefined) {
      const word = phase ?? asWord('label', task.phase);
      if (word !== undefined && phase === undefined) labels.push(word);
      if (word === undefined || !isSameWord(word, task.phase)) keep('phase', task.phase);
    }
    const priority = task.priority === undefined ? undefined : this.priorityFor(task.priority);
    if (task.priority && (priority === undefined || this.sharedPriorities.has(priority)))
      keep('priority', task.priority);

    const linked = new Set(dependencies);
    for (const key of new Set(task.dependsOn))
      if (!linked.has(this.indexOf.get(key) ?? -1)) keep('depends on', this.cite(key));
    const parent = parentAt !== undefined && holds('parent', '') ? ids[parentAt] : undefined;
    if (task.parent !== undefined && parent === undefined) keep('part of', this.cite(task.parent));
    const holder = held('holder', 'claimed by', task.holder);
    const waitingOn = held('waitingOn', 'waiting on', task.waitingOn);
    held('created', 'created', task.created === undefined ? undefined : utcSeconds(task.created));
    for (const [name, value] of this.annex.detailsOf(task, id)) keep(name, value);

    for (const name of new Set(rest.map(([name]) => name)))
      this.leftOver.set(name, (this.leftOver.get(name) ?? 0) + 1);
    return {
      ...{ id, title, state, status, parent, phase, priority, holder, waitingOn },
      body: withDetails(task.body, rest),
      dependsOn: dependencies.map((target) => ids[target] ?? ''),
      labels: [...new Set(labels)],
      created: task.created,
    };
  }
}
