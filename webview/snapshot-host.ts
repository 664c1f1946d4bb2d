import { notFound, toBoardError, usage } from '../src/core/model/errors';
import type { Answer } from '../src/protocol';
import type { Handlers, HostMessage, Snapshot } from '../src/views/messages';
import type { HostApi } from './host';

/** Answers a page from the data embedded in it. */
export function snapshotHost(
  { delta, shelved, cards }: Snapshot,
  send: (message: HostMessage) => void,
): HostApi {
  const cardById = new Map(cards.map((card) => [card.id, card]));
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
    searchTexts: () => cards.map(({ id, values, brief }) => [id, `${values.body}\n${brief?.text ?? ''}`]),
    shelved: () => shelved,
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
