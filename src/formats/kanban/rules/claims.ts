import { STALE_CLAIM_MS, staleClaim } from '../../../core/model/common-rules';
import type { Finding } from '../../../core/model/finding';
import { roughDuration } from '../../../core/text/time';
import type { Card } from '../cards';

export function claimFindings(card: Card, now: number): Finding[] {
  const { index } = card.item;
  const { by, until } = index.traits.lease ?? {};
  if (until === undefined) {
    const idleMs = card.claim ? now - (index.time('modified') ?? now) : 0;
    return idleMs >= STALE_CLAIM_MS ? [staleClaim(card, idleMs, index.spanOf('claimed'))] : [];
  }
  if (card.claim || card.lane?.state !== 'active') return [];
  const message = `The lease of ${by} ran out ${roughDuration(now - until)} ago, so "${card.title}" can be claimed again`;
  return [
    {
      severity: 'info',
      kind: 'lease-expired',
      message,
      file: card.file,
      span: index.spanOf('claimed'),
      task: card.id,
    },
  ];
}
