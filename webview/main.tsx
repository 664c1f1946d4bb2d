import { batch } from '@preact/signals';
import { render } from 'preact';
import { MirroredBoard } from '../src/extension/mirror';
import type { BoardDelta } from '../src/protocol';
import type { HostMessage, Subject } from '../src/views/messages';
import { App } from './app';
import { listen, request } from './host';
import { onKeyDown } from './keyboard';
import { absence, hasShownBoard, hostState, keys, loaded, reworded, shelfVersion } from './state/board';
import { inform } from './state/notices';
import { graphFocus, preferences, soleKey, tab } from './state/view';

let mirror: MirroredBoard | undefined;
let parts: BoardDelta[] = [];

function receiveDelta(delta: BoardDelta): void {
  parts.push(delta);
  if (!delta.isLastPart) return;
  mirror ??= new MirroredBoard(delta.board);
  const { removed } = mirror.apply(parts);
  if (delta.order && (removed.length > 0 || delta.order.length !== keys.value.length))
    keys.value = delta.order;
  if (delta.order ?? parts.every(({ changed }) => changed.length === 0)) shelfVersion.value++;
  parts = [];
  loaded.value = { view: mirror.view, tasks: mirror.tasks };
  absence.value = undefined;
  hasShownBoard.value ||= mirror.view.loadError === undefined;
}

function turnTo(subject: Subject): void {
  if ('card' in subject) return void (soleKey.value = subject.card);
  // A tab that has been restored stays on the view that it was left on.
  tab.value = subject.key === undefined ? (tab.value ?? subject.tab) : subject.tab;
  graphFocus.value = subject.key;
}

function receive(message: HostMessage): void {
  if (message.type === 'delta') receiveDelta(message.delta);
  else if (message.type === 'state') hostState.value = message.state;
  else if (message.type === 'notice') inform(reworded(message.text));
  else if (message.type === 'absent') absence.value = message.reason;
  else if (message.type === 'start') {
    turnTo(message.subject);
    preferences.value = message.preferences ?? preferences.value;
  }
}

listen((message) => batch(() => receive(message)));
document.addEventListener('keydown', onKeyDown);
render(<App />, document.body.appendChild(document.createElement('div')));
void request('ready', {});
