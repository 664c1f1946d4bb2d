import { notFound, toBoardError, usage } from '../src/core/model/errors';
import type { Answer } from '../src/protocol';
import { decodedAddress, imageType } from '../src/views/files';
import type { Handlers, HostMessage, Link, Snapshot } from '../src/views/messages';
import type { HostApi } from './host';

/** A path in one spelling, whichever system wrote it. */
function plainPath(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[/\\]/)) {
    if (part === '..') parts.pop();
    else if (part !== '.') parts.push(part);
  }
  return parts.join('/');
}

/** Answers a page from the data embedded in it. */
export function snapshotHost(
  { delta, shelved, cards, files }: Snapshot,
  send: (message: HostMessage) => void,
): HostApi {
  const cardById = new Map(cards.map((card) => [card.id, card]));
  const contents = new Map(files.map(({ file, base64 }) => [plainPath(file), base64]));
  const linked = ({ id, from, address }: Link): [name: string, base64: string] => {
    const holder = from ?? delta.changed.find((task) => task.id === id)?.file;
    const path = plainPath(`${holder}/../${decodedAddress(address)}`);
    const base64 = contents.get(path);
    if (base64 === undefined) throw notFound('The export does not hold this file.');
    const { attachments = [], comments = [] } = cardById.get(id) ?? {};
    const attachment = [...attachments, ...comments.flatMap((comment) => comment.attachments)].find(
      ({ file }) => plainPath(file) === path,
    );
    return [attachment?.name ?? path.slice(path.lastIndexOf('/') + 1), base64];
  };
  const handlers: Partial<Handlers> = {
    ready() {
      send({ type: 'start', subject: { tab: 'board' } });
      send({ type: 'delta', delta });
    },
    card({ id }) {
      const card = cardById.get(id);
      if (!card) throw notFound('The export does not hold this task.');
      return card;
    },
    image(link) {
      const [name, base64] = linked(link);
      return `data:${imageType(name)};base64,${base64}`;
    },
    // A file is saved rather than shown, so that nothing in it runs.
    openLink(link) {
      const [download, base64] = linked(link);
      const href = URL.createObjectURL(
        new Blob([Uint8Array.from(atob(base64), (mark) => mark.charCodeAt(0))]),
      );
      Object.assign(document.createElement('a'), { download, href }).click();
      URL.revokeObjectURL(href);
    },
    searchTexts: () =>
      cards.map(({ id, values, brief }) => ({
        id,
        digest: '',
        text: `${values.body ?? ''}\n${brief?.text ?? ''}`,
      })),
    shelved: () => shelved,
    archivedWork: () => shelved.filter(({ state }) => state === 'done'),
    actions: () => [],
    prefer: () => undefined,
  };
  const answer = (handler: ((params: never) => unknown) | undefined, params: unknown): Answer<unknown> => {
    try {
      if (!handler) throw usage('This is a read-only export of the board.');
      return { result: handler(params as never) };
    } catch (thrown) {
      return { error: toBoardError(thrown) };
    }
  };
  return {
    postMessage: ({ serial, name, params }) =>
      send({ type: 'answer', serial, answer: answer(handlers[name], params) }),
    getState: () => undefined,
    setState: () => undefined,
  };
}
