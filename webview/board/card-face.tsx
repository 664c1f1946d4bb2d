import { computed } from '@preact/signals';
import type { JSX } from 'preact';
import { UNMET_REASONS, isFinished, type Claim } from '../../src/core/model/task';
import { MINUTE_MS, roughDuration } from '../../src/core/text/time';
import { plural } from '../../src/core/text/words';
import type { PlacedClaim } from '../../src/operations/worktree-claims';
import type { TaskView } from '../../src/protocol';
import { board, nameOf, now, shownId, tasks, titleOf } from '../state/board';
import { swimlanes } from '../state/grid';
import { codiconFor, colorFor, colorsFor, cssColor } from '../ui/appearance';
import { day, daysUntil } from '../ui/dates';
import { Icon, stateIcon } from '../ui/icon';
import { TrackerFacts } from './card-tracker';

const LEASE_NEARLY_OVER_MS = 5 * MINUTE_MS;
const MOST_LABELS = 4;
const MOST_BLOCKERS = 3;

/** A small fact on a card. `spoken` is its tooltip, and what a screen reader says. */
interface Fact {
  readonly icon: string;
  readonly text: string;
  readonly spoken: string;
  readonly tone?: 'error' | 'warning' | 'done';
}

function dueFact(task: TaskView, instant: number): Fact {
  // A time without a zone is read in this page's zone, which need not be that of the files.
  const due = task.dueDay === undefined ? instant : Date.parse(`${task.dueDay}T12:00`);
  const days = daysUntil(due, now.value);
  const text = ['Today', 'Tomorrow'][days] ?? day(due, now.value);
  const tone = isFinished(task) || days > 1 ? undefined : days < 0 ? 'error' : 'warning';
  return { icon: 'calendar', text, tone, spoken: `${tone === 'error' ? 'Overdue since' : 'Due'} ${text}` };
}

const showsPhases = computed(
  () =>
    swimlanes.value !== 'phase' && tasks.value.some(({ phase }, _index, [first]) => phase !== first?.phase),
);

function factsOf(task: TaskView): Fact[] {
  const { checklist, due, attachments, comments, problems } = task;
  const phase = showsPhases.value && task.phase;
  const counted = (count: number | undefined, icon: string, noun: string, tone?: Fact['tone']): Fact[] =>
    count ? [{ icon, tone, text: String(count), spoken: plural(count, noun) }] : [];
  const progress = checklist && {
    icon: 'checklist',
    text: `${checklist.done}/${checklist.total}`,
    spoken: `${checklist.done} of ${checklist.total} checked`,
    tone: checklist.done === checklist.total ? ('done' as const) : undefined,
  };
  return [
    ...(phase ? [{ icon: 'milestone', text: phase, spoken: `Phase ${phase}` }] : []),
    ...(progress ? [progress] : []),
    ...(due === undefined ? [] : [dueFact(task, due)]),
    ...counted(comments, 'comment', 'comment'),
    ...counted(attachments, 'attach', 'attachment'),
    ...counted(problems?.errors, 'error', 'error', 'error'),
    ...counted(problems?.warnings, 'warning', 'warning', 'warning'),
  ];
}

/** Keeps right-to-left words from changing places with their neighbours in a list. */
const isolated = (text: string): string => (/[\u0590-\u08ff]/.test(text) ? `\u2068${text}\u2069` : text);

function obstacleOf(task: TaskView): { icon: string; tone: string; text: string } | undefined {
  if (isFinished(task)) return undefined;
  const unmet = task.dependencies.flatMap(({ id, ref, reason }) => {
    if (reason === null) return [];
    return reason === 'not-done' ? isolated(nameOf(id ?? ref)) : `${ref} (${UNMET_REASONS[reason]})`;
  });
  const more = unmet.length > MOST_BLOCKERS ? ` and ${unmet.length - MOST_BLOCKERS} more` : '';
  if (task.waitingOn !== undefined)
    return {
      icon: stateIcon('waiting'),
      tone: 'waiting',
      text: task.waitingOn === task.status ? 'Waiting' : `Waiting: ${task.waitingOn}`,
    };
  if (unmet.length === 0) return undefined;
  return {
    icon: stateIcon('blocked'),
    tone: 'blocked',
    text: `Blocked by ${unmet.slice(0, MOST_BLOCKERS).join(', ')}${more}`,
  };
}

const timeLeft = ({ until }: Claim): string =>
  until === undefined ? '' : `${roughDuration(until - now.value)} left`;

export function Avatar({ name }: { readonly name: string }): JSX.Element {
  return (
    <span class="avatar" style={{ '--hue': colorFor(name) }} aria-hidden="true">
      {/[\p{L}\p{N}]/u.exec(name)?.[0].toUpperCase() ?? '?'}
    </span>
  );
}

export function Holder({ claim }: { readonly claim: PlacedClaim }): JSX.Element {
  const left = timeLeft(claim);
  const isNearlyOver = (claim.until ?? Infinity) - now.value < LEASE_NEARLY_OVER_MS;
  return (
    <span class="holder" title={`Held by ${claim.by}${left && `, ${left}`}`}>
      <Avatar name={claim.by} />
      <span class="unseen">Held by</span>
      <span class="clipped">{claim.by === board.value.me ? 'You' : claim.by}</span>
      {claim.branch && (
        <span class="fact" title={`On the branch ${claim.branch}`}>
          <Icon name="git-branch" />
          <span class="clipped">{claim.branch}</span>
        </span>
      )}
      {left && (
        <span class="fact">
          <Icon name="history" class={isNearlyOver ? 'severity-warning' : ''} />
          {left}
        </span>
      )}
    </span>
  );
}

/** A text first, so that cards are redrawn only when the set of labels changes. */
const allLabels = computed(() => [...new Set(tasks.value.flatMap(({ labels }) => labels))].sort().join('\n'));
const labelHues = computed(() => colorsFor(allLabels.value.split('\n')));

/** Some boards store the priority as a label, and once is enough. */
export const shownLabels = ({ labels, priority }: TaskView): string[] =>
  labels.filter((label) => label !== priority);

export function labelColor({ labelColors = {} }: TaskView, label: string): string | undefined {
  return (
    (Object.hasOwn(labelColors, label) ? cssColor(labelColors[label]) : undefined) ??
    labelHues.value.get(label)
  );
}

/** From 0, the most urgent, to 3, by its place among the board's own words. The middle one is not stressed. */
function urgencyOf(task: TaskView): number {
  const scale = board.value.fields.find(({ name }) => name === 'priority')?.values ?? [];
  const place = scale.findIndex((word) => word.toLowerCase() === task.priority?.toLowerCase());
  if (place < 0 || scale.length < 2) return 2;
  if (place === scale.length - 1) return 3;
  return place === 0 ? 0 : place < (scale.length - 1) / 2 ? 1 : 2;
}

export function CardFace({ task }: { readonly task: TaskView }): JSX.Element {
  const { priority, claim } = task;
  const labels = shownLabels(task);
  const icon = codiconFor(task.icon);
  const obstacle = obstacleOf(task);
  const facts = factsOf(task);
  const badge = priority && (
    <span class={`priority level-${urgencyOf(task)}`} title={`Priority ${priority}`}>
      <i />
      {priority}
    </span>
  );
  return (
    <>
      <div class="card-title" dir="auto">
        {icon && <Icon name={icon} color={cssColor(task.iconColor)} />}
        {titleOf(task)}
      </div>
      <div class="card-top">
        <span class="id clipped">{[shownId(task.id), task.citeAs].filter(Boolean).join(' · ')}</span>
        {badge}
      </div>
      {obstacle && (
        <div class="obstacle" title={obstacle.text}>
          <Icon name={obstacle.icon} class={`state-${obstacle.tone}`} />
          <span class="clipped">{obstacle.text}</span>
        </div>
      )}
      {(labels.length > 0 || facts.length > 0 || task.ticket || task.conflicts) && (
        <div class="card-facts">
          {labels.slice(0, MOST_LABELS).map((label) => (
            <span class="label clipped" style={{ '--hue': labelColor(task, label) }}>
              {label}
            </span>
          ))}
          {labels.length > MOST_LABELS && (
            <span title={labels.join(', ')}>+{labels.length - MOST_LABELS}</span>
          )}
          {facts.map(({ icon: glyph, text, spoken, tone }) => (
            <span class="fact" role="img" title={spoken} aria-label={spoken}>
              <Icon name={glyph} class={tone && `severity-${tone}`} />
              {text}
            </span>
          ))}
          <TrackerFacts task={task} />
        </div>
      )}
      {claim && <Holder claim={claim} />}
    </>
  );
}
