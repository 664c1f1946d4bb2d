import { availableParallelism } from 'node:os';
import type { Files, Reading } from '../core/model/files';
import { DiskFiles, type Content } from '../store/disk-files';
import { readNamesakes } from '../store/read-folder';
import { tuneEngineForOneCommand } from './engine';
import { ReadAhead } from './read-ahead';

/** With less text to read, tuning the engine costs more than it saves. */
const FEWEST_CHARACTERS_WORTH_TUNING = 30_000;
/** With fewer files, the reading is over before a second thread has started. */
const FEWEST_WORTH_A_THREAD = 5000;

/** The disk for one command, which spends time on speed only once a board turns out to be large. */
export class CommandFiles extends DiskFiles {
  private ahead: ReadAhead | undefined;
  /** A later reading is mostly of files that are already known. */
  private hasHadThread = false;
  private isTuned = false;
  private characters = 0;

  override readonly namesakes: Files['namesakes'] = (file, branch) =>
    this.ahead?.namesakesOf(file, branch) ?? readNamesakes(file, branch);

  expect(count: number, reading: () => Reading): void {
    if (count < FEWEST_WORTH_A_THREAD || this.hasHadThread || availableParallelism() < 2) return;
    // The thread tunes the engine.
    this.hasHadThread = this.isTuned = true;
    const { files, namesakes } = reading();
    // Recognising a board may have taken its first files.
    const first = files.findIndex((file) => !this.hasRead(file));
    this.ahead = new ReadAhead({ files: files.slice(first), namesakes });
  }

  /** Once a change has been found, what was read ahead may be out of date too. */
  override refresh(paths: Iterable<string>): string[] {
    const changed = super.refresh(paths);
    if (changed.length > 0) this.ahead = undefined;
    return changed;
  }

  protected override load(path: string): Content {
    const text = this.ahead?.textOf(path);
    if (text !== undefined) return { path, text, bom: false };
    const content = super.load(path);
    if (!this.isTuned && content && 'text' in content) {
      this.characters += content.text.length;
      this.isTuned = this.characters >= FEWEST_CHARACTERS_WORTH_TUNING;
      if (this.isTuned) tuneEngineForOneCommand(1);
    }
    return content;
  }
}
