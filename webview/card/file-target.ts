import { useSignal } from '@preact/signals';
import type { DOMAttributes } from 'preact';
import { useEffect } from 'preact/hooks';
import { MOST_ATTACHED_BYTES } from '../../src/views/files';
import { request } from '../host';
import { can } from '../state/board';
import { reported } from '../state/gestures';
import { showFailure, warn } from '../state/notices';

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

function claims(event: Event, data: DataTransfer | null): data is DataTransfer {
  if (!can('attach') || !data?.types.includes('Files')) return false;
  event.preventDefault();
  event.stopPropagation();
  return true;
}

/** Makes an element take the files that are dropped on it. */
export function useFileDrop(id: string): { isAimed: boolean; handlers: DOMAttributes<HTMLElement> } {
  const isAimed = useSignal(false);
  const aim = (event: DragEvent): void => void (isAimed.value = claims(event, event.dataTransfer));
  return {
    isAimed: isAimed.value,
    handlers: {
      onDragEnter: aim,
      onDragOver: aim,
      onDragLeave: () => (isAimed.value = false),
      onDrop(event: DragEvent) {
        isAimed.value = false;
        if (claims(event, event.dataTransfer)) void attachFiles(id, [...event.dataTransfer.files]);
      },
    },
  };
}

/** Takes pasted files for the open card. Outside a text box, a browser aims a paste at no element in particular. */
export function useFilePaste(id: string): void {
  useEffect(() => {
    const take = (event: ClipboardEvent): void => {
      const { clipboardData: data } = event;
      // Office programs add a picture of whatever text is copied.
      const isText = data?.types.includes('text/plain') && document.activeElement?.matches('textarea, input');
      if (!isText && claims(event, data)) void attachFiles(id, [...data.files]);
    };
    document.addEventListener('paste', take);
    return () => document.removeEventListener('paste', take);
  }, [id]);
}
