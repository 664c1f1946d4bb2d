import { joinPlans, type Change, type Plan } from '../../../core/model/change';
import { conflict } from '../../../core/model/errors';
import { applyEdits, insert, replace, type TextEdit } from '../../../core/text/edits';
import { unfencedLineStarts } from '../../../core/text/fences';
import { Block, tokenSpan } from '../block';
import { endOfFields, removeField } from '../block-edits';
import type { ManifestBoard } from '../board';
import type { Section } from '../document';
import type { Editor } from '../editor';
import { leaseLength } from '../environment';
import { isChoreId } from '../ids';
import { journalChanges, unjournalled } from '../journal';
import { timeOfFlip, type Flip } from '../overlay';
import { removeLines } from '../set-aside';
import type { ManifestTask } from '../task';
import { some } from '../wording';
import { harvest, type IdFilter } from './harvest';
import { areMovable, consumeFlips, setAside } from './spent-flips';

const BAKED_FIELDS = ['completed', 'evidence'];

/** What became of each id's flips. */
export interface Verdicts {
  readonly folded: string[];
  /** By a tombstone. */
  readonly refused: string[];
  /** For an empty bracket. */
  readonly held: string[];
  readonly orphans: string[];
}

export interface Pass {
  /** The new text of each block that changes. */
  readonly baked: Map<Section, string>;
  /** The journal's new events. They go first, since a second run may no longer find their tasks. */
  readonly harvested: readonly Change[];
  /** What follows the manifest's rewrite: the spent flips go. */
  readonly aftermath: readonly Change[];
  readonly verdicts: Verdicts;
  readonly notes: readonly string[];
}

/** A block as it reads once its status is in its header. Every field that is baked is also taken out again. */
function bakedText({ host, document }: ManifestBoard, { block, header, status, flip }: ManifestTask): string {
  const leaving = [...(flip ? BAKED_FIELDS : []), ...(status === 'doing' ? [] : ['lease'])];
  const edits: TextEdit[] = block.fields.flatMap((field) =>
    leaving.includes(field.name) ? removeField(block, field) : [],
  );
  if (flip) edits.push(replace(tokenSpan(header), status));
  if (flip?.status === 'done') {
    const completed = `${document.eol}completed: ${timeOfFlip(flip, host).slice(0, 10)}`;
    const evidence = flip.evidence === undefined ? '' : `${document.eol}evidence: ${flip.evidence}`;
    edits.push(insert(endOfFields(block, leaving), completed + evidence));
  }
  return applyEdits(block.text, edits);
}

/** Every header must be one that readers count, or a rewrite could carry along a task that nobody sees. */
function refuseUncountedHeaders({ document }: ManifestBoard): void {
  const ghosts = document.sections.filter(({ block }) => block.header?.kind === 'ghost');
  if (ghosts.length === 0) return;
  const named = ghosts.map(({ block, line }) => `${block.header?.id} (line ${line})`);
  throw conflict(
    `Nothing was reconciled, because ${document.path} has headers that are not counted as tasks: ${some(named)}. Give them ids first; "plainboard lint --fix" can.`,
    { uncounted_headers: ghosts.length },
  );
}

/** The other half of the count: a rewritten block must still be that task's, and no other's. */
function requireSameHeader({ id, file }: ManifestTask, text: string): string {
  if (unfencedLineStarts(text, '## ').length === 1 && new Block(text).header?.id === id) return text;
  throw conflict(
    `Nothing was reconciled, because it would change the number of headers in ${file}, at ${id}.`,
    {
      uncounted_headers: 1,
    },
  );
}

function judge(board: ManifestBoard, only: IdFilter): Verdicts & { readonly chores: string[] } {
  const verdicts = { folded: [], refused: [], held: [], orphans: [], chores: [] } as ReturnType<typeof judge>;
  const { host } = board;
  for (const [id, flips] of board.overlay.byId) {
    if (!only(id)) continue;
    const task = board.find(id);
    if (task) verdicts[task.flip ? 'folded' : 'refused'].push(id);
    else if (!board.document.byId().has(id)) verdicts.orphans.push(id);
    else if (!isChoreId(id)) verdicts.held.push(id);
    // A recent dispatch is what stops a chore from being handed out twice.
    else if ((flips.at(-1)?.epoch ?? 0) * 1000 + leaseLength(host) <= host.now()) verdicts.chores.push(id);
  }
  return verdicts;
}

/** Set-aside flips that a newer one has made moot. */
function outdated(board: ManifestBoard, only: IdFilter): Flip[] {
  return [...board.setAside().byId].flatMap(([id, flips]) =>
    only(id) ? flips.filter(({ epoch }) => epoch <= (board.find(id)?.flip?.epoch ?? 0)) : [],
  );
}

/** Works out a reconcile of the whole board, or of `only` some ids, in one walk over its blocks. */
export function reconcilePass(editor: Editor, only?: IdFilter): Pass {
  const board = editor.editable();
  const { host, layout, overlay } = board;
  const includes = only ?? (() => true);
  const { chores, ...verdicts } = judge(board, includes);
  const { folded, refused, held, orphans } = verdicts;
  if (!only && overlay.byId.size > 0) refuseUncountedHeaders(board);

  const baked = new Map<Section, string>();
  for (const task of board.tasks) {
    const hasStaleLease = task.status !== 'doing' && task.block.field('lease') && !overlay.byId.has(task.id);
    const text = (task.flip || hasStaleLease) && includes(task.id) ? bakedText(board, task) : task.block.text;
    if (text !== task.block.text) baked.set(task.section, requireSameHeader(task, text));
  }

  const orphanFlips = orphans
    .map((id) => overlay.byId.get(id) ?? [])
    .filter((flips) => areMovable(board, flips));
  const harvested = journalChanges(layout, unjournalled(host.files, layout, harvest(board, includes)));
  const aftermath = [
    ...removeLines(
      host.files,
      layout.setAside,
      outdated(board, includes).map(({ span }) => span),
    ),
    ...setAside(board, orphanFlips.flat(), !only),
    ...consumeFlips(board, new Set([...folded, ...refused, ...orphans, ...chores]), !only),
  ];
  const note = (ids: readonly string[], text: string): string[] =>
    ids.length > 0 ? [`${text}: ${some(ids)}`] : [];
  const notes = [
    ...note(orphans, `Orphan flips, for ids that are not on the board, go to ${layout.setAside}`),
    ...note(held, 'Flips are held until these empty brackets have a status'),
    ...note(only ? [] : overlay.skipped.map(({ message }) => message), 'Not applied'),
  ];
  return { baked, harvested, aftermath, verdicts, notes };
}

export function planReconcile(editor: Editor, only?: IdFilter): Plan & { readonly pass: Pass } {
  const pass = reconcilePass(editor, only);
  const edits = [...pass.baked].map(([section, text]) => replace(section, text));
  return {
    ...joinPlans([
      editor.rewrite(edits, { before: pass.harvested, after: pass.aftermath }),
      { changes: [], notes: pass.notes },
    ]),
    pass,
  };
}
