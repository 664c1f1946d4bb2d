import type { FieldValues } from '../../core/model/board';
import { conflict, notFound, type BoardError } from '../../core/model/errors';
import { labelField } from '../../core/model/labels';
import { isFinished } from '../../core/model/task';
import type { WrittenTask } from '../../operations/write-task';
import type { RunParams } from '../../protocol';
import type { CardDetails } from '../../views/card';
import type { Step } from '../../views/messages';
import type { MirroredBoard } from '../mirror';
import { run, type Backend } from './backend';
import { performVerb, type VerbStep } from './verb-steps';

type Of<Kind extends string> = Extract<Step, { kind: Kind }>;

/** The steps that a page may send, and those that only the host makes. */
export type HostStep =
  | Exclude<Step, { kind: 'move' | 'add' }>
  /** Where a move is being taken back, `was` says how the task stood in that status. */
  | (Of<'move'> & { readonly was?: { readonly held: boolean; readonly values: FieldValues } })
  | (Of<'add'> & { readonly id?: string })
  | { readonly kind: 'takeBack'; readonly id: string; readonly add: Of<'add'> }
  | VerbStep;

type Move = Extract<HostStep, { kind: 'move' }>;

/** One task between its last reading and now. Every write expects the revision that the one before it left. */
export interface Track {
  revision: string;
}

export interface Performed {
  readonly id?: string;
  /** In the order in which they run. Empty if nothing changed, and absent if it cannot be undone. */
  readonly inverse?: readonly HostStep[];
}

const sameText = (a: string, b: string): boolean => a.replaceAll('\r\n', '\n') === b.replaceAll('\r\n', '\n');

function refuseIfEdited(current: string, base: string | undefined, what: string): void {
  if (base !== undefined && !sameText(current, base))
    throw conflict(`Someone else changed the ${what} meanwhile, so yours was not saved.`);
}

/** Carries out one step as verbs, and works out the steps that reverse it. */
export class StepRunner {
  readonly notes: string[] = [];

  constructor(
    private readonly backend: Backend,
    private readonly board: MirroredBoard,
    /** Reads a task as it is saved, for a step that is about to change it. */
    private readonly open: (id: string) => Promise<[CardDetails, Track]>,
  ) {}

  async perform(step: HostStep): Promise<Performed> {
    switch (step.kind) {
      case 'verb':
        return this.runVerb(step);
      case 'add':
        return this.add(step);
      case 'addLane':
      case 'setLane':
      case 'reorderLane':
      case 'removeLane':
      case 'restoreLane': {
        const { kind, ...input } = step;
        return this.runVerb({ kind: 'verb', verb: kind, input });
      }
      default:
        return { id: step.id, inverse: await this.change(step, ...(await this.open(step.id))) };
    }
  }

  private async change(step: HostStep, card: CardDetails, track: Track): Promise<Performed['inverse']> {
    const { id } = card;
    const write = (verb: string, input: RunParams['input'] = {}): Promise<WrittenTask> =>
      this.write(verb, { id, ...input }, track);
    const back = this.wayBack(card, step.kind === 'move' && step.before !== undefined);
    const setBack = (field: string): HostStep[] => [
      { kind: 'set', id, field, value: card.values[field] ?? '' },
    ];
    switch (step.kind) {
      case 'move':
        await this.move(step, card, track);
        return [back];
      case 'claim':
      case 'release':
        await write(step.kind, step.kind === 'claim' ? this.claimTerms(id) : {});
        return [back];
      case 'set':
        refuseIfEdited(card.values[step.field] ?? '', step.base, step.field);
        await write('set', { fields: { [step.field]: step.value } });
        return setBack(step.field);
      case 'label': {
        const field = labelField(this.board.view) ?? 'labels';
        const labels = new Set(
          [...card.labels.filter((label) => label !== step.remove), step.add ?? []].flat(),
        );
        await write('set', { fields: { [field]: [...labels].join(', ') } });
        return setBack(field);
      }
      case 'depend': {
        const listed = (ref: string | undefined): string[] => (ref === undefined ? [] : [ref]);
        const { depends_on } = await write('dependencies', {
          add: listed(step.add),
          remove: listed(step.remove),
        });
        const remove = depends_on.find((ref) => !card.refs.includes(ref));
        return [{ kind: 'depend', id, remove, add: card.refs.find((ref) => !depends_on.includes(ref)) }];
      }
      case 'remove':
        return (await write('remove')).shelf ? [{ ...this.placeOf(back), kind: 'restore' }] : [back];
      case 'restore':
        await write('restore', { status: step.status, before: this.stillIn(step.status, step.before) });
        return [{ kind: 'remove', id }];
      case 'takeBack': {
        const takeBack = (): Promise<{ kept: 'shelved' | 'live' | null }> =>
          this.write('takeBack', { id }, track);
        const { kept } = await takeBack().catch(async (refusal: BoardError) => {
          // Some formats keep a finished task as a record, even one that was added a moment ago.
          if (!isFinished(this.board.task(id) ?? { state: null }) || refusal.details?.changed) throw refusal;
          await write('status', {
            status: this.readyStatus,
          });
          return takeBack();
        });
        if (kept === null) return [{ ...step.add, id }];
        return kept === 'live' ? [back] : [{ ...this.placeOf(back), kind: 'restore' }];
      }
      case 'note': {
        await write('note', { text: step.text });
        // A note that went into the body leaves with it. One in a log is there for good.
        const [after] = await this.open(id);
        return after.values.body === card.values.body ? undefined : setBack('body');
      }
      default:
        return this.changeComments(step, card, track);
    }
  }

  private async changeComments(
    step: HostStep,
    card: CardDetails,
    track: Track,
  ): Promise<Performed['inverse']> {
    const { id } = card;
    if (step.kind === 'comment') {
      const input = { id, text: step.text, reply_to: step.replyTo };
      const { comment } = await this.write<{ comment: string }>('addComment', input, track);
      return [{ kind: 'removeComment', id, comment }];
    }
    if (step.kind === 'editComment') {
      const { comment, text } = step;
      const old = card.comments?.find((each) => each.id === comment)?.text;
      if (old === undefined) throw notFound('That comment has been removed.');
      refuseIfEdited(old.trim(), step.base.trim(), 'comment');
      await this.write('editComment', { id, comment, text }, track);
      return [{ ...step, text: old, base: text }];
    }
    if (step.kind !== 'removeComment' && step.kind !== 'restoreComment') return [];
    await this.write(step.kind, { id, comment: step.comment }, track);
    return [{ ...step, kind: step.kind === 'removeComment' ? 'restoreComment' : 'removeComment' }];
  }

  private async move(step: Move, card: CardDetails, track: Track): Promise<void> {
    const { id, status, was } = step;
    await this.changeStatus(step, card, track);
    if (was) {
      // A change of status may set fields of its own accord, such as an assignee.
      const [{ values }] = await this.open(id);
      const names = this.board.view.fields.flatMap(({ name, type, settable }) =>
        settable && type !== 'ids' && values[name] !== was.values[name] ? name : [],
      );
      const fields = Object.fromEntries(names.map((name) => [name, was.values[name] ?? '']));
      if (names.length > 0) await this.write('set', { id, fields }, track);
    }
    if (!this.board.view.can.reorder || step.before === undefined) return;
    const before = this.stillIn(status, step.before);
    if (before !== this.followerOf(id)) await this.write('reorder', { id, before }, track);
  }

  /** Entering active work is a claim, and going back to the ready status a release. */
  private async changeStatus({ id, status: to, was }: Move, card: CardDetails, track: Track): Promise<void> {
    const { statuses, me, capabilities } = this.board.view;
    const isActive = (status: string): boolean =>
      statuses.some(({ name, state }) => name === status && state === 'active');
    const isMine = card.holder === me;
    const holds = was?.held ?? (isActive(to) && (isMine || !isActive(card.status)));
    const isReady = to === this.readyStatus;
    const releases =
      isMine && !holds && (isReady || (was !== undefined && (capabilities.leases || isActive(to))));
    const claim = (): Promise<WrittenTask> =>
      this.write('claim', { id, ...this.claimTerms(id, was !== undefined) }, track);
    const flip = (): Promise<WrittenTask> => this.write('status', { id, status: to }, track);
    // Some formats return to active work only by a claim, and others reopen a task only by its status.
    const either = (first: typeof flip, second: typeof flip): Promise<WrittenTask> =>
      first().catch((refusal: BoardError) => {
        if (!was || !isActive(to) || (refusal.details?.changed ?? refusal.details?.cancelled)) throw refusal;
        return second().catch(() => Promise.reject(refusal));
      });
    let { status } = card;
    // A task that was ruled out may have no way back but through the ready status.
    if (
      was &&
      !capabilities.namedLanes &&
      !isReady &&
      status !== to &&
      statuses.some(({ name, state }) => name === status && state === 'dropped')
    )
      ({ status } = await this.write('status', { id, status: this.readyStatus }, track));
    if (holds && !isMine) ({ status } = await either(claim, flip));
    else if (releases) ({ status } = await this.write('release', { id }, track));
    if (status !== to) await either(flip, claim);
  }

  private async add(step: Extract<HostStep, { kind: 'add' }>): Promise<Performed> {
    const { title, labels, fields, status } = step;
    const { statuses, capabilities } = this.board.view;
    const isClaim =
      !capabilities.namedLanes && statuses.find(({ name }) => name === status)?.state === 'active';
    const { id } = await this.write('add', {
      id: step.id,
      title,
      labels,
      fields,
      status: isClaim ? undefined : status,
    });
    const [card, track] = await this.open(id);
    // The task exists by now, so a refusal must not read as though it did not.
    if (isClaim)
      await this.move({ kind: 'move', id, status }, card, track).catch(({ message }: Error) =>
        this.notes.push(message),
      );
    return { id, inverse: [{ kind: 'takeBack', id, add: step }] };
  }

  private async runVerb(step: VerbStep): Promise<Performed> {
    const { notes, inverse } = await performVerb(this.backend, this.board.path, step);
    this.notes.push(...notes);
    return { inverse };
  }

  private async write<Output = WrittenTask>(
    verb: string,
    input: RunParams['input'],
    track?: Track,
  ): Promise<Output> {
    const expect = track && { id: input.id as string, revision: track.revision };
    const result = await run<Output & Partial<WrittenTask>>(this.backend, verb, input, {
      board: this.board.path,
      expect,
    });
    if (track) track.revision = result.revision ?? track.revision;
    this.notes.push(...(result.notes ?? []));
    return result;
  }

  private get readyStatus(): string | undefined {
    return this.board.view.statuses.find(({ state }) => state === 'ready')?.name;
  }

  /** A person may start any task that nothing holds back, whichever status it is in. */
  private claimTerms(id: string, isReturn = false): RunParams['input'] {
    const task = this.board.task(id);
    const isFree = task?.waitingOn === undefined && task?.dependencies.every(({ reason }) => reason === null);
    return { ...this.backend.leaseTerms(this.board), force: isReturn || isFree };
  }

  private wayBack({ id, status, holder, values }: CardDetails, isPlaced: boolean): Move {
    const was = { held: holder !== undefined, values };
    const losesPlace = isPlaced || this.board.view.capabilities.namedLanes;
    return { kind: 'move', id, status, before: losesPlace ? (this.followerOf(id) ?? null) : undefined, was };
  }

  private placeOf({ id, status, before }: Of<'move'>): Omit<Of<'restore'>, 'kind'> {
    return this.board.view.capabilities.namedLanes ? { id, status, before: before ?? undefined } : { id };
  }

  private followerOf(id: string): string | undefined {
    const { tasks } = this.board;
    const index = tasks.findIndex((task) => task.id === id);
    return tasks.find(({ status }, other) => other > index && status === tasks[index]?.status)?.id;
  }

  private stillIn(status: string | undefined, id: string | null | undefined): string | undefined {
    return id && this.board.task(id)?.status === status ? id : undefined;
  }
}
