import type { Finding } from '../../../core/model/finding';
import { nearest } from '../../../core/text/words';
import type { DotBoard } from '../board';
import type { DotTask } from '../task';
import { atField, setFieldFix } from './splices';

export function* unknownStatuses({ tree }: DotBoard, tasks: readonly DotTask[]): Generator<Finding> {
  const { statuses } = tree.config;
  for (const task of tasks.filter(({ status }) => !statuses.includes(status))) {
    yield {
      severity: 'error',
      kind: 'unknown-status',
      message: `"${task.status}" is not a status on this board (${statuses.join(', ')})`,
      ...atField(task, 'status'),
      choices: () =>
        [...new Set([...nearest(task.status, statuses), ...statuses])].map((status) =>
          setFieldFix(task, 'status', status),
        ),
    };
  }
}
