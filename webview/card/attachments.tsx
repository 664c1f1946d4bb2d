import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Attachment } from '../../src/core/model/cards';
import { imageType, selfLink } from '../../src/views/files';
import { can } from '../state/board';
import { ask } from '../state/gestures';
import { Icon, IconButton } from '../ui/icon';
import type { CardProps } from './context';
import { attachFiles } from './file-target';
import { loadImage } from './prose';

function Preview({ id, file }: { readonly id: string; readonly file: string }): JSX.Element {
  const image = useRef<HTMLImageElement>(null);
  useLayoutEffect(() => void (image.current && loadImage(image.current, { id, ...selfLink(file) })), [file]);
  return <img ref={image} alt="" />;
}

export function AttachmentList({
  id,
  attachments,
  erasable,
}: {
  id: string;
  attachments: readonly Attachment[];
  erasable?: boolean;
}): JSX.Element | null {
  if (attachments.length === 0) return null;
  return (
    <ul class="attachments">
      {attachments.map(({ id: attachment, name, file }) => (
        <li key={attachment}>
          <button type="button" title={name} onClick={() => ask('openLink', { id, ...selfLink(file) })}>
            <span class="preview">
              {imageType(name) ? <Preview id={id} file={file} /> : <Icon name="file" />}
            </span>
            <span class="clipped">{name}</span>
          </button>
          {erasable && (
            <IconButton
              icon="trash"
              label={`Erase ${name}`}
              onClick={() => ask('detach', { id, attachment })}
            />
          )}
        </li>
      ))}
    </ul>
  );
}

export function Attachments({ card: { task, details } }: CardProps): JSX.Element | null {
  const chooser = useRef<HTMLInputElement>(null);
  const { attachments = [] } = details;
  if (attachments.length === 0 && !can('attach')) return null;
  const onChosen = (input: HTMLInputElement): void => {
    void attachFiles(task.id, [...(input.files ?? [])]);
    input.value = '';
  };
  return (
    <section>
      <header>
        <h3>Attachments</h3>
        <span class="count">{attachments.length || ''}</span>
        {can('attach') && (
          <IconButton icon="add" label="Attach a file" onClick={() => chooser.current?.click()} />
        )}
        <input
          ref={chooser}
          type="file"
          multiple
          hidden
          onChange={(event) => onChosen(event.currentTarget)}
        />
      </header>
      <AttachmentList id={task.id} attachments={attachments} erasable={can('attach')} />
      {attachments.length === 0 && <p class="muted">Paste files here, or drop them while holding Shift.</p>}
    </section>
  );
}
