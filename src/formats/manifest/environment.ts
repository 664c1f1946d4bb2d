import { DEFAULT_LEASE_MS } from '../../core/model/board';
import { STALE_CLAIM_MS } from '../../core/model/common-rules';
import { usage } from '../../core/model/errors';
import type { Host } from '../../core/model/host';
import { DAY_MS, MINUTE_MS } from '../../core/text/time';

/** One of the format's variables, under its current prefix or its older one. */
export const variable = ({ env }: Host, name: string): string | undefined =>
  env[`CYBERINE_TASKS_${name}`] || env[`NF_TASKS_${name}`] || undefined;

const positive = (text: string | undefined): number | undefined =>
  Number(text) > 0 && Number.isFinite(Number(text)) ? Number(text) : undefined;

export const leaseLength = (host: Host): number =>
  positive(variable(host, 'CLAIM_TTL_MS')) ?? DEFAULT_LEASE_MS;

export const staleDoingMs = (host: Host): number =>
  (positive(variable(host, 'STALE_DOING_DAYS')) ?? STALE_CLAIM_MS / DAY_MS) * DAY_MS;

export const verifyTimeoutMs = ({ env }: Host): number =>
  positive(env.CYBERINE_TASKS_VERIFY_TIMEOUT_MS) ?? 10 * MINUTE_MS;

/** A session under this variable may only propose work, as backlog. */
export function refusePromotion({ env }: Host, status: string): void {
  const isSet = !/^(?:0|false|no|)$/i.test((env.CYBERINE_TASKS_NO_PROMOTE ?? '').trim());
  if (isSet && (status === 'todo' || status === 'doing'))
    throw usage(`CYBERINE_TASKS_NO_PROMOTE is set, so no task may be made ${status}. Use backlog.`);
}
