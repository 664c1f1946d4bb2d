import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import type { Comment } from '../../src/core/model/cards';
import { Avatar } from '../board/card-face';
import { board, can, now } from '../state/board';
import { drafts } from '../state/view';
import { ago, moment } from '../ui/dates';
import { IconButton } from '../ui/icon';
import { AttachmentList } from './attachments';
import type { CardProps } from './context';
import { Prose } from './prose';
import { TextEditor } from './text-editor';

const RECENT_HISTORY = 8;

function When({ at }: { readonly at: number }): JSX.Element {
  return (
    <time class="muted nowrap" title={moment(at)}>
      {ago(at, now.value)}
    </time>
  );
}

function CommentView({ card, comment }: CardProps & { readonly comment: Comment }): JSX.Element {
  const { task, details, change, draftName } = card;
  const { id } = task;
  const { by = 'Board owner', at, text } = comment;
  const opened = useSignal<'edit' | 'reply' | undefined>(undefined);
  const name = (what: string): string => draftName(`${what} ${comment.id}`);
  const isOpen = (what: string): boolean => opened.value === what || drafts.value.has(name(what));
  const editor = {
    kind: 'text',
    autofocus: opened.value !== undefined,
    onClose: () => (opened.value = undefined),
  } as const;
  const answered = details.comments?.find((other) => other.id === comment.replyTo);
  return (
    <li class="comment">
      <header>
        <Avatar name={by} />
        <strong class="clipped">{by}</strong>
        {at !== undefined && <When at={at} />}
        <span class="muted grow clipped">
          {[comment.edited && 'edited', answered && `replying to ${answered.by ?? 'the owner'}`]
            .filter(Boolean)
            .join(' · ')}
        </span>
        {can('comments') && (
          <>
            <IconButton icon="reply" label="Reply" onClick={() => (opened.value = 'reply')} />
            <IconButton icon="edit" label="Edit the comment" onClick={() => (opened.value = 'edit')} />
            <IconButton
              icon="trash"
              label="Remove the comment"
              onClick={() =>
                void change('Remove a comment', { kind: 'removeComment', id, comment: comment.id })
              }
            />
          </>
        )}
      </header>
      {isOpen('edit') ? (
        <TextEditor
          {...editor}
          name={name('edit')}
          label="Comment"
          value={text}
          save={(typed, base) =>
            change('Edit a comment', { kind: 'editComment', id, comment: comment.id, text: typed, base })
          }
        />
      ) : (
        <Prose id={id} text={text} file={comment.file} />
      )}
      <AttachmentList id={id} attachments={comment.attachments} />
      {isOpen('reply') && (
        <TextEditor
          {...editor}
          name={name('reply')}
          label="Reply"
          value=""
          saveTitle="Reply"
          save={(typed) =>
            change('Reply to a comment', { kind: 'comment', id, text: typed, replyTo: comment.id })
          }
        />
      )}
    </li>
  );
}

/** Comments where the format has them, and otherwise its dated notes. */
export function Comments({ card }: CardProps): JSX.Element | null {
  const { task, details, change, draftName } = card;
  const { comments = [] } = details;
  const kind = can('comments') ? 'comment' : can('note') ? 'note' : undefined;
  if (!kind && comments.length === 0) return null;
  return (
    <section>
      <header>
        <h3>{kind === 'note' ? 'Add a note' : 'Comments'}</h3>
        <span class="count">{comments.length || ''}</span>
      </header>
      {comments.length > 0 && (
        <ul>
          {comments.map((comment) => (
            <CommentView key={comment.id} card={card} comment={comment} />
          ))}
        </ul>
      )}
      {kind && (
        <TextEditor
          name={draftName('new comment')}
          label={`New ${kind}`}
          kind="text"
          value=""
          placeholder={`Write a ${kind}…`}
          saveTitle={kind === 'note' ? 'Add Note' : 'Comment'}
          hint={board.value.capabilities.appendOnly ? 'A note stays in the log for good' : undefined}
          save={(text) => change(`Add a ${kind}`, { kind, id: task.id, text })}
        />
      )}
    </section>
  );
}

export function History({ card: { details } }: CardProps): JSX.Element | null {
  const showsAll = useSignal(false);
  const entries = details.history.toReversed().sort((a, b) => b.at - a.at);
  if (entries.length === 0) return null;
  return (
    <section>
      <header>
        <h3>History</h3>
      </header>
      <ol class="history">
        {entries.slice(0, showsAll.value ? undefined : RECENT_HISTORY).map(({ at, by, text }) => (
          <li>
            <span class="grow">
              {by && <strong>{by} </strong>}
              {text}
            </span>
            <When at={at} />
          </li>
        ))}
      </ol>
      {!showsAll.value && entries.length > RECENT_HISTORY && (
        <button type="button" class="link" onClick={() => (showsAll.value = true)}>
          {entries.length - RECENT_HISTORY} earlier
        </button>
      )}
    </section>
  );
}
