import { isDecision, refOf } from '../decisions';
import type { JournalEvent } from '../journal';

export function describeEvent(event: JournalEvent): string {
  const text = (key: string, label = ''): string[] =>
    typeof event[key] === 'string' && event[key] !== '-' ? [label + event[key]] : [];
  const kind = event.status === 'reverted' ? 'reverted' : event.kind;
  const details = [
    ...text('evidence', 'evidence: '),
    ...text('choice', 'chose: '),
    ...text('rejected', 'over: '),
    ...text('reason', 'because: '),
    ...(isDecision(event) ? [`ref: ${refOf(event)}`] : text('ref', 'ref: ')),
    ...text('body'),
  ];
  return [
    [event.ts.slice(11, 16), kind, ...text('id'), ...text('title'), ...text('v')].join('  '),
    ...details,
  ].join('\n');
}
