import type { Actor } from '../../core/model/board';
import { normaliseHostname, type Host } from '../../core/model/host';
import { variable } from './environment';

const oneWord = (name: string): string => name.replace(/\s/g, '_');

/** A lease's owner is `<name>@<host>`. On the host itself the name alone is shown, as in other formats. */
export function holderOf(owner: string, hostname: string): string {
  const at = owner.lastIndexOf('@');
  return at > 0 && normaliseHostname(owner.slice(at + 1)) === hostname ? owner.slice(0, at) : owner;
}

export const holderName = oneWord;

export const leaseOwner = (actor: Actor, host: Host): string => `${actor.holder}@${host.hostname()}`;

export const identityOf = (host: Host): string | undefined =>
  variable(host, 'SESSION') ?? variable(host, 'AGENT');

/** The author of flips and journal events. */
export function agentTag(actor: Actor, host: Host): string {
  if (actor.explicit && actor.name !== identityOf(host)) return oneWord(actor.name);
  return oneWord(variable(host, 'AGENT') ?? `${host.login()}@${host.pid}`);
}
