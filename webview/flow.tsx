import type { JSX } from 'preact';
import { roughDuration } from '../src/core/text/time';
import { plural } from '../src/core/text/words';
import { flowOf, WEEKS_SHOWN, type ActiveAge, type Flow as Figures } from '../src/views/flow';
import { openCard } from './card/open';
import { request } from './host';
import { board, now, shelfVersion, tasks, titleOf } from './state/board';
import { useFetched } from './state/fetched';
import { shortDay } from './ui/dates';
import { Loading } from './ui/notices';

const MOST_AGES = 20;

const share = (part: number, whole: number): string => `${whole === 0 ? 0 : (100 * part) / whole}%`;

function Figure({ title, value, detail }: Record<'title' | 'value' | 'detail', string>): JSX.Element {
  return (
    <div class="tile figure">
      <h2>{title}</h2>
      <strong>{value}</strong>
      <p class="muted">{detail}</p>
    </div>
  );
}

function Headlines({ flow: { weeks, ages, unplanned } }: { readonly flow: Figures }): JSX.Element {
  const finished = weeks.reduce((sum, week) => sum + week.finished, 0);
  const dated = ages.filter(({ basis }) => basis);
  const [oldest] = dated;
  const planning = unplanned?.of
    ? [
        `${Math.round((100 * unplanned.count) / unplanned.of)}%`,
        `${unplanned.count} of the ${unplanned.of} finished`,
      ]
    : ['–', unplanned ? 'Nothing was finished in these weeks' : 'This format does not record it'];
  return (
    <div class="figures">
      <Figure
        title="Finished this week"
        value={String(weeks.at(-1)?.finished)}
        detail={`${finished} in ${WEEKS_SHOWN} weeks`}
      />
      <Figure
        title="Active now"
        value={String(ages.length)}
        detail={oldest ? `The oldest for ${roughDuration(oldest.ms)}` : ''}
      />
      <Figure title="Unplanned work" value={planning[0] ?? ''} detail={planning[1] ?? ''} />
    </div>
  );
}

function Weeks({ flow: { weeks, undated, unplanned } }: { readonly flow: Figures }): JSX.Element {
  const most = Math.max(...weeks.map(({ finished }) => finished));
  return (
    <section class="tile">
      <header>
        <h2 class="grow">Finished per week</h2>
        {unplanned && [<span class="key">Planned</span>, <span class="key unplanned">Unplanned</span>]}
      </header>
      <ol class="weeks">
        {weeks.map((week) => {
          const text = `Week of ${shortDay(week.start)}: ${week.finished} finished${unplanned ? `, ${week.unplanned} unplanned` : ''}`;
          return (
            <li title={text} aria-label={text}>
              <div class="plot">
                <div class="bar" style={{ height: share(week.finished, most) }}>
                  <b>{week.finished || ''}</b>
                  <div class="unplanned" style={{ height: share(week.unplanned, week.finished) }} />
                </div>
              </div>
              <span class="muted">{shortDay(week.start)}</span>
            </li>
          );
        })}
      </ol>
      {undated > 0 && (
        <p class="muted">Not counted: {plural(undated, 'done task')} with no date of finishing.</p>
      )}
    </section>
  );
}

function Ages({ ages }: { readonly ages: readonly ActiveAge[] }): JSX.Element {
  return (
    <section class="tile">
      <h2>Age of active work</h2>
      {ages.length === 0 && <p class="muted">No task is active.</p>}
      <ol class="ages">
        {ages.slice(0, MOST_AGES).map(({ task, basis, ms }) => (
          <li key={task.key}>
            <button type="button" class="plain-link clipped" onClick={() => openCard(task.key, 'panel')}>
              {titleOf(task)}
            </button>
            <div class="plot">
              <div class="bar" style={{ width: share(ms, ages[0]?.ms ?? 0) }} />
            </div>
            <span class="muted">{basis ? `${basis} ${roughDuration(ms)} ago` : 'no date'}</span>
          </li>
        ))}
      </ol>
      {ages.length > MOST_AGES && <p class="muted">And {ages.length - MOST_AGES} more recent.</p>}
    </section>
  );
}

export function Flow(): JSX.Element {
  const { data, failure } = useFetched(() => request('archivedWork', {}), shelfVersion);
  if (failure.value !== undefined && !data.value) return <div class="empty">{failure.value}</div>;
  if (!data.value) return <Loading what="the archive" />;
  const recordsPlanning = board.value.fields.some(({ name }) => name === 'unplanned');
  const flow = flowOf(tasks.value, data.value, now.value, recordsPlanning);
  return (
    <div class="page flow" tabIndex={0}>
      <Headlines flow={flow} />
      <Weeks flow={flow} />
      <Ages ages={flow.ages} />
    </div>
  );
}
