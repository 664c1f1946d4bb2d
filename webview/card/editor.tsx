import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { TaskView } from '../../src/protocol';
import type { Step } from '../../src/views/messages';
import { showCardMenu } from '../board/card-menu';
import { TrackerFacts } from '../board/card-tracker';
import { request, snapshot } from '../host';
import { byKey, describe, reworded, shownId } from '../state/board';
import { useFetched } from '../state/fetched';
import { ask, copyIds, perform } from '../state/gestures';
import { soleKey } from '../state/view';
import { focusFellFrom } from '../ui/focus';
import { Icon, IconButton, StateIcon } from '../ui/icon';
import { capitalised } from '../ui/pickers';
import { Comments, History } from './activity';
import { Attachments } from './attachments';
import { Body, Brief } from './body';
import type { CardContext } from './context';
import { Dependencies } from './dependencies';
import { Fields } from './fields';
import { useFileDrop, useFilePaste } from './file-target';
import { closeCard, wantedFocus } from './open';
import { TextEditor } from './text-editor';

function Heading({ task }: { readonly task: TaskView }): JSX.Element {
  const { key, status, state } = task;
  const inPanel = soleKey.value === undefined;
  return (
    <header class="editor-head">
      <StateIcon state={state} />
      <span class="muted nowrap">{state ? capitalised(state) : status}</span>
      <button type="button" class="quiet id" title="Copy the id" onClick={() => copyIds([task])}>
        <span class="clipped">{shownId(task.id)}</span>
        <Icon name="copy" />
      </button>
      <span class="id clipped grow">{task.citeAs}</span>
      <TrackerFacts task={task} />
      {!snapshot && (
        <IconButton icon="go-to-file" label="Open as Text" onClick={() => ask('openText', { key })} />
      )}
      {!snapshot && inPanel && (
        <IconButton icon="link-external" label="Open in a Tab" onClick={() => ask('openCard', { key })} />
      )}
      <IconButton
        icon="ellipsis"
        label="More for this card"
        onClick={(button) => void showCardMenu({ key, status, row: '' }, button, [task])}
      />
      {inPanel && <IconButton icon="close" label="Close the card" onClick={closeCard} />}
    </header>
  );
}

function Editor({ task, isGone }: { readonly task: TaskView; readonly isGone: boolean }): JSX.Element {
  const { id, key } = task;
  const element = useRef<HTMLElement>(null);
  const { data, failure, refresh } = useFetched(() => request('card', { id }));
  const { isAimed, handlers } = useFileDrop(id);
  useFilePaste(id);
  const focus = wantedFocus.value;
  useLayoutEffect(() => {
    if (!focus) return;
    const title = focus === 'title' ? element.current?.querySelector('textarea') : undefined;
    (title ?? element.current)?.focus();
    title?.select();
    wantedFocus.value = undefined;
  }, [focus]);

  useLayoutEffect(() => void (focusFellFrom('.editor') && element.current?.focus({ preventScroll: true })));

  const change = async (label: string, step: Step): Promise<boolean> => {
    const result = await perform(label, step);
    await refresh();
    return result !== undefined;
  };
  const setField: CardContext['setField'] = (field, value, base) =>
    change(`Edit the ${field === 'body' ? 'description' : field} of ${describe([task])}`, {
      kind: 'set',
      id,
      field,
      value,
      base,
    });
  const draftName = (part: string): string => JSON.stringify(['card', key, part]);
  const card: CardContext | undefined = data.value && {
    task,
    details: data.value,
    change,
    setField,
    draftName,
  };
  const inPanel = soleKey.value === undefined;
  const trouble = isGone ? 'This task is no longer on the board.' : failure.value;

  return (
    <article
      ref={element}
      class={`editor ${isAimed ? 'aimed' : ''}`}
      tabIndex={-1}
      aria-label={describe([task])}
      {...handlers}
    >
      <Heading task={task} />
      <div class="editor-content">
        <TextEditor
          name={draftName('title')}
          label="Title"
          kind="line"
          class="title"
          placeholder="Untitled"
          value={task.title}
          save={(text, base) => setField('title', text, base)}
        />
        <div class="remarks">
          {[
            ...(trouble ? [{ severity: 'warning', message: trouble }] : []),
            ...(card?.details.problems ?? []),
          ].map(({ severity, message }) => (
            <p class="remark">
              <Icon name={severity === 'hint' ? 'info' : severity} class={`severity-${severity}`} />
              <span>{reworded(message)}</span>
            </p>
          ))}
        </div>
        {card && (
          <>
            <div class="editor-side">
              <Fields card={card} />
              {!inPanel && <Dependencies card={card} />}
            </div>
            <div class="editor-main">
              <Body card={card} />
              <Brief card={card} />
              {inPanel && <Dependencies card={card} />}
              <Attachments card={card} />
              <Comments card={card} />
              <History card={card} />
            </div>
          </>
        )}
      </div>
    </article>
  );
}

/** A task that leaves the board stays in its editor, with whatever was being typed. */
export function CardEditor({ taskKey }: { readonly taskKey: string }): JSX.Element {
  const last = useRef<TaskView | undefined>(undefined);
  const live = byKey.value.get(taskKey);
  last.current = live ?? last.current;
  if (last.current) return <Editor task={last.current} isGone={!live} />;
  return (
    <div class="empty">
      <Icon name="question" />
      <p>This task is no longer on the board.</p>
      <button
        type="button"
        class="secondary"
        onClick={() => (soleKey.value === undefined ? closeCard() : ask('close', {}))}
      >
        Close
      </button>
    </div>
  );
}
