import { useSignal } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import type { FieldSpec } from '../../src/core/model/syntax';
import { isFinished } from '../../src/core/model/task';
import { labelField } from '../../src/core/model/labels';
import { Holder, labelColor, shownLabels } from '../board/card-face';
import { showMoveMenu } from '../board/card-menu';
import { board, byKey, isMine, readOnly, tasks, titleOf } from '../state/board';
import { claimOrRelease } from '../state/gestures';
import { drafts } from '../state/view';
import { codiconFor, COLOR_CHOICES, cssColor } from '../ui/appearance';
import { Icon, IconButton, StateIcon } from '../ui/icon';
import { showMenu } from '../ui/menu';
import { capitalised, pickAppearance, pickTask, pickWord } from '../ui/pickers';
import type { CardProps } from './context';
import { DateInput } from './date-input';
import { TextEditor } from './text-editor';

const MOST_EMPTY_SHOWN = 3;
/** Fields that the editor shows in another way: as the heading, the holder, the place or the history. */
const BOOKKEEPING = /^(?:id|title|order|created|modified|lease|claimed.*)$/;

const fieldTitle = (name: string): string =>
  capitalised(name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace('color', 'colour'));

function Row({
  title,
  hint,
  children,
}: {
  title: string;
  hint?: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <div class="field">
      <dt title={hint}>{title}</dt>
      <dd>{children}</dd>
    </div>
  );
}

interface ChoiceProps {
  readonly label: string;
  readonly text: string;
  readonly children?: ComponentChildren;
  readonly onOpen: (button: Element) => void;
}

function Choice({ label, text, children, onOpen }: ChoiceProps): JSX.Element {
  return (
    <button
      type="button"
      class="choice"
      aria-label={`${label}: ${text || 'none'}`}
      aria-haspopup="menu"
      disabled={readOnly.value}
      onClick={(event) => onOpen(event.currentTarget)}
    >
      {children}
      <span class={text ? 'clipped' : 'muted'}>{text || 'None'}</span>
      {!readOnly.value && <Icon name="chevron-down" class="chevron" />}
    </button>
  );
}

function Labels({ card: { task, change }, spec }: CardProps & { readonly spec: FieldSpec }): JSX.Element {
  const { id, labels } = task;
  const offer = (button: Element): void => {
    const known = new Set([...(spec.values ?? []), ...tasks.value.flatMap((other) => other.labels)]);
    const fresh = [...known].filter((label) => !labels.includes(label)).sort();
    pickWord(
      button,
      'Labels',
      fresh,
      (add) => void change(`Add the label "${add}"`, { kind: 'label', id, add }),
    );
  };
  return (
    <div class="chips">
      {shownLabels(task).map((label) => (
        <span key={label} class="label" style={{ '--hue': labelColor(task, label) }}>
          {label}
          {!readOnly.value && (
            <IconButton
              icon="close"
              label={`Remove the label ${label}`}
              onClick={() => void change(`Remove the label "${label}"`, { kind: 'label', id, remove: label })}
            />
          )}
        </span>
      ))}
      {!readOnly.value && <IconButton icon="add" label="Add a label" onClick={offer} />}
    </div>
  );
}

function Control({ card, spec }: CardProps & { readonly spec: FieldSpec }): JSX.Element {
  const { name, type, values = [] } = spec;
  const label = fieldTitle(name);
  const value = card.details.values[name] ?? '';
  const set = (chosen: string): void => void (chosen !== value && card.setField(name, chosen));
  if (name === labelField(board.value)) return <Labels card={card} spec={spec} />;
  if (type === 'color' || type === 'icon') {
    const icon = type === 'icon' ? codiconFor(value) : cssColor(value) && 'circle-large-filled';
    const text = COLOR_CHOICES.find((choice) => choice.value === value)?.label ?? value;
    return (
      <Choice
        label={label}
        text={text && capitalised(text)}
        onOpen={(button) => pickAppearance(button, type, value, set)}
      >
        {icon && <Icon name={icon} color={cssColor(value)} />}
      </Choice>
    );
  }
  if (name === 'parent') {
    const parent = byKey.value.get(value);
    const choose = (button: Element): void =>
      pickTask(button, { title: label, allows: (other) => other !== card.task, pick: set });
    return (
      <>
        <Choice label={label} text={parent ? titleOf(parent) : value} onOpen={choose} />
        {value && !readOnly.value && (
          <IconButton icon="close" label="Clear the parent" onClick={() => set('')} />
        )}
      </>
    );
  }
  if (type === 'choice') {
    const item = (choice: string): { label: string; checked: boolean; run(): void } => ({
      label: choice || 'None',
      checked: choice === value,
      run: () => set(choice),
    });
    return (
      <Choice
        label={label}
        text={value}
        onOpen={(button) => showMenu(label, button, () => [values.map(item), [!spec.required && item('')]])}
      />
    );
  }
  if (type === 'date' && /^(?:\d{4}-\d\d-\d\d)?$/.test(value))
    return <DateInput label={label} value={value} onSet={set} />;
  return (
    <>
      <TextEditor
        name={card.draftName(name)}
        label={label}
        kind="line"
        placeholder="None"
        value={value}
        save={(text, base) => card.setField(name, text, base)}
      />
      {values.length > 0 && !readOnly.value && (
        <IconButton
          icon="chevron-down"
          label={`Choose the ${name}`}
          onClick={(button) => pickWord(button, label, values, set)}
        />
      )}
    </>
  );
}

export function Fields({ card }: CardProps): JSX.Element {
  const { task, details, draftName } = card;
  const showsAll = useSignal(false);
  const { fields, statuses } = board.value;
  const settable = fields.filter(
    ({ name, type, settable }) =>
      settable && type !== 'ids' && type !== 'status' && name !== 'title' && name !== 'body',
  );
  const isEveryday = ({ name, type }: FieldSpec): boolean =>
    type === 'date' || name === 'priority' || name === labelField(board.value);
  const hasValue = ({ name }: FieldSpec): boolean =>
    Boolean(details.values[name]) || drafts.value.has(draftName(name));
  const rare = settable.filter((spec) => !hasValue(spec) && (readOnly.value || !isEveryday(spec)));
  const hidden = readOnly.value || (!showsAll.value && rare.length > MOST_EMPTY_SHOWN) ? rare : [];
  const recorded = fields.filter(
    (spec) => !spec.settable && spec.type === 'text' && hasValue(spec) && !BOOKKEEPING.test(spec.name),
  );
  const mayAct = !readOnly.value && (isMine(task) || (!task.claim && !isFinished(task)));
  return (
    <>
      <dl class="fields">
        <Row title="Status">
          <Choice label="Status" text={task.status} onOpen={(button) => showMoveMenu([task], '', button)}>
            <StateIcon state={statuses.find(({ name }) => name === task.status)?.state ?? null} />
          </Choice>
        </Row>
        <Row title="Holder">
          <span class="value">
            {task.claim ? <Holder claim={task.claim} /> : <span class="muted">Nobody</span>}
          </span>
          {mayAct && (
            <button type="button" class="link" onClick={() => claimOrRelease([task])}>
              {isMine(task) ? 'Release' : 'Claim'}
            </button>
          )}
        </Row>
        {settable
          .filter((spec) => !hidden.includes(spec))
          .map((spec) => (
            <Row key={spec.name} title={fieldTitle(spec.name)} hint={spec.description}>
              <Control card={card} spec={spec} />
            </Row>
          ))}
        {recorded.map(({ name, description }) => (
          <Row key={name} title={fieldTitle(name)} hint={description}>
            <span class="value">{details.values[name]}</span>
          </Row>
        ))}
      </dl>
      {hidden.length > 0 && !readOnly.value && (
        <button type="button" class="link more-fields" onClick={() => (showsAll.value = true)}>
          {hidden.length} more fields
        </button>
      )}
    </>
  );
}
