import type { JSX } from 'preact';
import { Board } from './board/board';
import { CardEditor } from './card/editor';
import { Banners, DecisionSurface, needsDecision } from './defects';
import { Flow } from './flow';
import { Graph } from './graph/graph';
import { Help } from './help';
import { Shelf } from './shelf';
import { absence, loaded } from './state/board';
import { ask } from './state/gestures';
import { openKey, soleKey, tab } from './state/view';
import { Toolbar } from './toolbar';
import { Icon } from './ui/icon';
import { Menu } from './ui/menu';
import { Loading, Notices } from './ui/notices';

const VIEWS = { graph: Graph, flow: Flow, trash: Shelf };

function Absent({ reason }: { readonly reason: string }): JSX.Element {
  return (
    <main class="empty">
      <Icon name="project" />
      <p>{reason}</p>
      <button type="button" class="primary" onClick={() => ask('openText', {})}>
        Open as Text
      </button>
    </main>
  );
}

function Page(): JSX.Element {
  if (absence.value !== undefined) return <Absent reason={absence.value} />;
  if (!loaded.value) return <Loading what="the board" />;
  if (needsDecision.value) return <DecisionSurface />;
  if (soleKey.value !== undefined) {
    return (
      <>
        <Banners />
        <main class="sole">
          <CardEditor key={soleKey.value} taskKey={soleKey.value} />
        </main>
      </>
    );
  }
  const current = tab.value ?? 'board';
  const View = current === 'board' ? undefined : VIEWS[current];
  return (
    <>
      <Toolbar />
      <Banners />
      <main class="workspace">
        <div id="view" role="tabpanel" aria-label={current}>
          {/* Kept while another view shows, so that its columns stay scrolled as they were. */}
          <div class="pane" inert={View !== undefined}>
            <Board />
          </div>
          {View && <View />}
        </div>
        {openKey.value !== undefined && (
          <aside class="panel" aria-label="Card">
            <CardEditor key={openKey.value} taskKey={openKey.value} />
          </aside>
        )}
      </main>
      <Help />
    </>
  );
}

export function App(): JSX.Element {
  return (
    <div class="app">
      <Page />
      <Notices />
      <Menu />
    </div>
  );
}
