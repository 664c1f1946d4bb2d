import type { Host } from '../../core/model/host';

/** One of the format's variables, under its current prefix or its older one. */
export const variable = ({ env }: Host, name: string): string | undefined =>
  env[`CYBERINE_TASKS_${name}`] || env[`NF_TASKS_${name}`] || undefined;

export function positiveVariable(host: Host, name: string): number | undefined {
  const value = Number(variable(host, name));
  return value > 0 && Number.isFinite(value) ? value : undefined;
}

export const forbidsPromotion = ({ env }: Host): boolean =>
  !/^(?:0|false|no|)$/i.test((env.CYBERINE_TASKS_NO_PROMOTE ?? '').trim());
