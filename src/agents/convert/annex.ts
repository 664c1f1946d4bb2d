import { basename, join, relative, sep } from 'node:path';
import { isWithin } from '../../core/files/paths';
import type { Attachment } from '../../core/model/cards';
import type { Change } from '../../core/model/change';
import type { Files } from '../../core/model/files';
import { listItem } from '../../core/text/markdown';
import { utcSeconds } from '../../core/text/time';
import { collapseSpace, plural } from '../../core/text/words';
import { IMPORTED_FOLDER, type Detail } from '../../operations/teamwork';
import { detailsOf, signed, withDetails, type Source, type SourceTask } from './source';

const LONGEST_NAME = 60;

/** One step of a path on any system, whatever the board's text says. It keeps the extension. */
const fileName = (name: string): string =>
  [...name.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '-')]
    .slice(-LONGEST_NAME)
    .join('')
    .replace(/^[.-]+|\.+$/g, '') || 'file';

function tally(things: readonly { readonly what: string }[]): string {
  const counts = new Map<string, number>();
  for (const { what } of things) counts.set(what, (counts.get(what) ?? 0) + 1);
  return [...counts].map(([what, count]) => plural(count, what)).join(', ');
}

const section = (title: string, text: string): string => `## ${collapseSpace(title)}\n\n${text}`.trimEnd();

/** The folder beside a new board for what none of its tasks can hold. */
export class Annex {
  private readonly folder: string;
  private readonly changes: Change[] = [];
  private readonly notes: string[] = [];
  private readonly histories: string[] = [];
  private readonly taken = new Set<string>();
  /** The copy of each file, by the path that the source's tasks name it with. */
  private readonly copies = new Map<string, string>();

  constructor(
    private readonly source: Source,
    private readonly root: string,
    files: Files,
  ) {
    const stem = join(root, IMPORTED_FOLDER, `from-${source.kind}`);
    this.folder = stem;
    for (let count = 2; files.stat(this.folder); count++) this.folder = `${stem}-${count}`;
    // A link on a cloned board must not bring a private file into the project.
    const homes = [source.root ?? source.path, source.path].map((home) => files.realPath(home));
    const own = source.files.filter(
      ({ path }) => files.stat(path) && homes.some((home) => isWithin(files.realPath(path), home)),
    );
    const stays = own.filter(({ isDocument }) => isDocument && source.root === root);
    const copied = own.filter(({ isDocument }) => !isDocument || source.root !== root);
    for (const { path } of copied)
      this.copies.set(this.cited(path, source.root), this.copy(path, 'files', basename(path)));
    if (stays.length > 0) this.notes.push(`Left in place in this project: ${tally(stays)}.`);
    if (copied.length > 0)
      this.notes.push(`Copied to ${this.cited(join(this.folder, 'files'))}: ${tally(copied)}.`);
  }

  /** All that a task has besides its common fields. Files and history are stored here, and named. */
  detailsOf(task: SourceTask, id: string): Detail[] {
    const attachment = ({ file, name, link }: Attachment): Detail => {
      const copy = this.copy(file, id, name);
      return ['attachment', task.body.includes(link) ? `${copy} (linked above as ${link})` : copy];
    };
    const history = (task.history ?? []).map(({ at, by, text }) =>
      listItem(signed(text, by, utcSeconds(at))),
    );
    if (history.length > 0) this.histories.push(section(`${id}: ${task.title}`, history.join('\n')));
    return [
      ...task.details.map(([name, value]): Detail => [name, this.copies.get(value) ?? value]),
      ...(task.comments ?? []).map((comment): Detail => ['comment', comment]),
      ...(task.attachments ?? []).map(attachment),
      ...(history.length > 0 ? [['history', this.cited(join(this.folder, 'history.md'))] as const] : []),
    ];
  }

  /** Call it once every task of the new board has had its details. */
  plan(): { changes: Change[]; notes: string[] } {
    const { shelved, passages } = this.source;
    const archive = shelved.map((task) => this.shelvedSection(task));
    const texts = passages.map(({ title, text }) => section(title, text));
    this.page(
      'archive.md',
      'Archived and trashed tasks',
      archive,
      plural(archive.length, 'archived or trashed task'),
    );
    this.page(
      'history.md',
      'History',
      this.histories,
      `the history of ${plural(this.histories.length, 'task')}`,
    );
    this.page('board.md', 'Outside any task', texts, tally(passages));
    return { changes: this.changes, notes: this.notes };
  }

  private shelvedSection(task: SourceTask): string {
    const { id = '', status, labels, phase, priority, dependsOn, parent, created } = task;
    const common = {
      ...{ status, labels, phase, priority, 'depends on': dependsOn, 'part of': parent },
      created: created === undefined ? undefined : utcSeconds(created),
    };
    const details = [...detailsOf(common, []), ...this.detailsOf(task, id)];
    return section(`${id}: ${task.title}`, withDetails(task.body, details));
  }

  private page(name: string, title: string, sections: readonly string[], content: string): void {
    if (sections.length === 0) return;
    const file = join(this.folder, name);
    this.changes.push({ kind: 'create', file, text: `# ${title}\n\n${sections.join('\n\n')}\n` });
    this.notes.push(`Kept in ${this.cited(file)}: ${content}.`);
  }

  private copy(file: string, folder: string, name: string): string {
    const place = (prefix: string): string => join(this.folder, fileName(folder), prefix + fileName(name));
    // Names that differ only in case clash on some disks.
    const to = this.taken.has(place('').toLowerCase()) ? place(`${this.taken.size}~`) : place('');
    this.taken.add(to.toLowerCase());
    this.changes.push({ kind: 'copy', file, to });
    return this.cited(to);
  }

  private cited(path: string, from = this.root): string {
    return relative(from, path).replaceAll(sep, '/');
  }
}
