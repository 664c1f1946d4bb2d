import { computed, useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import type { Defect } from '../src/core/model/cards';
import { plural } from '../src/core/text/words';
import { request, snapshot } from './host';
import { board, hasShownBoard } from './state/board';
import { ask } from './state/gestures';
import { announce, showFailure } from './state/notices';
import { Icon, IconButton } from './ui/icon';

type Choice = 'repair' | 'skip' | 'fix';

export const needsDecision = computed(() => board.value.loadError !== undefined && !hasShownBoard.value);

function shortPath(file: string): string {
  const { path } = board.value.location;
  return file.startsWith(path) && file !== path ? file.slice(path.length + 1) : file;
}

function choicesFor({ repair, skippable }: Defect): [Choice, string][] {
  return [
    ...(repair === undefined ? [] : [['repair', repair] as [Choice, string]]),
    ['fix', 'Fix it myself, then re-check'],
    ...(skippable ? [['skip', 'Skip: open the board without it'] as [Choice, string]] : []),
  ];
}

interface ChooserProps {
  readonly label: string;
  readonly choices: readonly [Choice, string][];
  readonly value: Choice | undefined;
  readonly onChoose: (choice: Choice) => void;
}

function Chooser({ label, choices, value, onChoose }: ChooserProps): JSX.Element {
  return (
    <select
      aria-label={label}
      value={value ?? ''}
      onChange={(event) => onChoose(event.currentTarget.value as Choice)}
    >
      {value === undefined && <option value="">Differs by file</option>}
      {choices.map(([choice, title]) => (
        <option value={choice}>{title}</option>
      ))}
    </select>
  );
}

function FileButtons({ file }: { readonly file: string }): JSX.Element {
  return (
    <>
      <IconButton
        icon="go-to-file"
        label={`Open ${shortPath(file)}`}
        onClick={() => ask('openFile', { file })}
      />
      <IconButton
        icon="folder-opened"
        label={`Reveal ${shortPath(file)}`}
        onClick={() => ask('openFile', { file, reveal: true })}
      />
    </>
  );
}

export function DecisionSurface(): JSX.Element {
  const { name, loadError, defects = [] } = board.value;
  const chosen = useSignal<ReadonlyMap<string, Choice>>(new Map());
  const byFile = useSignal(false);
  const choiceOf = (defect: Defect): Choice => {
    const usual = defect.skipped ? 'skip' : defect.repair === undefined ? 'fix' : 'repair';
    return choicesFor(defect).find(([choice]) => choice === chosen.value.get(defect.file))?.[0] ?? usual;
  };
  const choose = (members: readonly Defect[]) => (choice: Choice) =>
    (chosen.value = new Map([...chosen.value, ...members.map(({ file }) => [file, choice] as const)]));
  const filesTo = (choice: Choice): string[] =>
    defects.filter((each) => choiceOf(each) === choice).map(({ file }) => file);
  const decide = (repair: string[], skip: string[]): void =>
    void request('decide', { repair, skip }).then(() => announce('Checked the board again.'), showFailure);
  const unsettled = filesTo('fix').length;

  const group = (title: string): JSX.Element => {
    const members = defects.filter((defect) => defect.class === title);
    const choices = [...new Map(members.flatMap(choicesFor))];
    const [first, differing] = new Set(members.map(choiceOf));
    return (
      <section key={title} class="defects">
        <header>
          <Icon name="error" class="severity-error" />
          <h2>{title}</h2>
          {choices.length > 1 && (
            <Chooser
              label={`What to do: ${title}`}
              choices={choices}
              value={differing ? undefined : first}
              onChoose={choose(members)}
            />
          )}
        </header>
        <ul>
          {members.map((defect) => (
            <li>
              <div>
                <code>{shortPath(defect.file)}</code>
                <p class="muted">{defect.detail}</p>
              </div>
              {byFile.value && (
                <Chooser
                  label={`What to do: ${shortPath(defect.file)}`}
                  choices={choicesFor(defect)}
                  value={choiceOf(defect)}
                  onChoose={choose([defect])}
                />
              )}
              <FileButtons file={defect.file} />
            </li>
          ))}
        </ul>
      </section>
    );
  };

  return (
    <main class="decision">
      <h1>{name} cannot be opened yet</h1>
      <p class="muted">
        {defects.length > 0
          ? `${plural(defects.length, 'problem')} to settle. Nothing is written until you choose.`
          : loadError}
      </p>
      {[...new Set(defects.map((defect) => defect.class))].map(group)}
      {defects.length > 1 && (
        <button
          type="button"
          class="link"
          aria-expanded={byFile.value}
          onClick={() => (byFile.value = !byFile.value)}
        >
          Choose for each file
        </button>
      )}
      <footer class="buttons">
        {defects.length > 0 ? (
          <button
            type="button"
            class="primary"
            disabled={unsettled === defects.length}
            onClick={() => decide(filesTo('repair'), filesTo('skip'))}
          >
            {filesTo('repair').length === 0 && filesTo('skip').length > 0
              ? 'Skip and Open'
              : 'Repair and Open'}
          </button>
        ) : (
          <button type="button" class="primary" onClick={() => ask('showProblems', {})}>
            Show Problems
          </button>
        )}
        <button
          type="button"
          class="secondary"
          onClick={() =>
            decide(
              [],
              defects.filter(({ skipped }) => skipped).map(({ file }) => file),
            )
          }
        >
          Re-check
        </button>
        <button type="button" class="secondary" onClick={() => ask('close', {})}>
          Cancel
        </button>
      </footer>
    </main>
  );
}

export function Banners(): JSX.Element {
  const { loadError, writeError, defects = [] } = board.value;
  const dismissed = useSignal(false);
  const skipped = defects.filter((defect) => defect.skipped);
  const broken = defects.find((defect) => !defect.skipped);
  return (
    <>
      {loadError && (
        <div class="banner" role="alert">
          <Icon name="error" class="severity-error" />
          <p>Showing the board as it last loaded. {loadError}</p>
          {broken && (
            <button type="button" class="link" onClick={() => (hasShownBoard.value = false)}>
              Repair or skip
            </button>
          )}
          {broken && <FileButtons file={broken.file} />}
        </div>
      )}
      {writeError && !loadError && !snapshot && (
        <div class="banner" role="status">
          <Icon name="lock" />
          <p>Read-only. {writeError}</p>
        </div>
      )}
      {!dismissed.value &&
        skipped.map(({ file }, index) => (
          <div class="banner" role="status">
            <Icon name="warning" class="severity-warning" />
            <p>
              Opened without <code>{shortPath(file)}</code>, which you skipped.
            </p>
            <FileButtons file={file} />
            {index === 0 && (
              <IconButton icon="close" label="Dismiss" onClick={() => (dismissed.value = true)} />
            )}
          </div>
        ))}
    </>
  );
}
