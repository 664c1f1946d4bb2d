import { checkoutAt } from '../../core/files/checkout';
import { onDemand } from '../../operations/on-demand';
import { derivedRoot, existingManifests, pinnedRoot } from './root';
import { SUMMARY } from './summary';

export const manifest = onDemand(
  SUMMARY,
  (folder, host) => {
    const root = pinnedRoot(host) ?? (checkoutAt(host.files, folder) ? derivedRoot(folder, host) : folder);
    return existingManifests(root, host).length > 0;
  },
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- reading is synchronous, so loading must be
  () => (require('./format') as typeof import('./format')).manifest,
);
