import { BoardError, orRefusal } from '../../../core/model/errors';
import type { Finding } from '../../../core/model/finding';
import { lazy } from '../../../core/model/lazy';
import { isFinished } from '../../../core/model/task';
import { titleSpan } from '../block';
import type { ManifestBoard } from '../board';
import { readLedger } from '../ledger';
import { planMerge, planRejection } from '../plans/merge';
import type { ManifestTask } from '../task';
import { at } from './section-fixes';

/** What makes two tasks the same one, here and when a batch is applied again. */
export const sameWorkKey = (title: string, instruction = '', path = ''): string =>
  `${title}\n${instruction}\n${path === '-' ? '' : path}`.normalize();

export const workKeyOf = ({ title, block }: ManifestTask): string =>
  sameWorkKey(title, block.value('do'), block.value('path'));

const titleKeyOf = ({ block }: ManifestTask): string => block.titleKey;

/** Nearly every title is unique, and looking it up costs less than building a key. */
const namesakes = ({ byId, tasks }: ManifestBoard): ManifestTask[] =>
  byId.shortlist('namesakes', (candidates) => {
    const wanted = candidates === tasks ? undefined : new Set(candidates.map(titleKeyOf));
    const rivals = wanted ? tasks.filter((task) => wanted.has(titleKeyOf(task))) : tasks;
    const seen = new Set<string>();
    const repeated = new Set(rivals.map(titleKeyOf).filter((title) => seen.size === seen.add(title).size));
    return repeated.size > 0 ? rivals.filter((task) => repeated.has(titleKeyOf(task))) : [];
  });

/** Each open task that repeats an earlier one, with that one. */
function repeatedWork(board: ManifestBoard): [task: ManifestTask, first: ManifestTask][] {
  const byWork = new Map<string, ManifestTask>();
  const pairs: ReturnType<typeof repeatedWork> = [];
  for (const task of namesakes(board)) {
    if (isFinished(task) || task.block.value('do') === undefined) continue;
    const key = workKeyOf(task);
    const first = byWork.get(key);
    if (!first) byWork.set(key, task);
    else if (first.id !== task.id) pairs.push([task, first]);
  }
  return pairs;
}

export function* likelyDuplicates(board: ManifestBoard): Generator<Finding> {
  const verdictOn = lazy(() => readLedger(board));
  for (const [task, first] of repeatedWork(board)) {
    if (verdictOn()(task.id, first.id)) continue;
    const choices = { [`Merge into ${first.id}`]: planMerge, 'Record that they differ': planRejection };
    yield {
      severity: 'info',
      kind: 'likely-duplicate',
      message: `${task.id} has the same title, instruction and path as ${first.id}`,
      ...at(board, task.section, titleSpan(task.block, task.header)),
      subject: first.id,
      choices: () =>
        Object.entries(choices).flatMap(([title, planVerdict]) => {
          const plan = orRefusal(() => planVerdict(board, task, first));
          return plan instanceof BoardError ? [] : { title, ...plan };
        }),
    };
  }
}
