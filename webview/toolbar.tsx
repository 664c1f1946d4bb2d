import type { JSX } from 'preact';
import { FILTER_KEYS, foldText } from '../src/core/query/filter';
import { STATES } from '../src/core/model/task';
import { plural } from '../src/core/text/words';
import { labelField } from '../src/core/model/labels';
import { SWIMLANES, swimlanesOf, type Swimlanes } from '../src/views/grid';
import type { Tab } from '../src/views/messages';
import { actionItems } from './board/card-menu';
import { firstCursor } from './board/keys';
import { showHelp } from './help';
import { snapshot } from './host';
import { board, can, hostState, readOnly, tasks } from './state/board';
import { ask, travel } from './state/gestures';
import { shown, swimlanes } from './state/grid';
import { announce } from './state/notices';
import { moveCursor, select, selection } from './state/selection';
import { prefer, query, tab } from './state/view';
import { codiconFor, cssColor } from './ui/appearance';
import { moment } from './ui/dates';
import { Icon, IconButton } from './ui/icon';
import { MOD } from './ui/keys';
import { showMenu } from './ui/menu';
import { capitalised } from './ui/pickers';

function Tabs(): JSX.Element {
  const { shelf } = board.value.capabilities;
  const tabs: [Tab, string, string][] = [
    ['board', 'Board', 'project'],
    ['graph', 'Graph', 'type-hierarchy-sub'],
    ['flow', 'Flow', 'graph'],
  ];
  if (shelf === undefined) tabs.push(['trash', 'Archive', 'archive']);
  // An export leaves the trash out.
  else if (shelf === 'trash' && !snapshot) tabs.push(['trash', 'Trash', 'trash']);
  const onKeyDown = (event: KeyboardEvent, index: number): void => {
    const step = { ArrowLeft: tabs.length - 1, ArrowRight: 1 }[event.key];
    if (step === undefined) return;
    const next = (event.target as Element).parentElement?.children[
      (index + step) % tabs.length
    ] as HTMLElement;
    next.focus();
    next.click();
  };
  return (
    <div class="tabs" role="tablist" aria-label="Views">
      {tabs.map(([name, title, icon], index) => (
        <button
          type="button"
          role="tab"
          aria-label={title}
          aria-selected={tab.value === name}
          aria-controls="view"
          tabIndex={tab.value === name ? 0 : -1}
          onClick={() => (tab.value = name)}
          onKeyDown={(event) => onKeyDown(event, index)}
        >
          <Icon name={icon} />
          <span class="wide-only">{title}</span>
        </button>
      ))}
    </div>
  );
}

const distinct = (by: Swimlanes): string[] => [...new Set(tasks.value.flatMap(swimlanesOf(by, tasks.value)))];

/** Whole terms of the filter syntax, for those who do not know it. */
function showFilterTerms(button: Element): void {
  const values: Record<string, readonly string[]> = {
    state: STATES.filter((state) => tasks.value.some((task) => task.state === state)),
    label: distinct('label'),
    priority: distinct('priority'),
    holder: distinct('holder'),
    phase: distinct('phase'),
  };
  const terms = FILTER_KEYS.map((key) =>
    (values[key] ?? []).map((value) => `${key}:${/[\s,]/.test(value) ? `"${value}"` : value}`),
  );
  const item = (label: string): { label: string; run(): void } => ({
    label,
    run: () => (query.value = `${query.value} ${label} `.trimStart().replace(/ {2,}/g, ' ')),
  });
  const matching = (typed: string) => (term: string) => foldText(term).includes(foldText(typed));
  showMenu(
    'Filter by',
    button,
    (typed) => terms.map((group) => group.filter(matching(typed)).slice(0, 20).map(item)),
    'Filter by',
  );
}

function Filter(): JSX.Element {
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing || !['Escape', 'Enter', 'ArrowDown'].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === 'Escape') query.value = '';
    moveCursor(firstCursor());
  };
  return (
    <div class="filter" role="search">
      <Icon name="search" />
      <input
        id="filter"
        aria-label="Filter cards"
        placeholder="Filter: text, state:ready, -label:api"
        spellcheck={false}
        autocomplete="off"
        value={query.value}
        onInput={(event) => {
          query.value = event.currentTarget.value;
          announce(`${plural(shown.value.length, 'card')} shown`);
        }}
        onKeyDown={onKeyDown}
      />
      {query.value !== '' && (
        <IconButton icon="close" label="Clear the filter" onClick={() => (query.value = '')} />
      )}
      <IconButton icon="filter" label="Filter by a field" onClick={showFilterTerms} />
    </div>
  );
}

const swimlaneTitle = (by: Swimlanes): string =>
  by === 'label' && labelField(board.value)?.startsWith('area') ? 'Area' : capitalised(by);

function showSwimlaneMenu(button: Element): void {
  const { phases, labels, priorities } = board.value.capabilities;
  const stored: Partial<Record<Swimlanes, boolean>> = {
    none: true,
    holder: true,
    phase: phases,
    label: labels,
    priority: priorities,
  };
  const choices = SWIMLANES.filter((by) => stored[by] === true || distinct(by).length > 0);
  showMenu('Swimlanes', button, () => [
    choices.map((by) => ({
      label: swimlaneTitle(by),
      checked: by === swimlanes.value,
      run: () => prefer({ swimlanes: by }),
    })),
  ]);
}

async function showBoardMenu(button: Element): Promise<void> {
  const actions = await actionItems();
  showMenu('Board', button, () => [
    [
      !snapshot && { label: 'Open as Text', run: () => ask('openText', {}) },
      !readOnly.value && { label: 'Export as HTML…', run: () => ask('export', {}) },
    ],
    actions,
    [can('purge') && { label: 'Empty Trash…', run: () => ask('purge', {}) }],
    [{ label: 'Keyboard Shortcuts', hint: '?', run: showHelp }],
  ]);
}

function Problems(): JSX.Element | null {
  const { errors, warnings } = board.value.problems;
  if (errors + warnings === 0 || snapshot) return null;
  const label = `${plural(errors, 'error')}, ${plural(warnings, 'warning')}: show the problems`;
  return (
    <button
      type="button"
      class="quiet"
      title={label}
      aria-label={label}
      onClick={() => ask('showProblems', {})}
    >
      {errors > 0 && [<Icon name="error" class="severity-error" />, errors]}
      {warnings > 0 && [<Icon name="warning" class="severity-warning" />, warnings]}
    </button>
  );
}

function History(): JSX.Element {
  const { undo, redo } = hostState.value;
  const label = (verb: string, gesture: string | undefined, keys: string): string =>
    `${gesture ? `${verb}: ${gesture}` : verb} (${MOD}${keys})`;
  return (
    <>
      <IconButton
        icon="discard"
        label={label('Undo', undo, 'Z')}
        disabled={!undo}
        onClick={() => travel('undo')}
      />
      <IconButton
        icon="redo"
        label={label('Redo', redo, 'Shift+Z')}
        disabled={!redo}
        onClick={() => travel('redo')}
      />
    </>
  );
}

export function Toolbar(): JSX.Element {
  const { name, formatTitle, look } = board.value;
  const icon = codiconFor(look?.icon);
  const isOnBoard = tab.value === 'board';
  const selected = shown.value.filter(({ key }) => selection.value.has(key)).length;
  return (
    <header class="toolbar">
      <div class="board-name">
        {icon && <Icon name={icon} color={cssColor(look?.iconColor)} />}
        <h1 class="clipped">{name}</h1>
        <span class="muted clipped wide-only">
          {snapshot ? `Exported ${moment(snapshot.at)}` : formatTitle}
        </span>
      </div>
      <Tabs />
      <div class="board-tools">
        {isOnBoard && <Filter />}
        {isOnBoard && (
          <button
            type="button"
            class="quiet"
            aria-haspopup="menu"
            aria-label={`Swimlanes: ${swimlaneTitle(swimlanes.value)}`}
            onClick={(event) => showSwimlaneMenu(event.currentTarget)}
          >
            <Icon name="split-vertical" />
            <span class="wide-only">
              {swimlanes.value === 'none' ? 'Swimlanes' : swimlaneTitle(swimlanes.value)}
            </span>
          </button>
        )}
      </div>
      <div class="toolbar-end">
        {isOnBoard && selected > 0 && (
          <button type="button" class="quiet" title="Clear the selection" onClick={() => select([])}>
            {selected} selected <Icon name="close" />
          </button>
        )}
        <Problems />
        {!readOnly.value && <History />}
        <IconButton icon="ellipsis" label="More actions" onClick={(button) => void showBoardMenu(button)} />
      </div>
    </header>
  );
}
