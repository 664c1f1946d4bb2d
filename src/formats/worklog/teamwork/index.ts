import type { Teamwork } from '../../../operations/teamwork';
import { textIn } from '../log/event';
import type { WorkTask } from '../task';
import { hooks } from './hooks';
import { merging } from './merging';
import { receiver } from './receiver';
import { skills } from './skills';

export const teamwork: Teamwork = {
  receiver,
  merging,
  hooks,
  skills,
  remarks: (_board, task) =>
    (task as WorkTask).item.applied.flatMap(({ event }) => {
      const note = textIn(event.note);
      return note === undefined ? [] : `${textIn(event.actor)}, ${textIn(event.ts)}: ${note}`;
    }),
};
