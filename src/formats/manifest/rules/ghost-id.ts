import { dirname, join } from 'node:path';
import type { Change } from '../../../core/model/change';
import type { Finding, Fix } from '../../../core/model/finding';
import { lazy } from '../../../core/model/lazy';
import { replace, type Span } from '../../../core/text/edits';
import { nearest } from '../../../core/text/words';
import { idSpan } from '../block';
import type { ManifestBoard } from '../board';
import { place } from '../document';
import { isTaskId } from '../ids';
import { STATE_OF_STATUS } from '../statuses';
import { at, manifestFix } from './section-fixes';

/** With more pairs of a ghost and a dangling id than this, `lint --fix` leaves the ghosts to a person. */
const MOST_COMPARISONS = 250_000;

/** Where each id is named in `deps` or `duplicate-of`. */
export function referenceSpans({ document }: ManifestBoard): Map<string, Span[]> {
  const spans = new Map<string, Span[]>();
  for (const section of document.sections) {
    const { block } = section;
    for (const field of block.fields.filter(({ name }) => name === 'deps' || name === 'duplicate-of')) {
      for (const word of block.words(field)) {
        const known = spans.get(word.word);
        if (known) known.push(place(section, word));
        else spans.set(word.word, [place(section, word)]);
      }
    }
  }
  return spans;
}

export function* ghostIds(board: ManifestBoard): Generator<Finding> {
  const references = lazy(() => referenceSpans(board));
  const dangling = lazy(() => [...references().keys()].filter((ref) => isTaskId(ref) && !board.isTaken(ref)));
  const ghosts = board.document.sections.filter(({ block }) => block.header?.kind === 'ghost');
  const counts = new Map<string, number>();
  for (const { block } of ghosts)
    counts.set(block.header?.id ?? '', (counts.get(block.header?.id ?? '') ?? 0) + 1);

  for (const section of ghosts) {
    const { header } = section.block;
    if (!header) continue;
    const where = at(board, section, idSpan(header));
    const changeTo = (id: string, title: string): Fix => {
      const spans = [where.span, ...(references().get(header.id) ?? [])];
      const fix = manifestFix(
        board,
        title,
        spans.map((span) => replace(span, id)),
      );
      const brief = board.briefs().get(header.id);
      const move: Change[] =
        brief === undefined ? [] : [{ kind: 'move', file: brief, to: join(dirname(brief), `${id}.md`) }];
      return { ...fix, changes: [...fix.changes, ...move] };
    };
    const fresh = (): Fix => changeTo(board.freshId(), 'Give it a fresh id, and update its references');
    // If others already depend on an id much like this one, that may be what was meant.
    const meant = lazy(() => nearest(header.id, dangling()));
    const isPlain = (): boolean =>
      STATE_OF_STATUS.has(header.token) &&
      counts.get(header.id) === 1 &&
      ghosts.length * dangling().length <= MOST_COMPARISONS &&
      meant().length === 0;
    yield {
      severity: 'error',
      kind: 'ghost-id',
      message: `"${header.id}" is not a task id, so tools skip this block. An id is "k" and four of 0-9 and a-z without i, l, o, u`,
      ...where,
      repair: () => (isPlain() ? fresh() : undefined),
      choices: () =>
        isPlain()
          ? []
          : [...meant().map((id) => changeTo(id, `Change to ${id}, which other tasks name`)), fresh()],
    };
  }
}

/** Only for information: a new id would break everything that cites the old one. */
export function* archivedGhosts(board: ManifestBoard): Generator<Finding> {
  const { sections, path } = board.archive();
  for (const section of sections) {
    const { header } = section.block;
    if (header?.kind !== 'ghost') continue;
    const message = `"${header.id}" is not a task id; in the archive it is best left as it is`;
    yield {
      severity: 'info',
      kind: 'ghost-id',
      message,
      file: path,
      span: place(section, idSpan(header)),
      task: header.id,
    };
  }
}
