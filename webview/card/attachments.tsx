import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Attachment } from '../../src/core/model/cards';
import { imageType, MOST_ATTACHED_BYTES } from '../../src/views/files';
import { request, snapshot } from '../host';
import { can } from '../state/board';
import { ask, reported } from '../state/gestures';
import { showFailure, warn } from '../state/notices';
import { Icon, IconButton } from '../ui/icon';
import type { CardProps } from './context';
import { loadImage } from './prose';

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).replace(/^data:[^,]*,?/, ''));
    reader.onerror = () => reject(new Error(`${file.name} cannot be read as a file.`));
    reader.readAsDataURL(file);
  });
}

export async function attachFiles(id: string, files: readonly File[]): Promise<void> {
  for (const file of files) {
    if (file.size > MOST_ATTACHED_BYTES) {
      warn(
        `${file.name} is larger than ${MOST_ATTACHED_BYTES / 2 ** 20} MiB. Attach it from the command line.`,
      );
      continue;
    }
    await base64Of(file)
      .then((base64) => request('attach', { id, name: file.name, base64 }))
      .then(reported, showFailure);
  }
}

function Preview({ id, file }: { readonly id: string; readonly file: string }): JSX.Element {
  const image = useRef<HTMLImageElement>(null);
  useLayoutEffect(() => void (image.current && loadImage(image.current, id, encodeURI(file))), [file]);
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
          <button
            type="button"
            title={name}
            disabled={snapshot !== undefined}
            onClick={() => ask('openFile', { file })}
          >
            <span class="preview">
              {imageType(name) && !snapshot ? <Preview id={id} file={file} /> : <Icon name="file" />}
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
