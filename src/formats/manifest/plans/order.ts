import { joinPlans, type Plan } from '../../../core/model/change';
import type { Section } from '../document';
import type { Editor } from '../editor';
import type { ManifestTask } from '../task';
import { reorderEdits } from './layout-edits';
import { reconcilePass, type Pass } from './reconcile';

export function planMove(
  editor: Editor,
  task: ManifestTask,
  side: 'before' | 'after',
  anchor: ManifestTask,
): Plan {
  const { document } = editor.editable();
  const [moved, fixed] = [editor.blockOf(task.id).section, editor.blockOf(anchor.id).section];
  if (moved === fixed) return { changes: [] };
  const order = document.sections.filter((section) => section !== moved);
  order.splice(order.indexOf(fixed) + Number(side === 'after'), 0, moved);
  return editor.rewrite(reorderEdits(document, order));
}

/** Reconciles, and puts the forbidden blocks last. */
export function planTidy(editor: Editor): Plan & { readonly pass: Pass; readonly isReordered: boolean } {
  const { document, tasks } = editor.editable();
  const pass = reconcilePass(editor);
  const forbidden = new Set(tasks.flatMap(({ status, section }) => (status === 'forbidden' ? section : [])));
  const order = [...document.sections.filter((section) => !forbidden.has(section)), ...forbidden];
  const textOf = (section: Section): string => pass.baked.get(section) ?? section.block.text;
  const plan = editor.rewrite(reorderEdits(document, order, textOf), {
    before: pass.harvested,
    after: pass.aftermath,
  });
  const isReordered = order.some((section, index) => section !== document.sections[index]);
  return { ...joinPlans([plan, { changes: [], notes: pass.notes }]), pass, isReordered };
}
