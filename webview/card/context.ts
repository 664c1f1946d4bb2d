import type { TaskView } from '../../src/protocol';
import type { CardDetails } from '../../src/views/card';
import type { Step } from '../../src/views/messages';

/** What every part of the card editor is given. */
export interface CardContext {
  readonly task: TaskView;
  readonly details: CardDetails;
  /** Resolves, once the editor shows the result, to whether the gesture went through. */
  readonly change: (label: string, step: Step) => Promise<boolean>;
  readonly setField: (field: string, value: string, base?: string) => Promise<boolean>;
  readonly draftName: (part: string) => string;
}

export type CardProps = { readonly card: CardContext };
