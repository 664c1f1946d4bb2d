import { resolve } from 'node:path';
import {
  RemoteFailure,
  type Attendant,
  type Service,
  type Settings,
  type Site,
  type Tracker,
  type WikiService,
} from '../core/model/remotes';
import { fakeTracker } from './fake';
import { gitea, github, type Dialect } from './forge/dialects';
import { Api } from './forge/http';
import { ForgeTracker } from './forge/tracker';
import { gitWiki } from './git-wiki';

// The only place that knows trackers and wikis by name.

const GITHUB = 'https://github.com';

interface Forge {
  readonly dialect: Dialect;
  readonly usualUrl?: string;
  site(origin: string): Site;
  apiUrl(base: string): string;
  pauseBetweenWritesMs(origin: string): number;
  /** What stands between a repository's address and a file's path. */
  filePath(isImage: boolean): string;
}

/** On GitHub's own servers, as opposed to an Enterprise Server. */
const isHosted = (url: string): boolean => url === GITHUB || /^https:\/\/[\w-]+\.ghe\.com$/.test(url);

const githubForge: Forge = {
  dialect: github,
  usualUrl: GITHUB,
  site: (origin) => ({
    product: 'GitHub',
    origin,
    ...(origin === GITHUB
      ? { variables: ['GH_TOKEN', 'GITHUB_TOKEN'], signIn: 'github' }
      : { variables: ['GH_ENTERPRISE_TOKEN', 'GH_TOKEN', 'GITHUB_TOKEN'], signIn: 'github-enterprise' }),
  }),
  apiUrl: (base) => (isHosted(base) ? base.replace('//', '//api.') : `${base}/api/v3`),
  // "Best practices for using the REST API" asks for a second. An Enterprise Server has no limits by default.
  pauseBetweenWritesMs: (origin) => (isHosted(origin) ? 1000 : 0),
  filePath: (isImage) => (isImage ? 'raw/HEAD' : 'blob/HEAD'),
};

const giteaForge = (product: string, ...variables: string[]): Forge => ({
  dialect: gitea,
  site: (origin) => ({ product, origin, variables }),
  apiUrl: (base) => `${base}/api/v1`,
  pauseBetweenWritesMs: () => 0,
  // A path that starts with no branch's name is taken to be on the default one.
  filePath: (isImage) => (isImage ? 'raw' : 'src'),
});

const FORGES = new Map([
  ['github', githubForge],
  ['gitea', giteaForge('Gitea', 'GITEA_TOKEN')],
  ['forgejo', giteaForge('Forgejo', 'FORGEJO_TOKEN', 'GITEA_TOKEN')],
]);

const misconfigured = (key: string, expected: string): RemoteFailure =>
  new RemoteFailure('setup', `${key} in .work/config.yml must be ${expected}.`);

/** Without its final slash. The value is never repeated, in case it holds a password. */
function addressIn(key: string, typed: string | undefined): { origin: string; address: string } {
  const url = URL.parse(typed ?? '');
  if (
    !url ||
    !/^https?:\/\/(?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?$/.test(url.origin) ||
    url.username ||
    url.password
  )
    throw misconfigured(key, 'an http or https address, with no name or password in it');
  return { origin: url.origin, address: url.origin + url.pathname.replace(/\/+$/, '') };
}

export function builtInTracker(
  settings: Settings,
  root: string,
  attendant?: Attendant,
): Service<Tracker> | undefined {
  const system = settings('system') ?? '';
  if (system === 'fake')
    return { open: () => fakeTracker(resolve(root, process.env.WORKLOG_FAKE_STATE || '.fake-tracker.json')) };
  const forge = FORGES.get(system);
  if (!forge) return undefined;
  const project = settings('project') ?? '';
  if (!/^(?!\.+\/)[\w.-]+\/(?!\.+$)[\w.-]+$/.test(project))
    throw misconfigured('ticketing.project', 'owner/repository');
  const { origin, address } = addressIn(
    'ticketing.options.base_url',
    settings('options.base_url') ?? forge.usualUrl,
  );
  const url = `${forge.apiUrl(address.replace(/\/api\/v\d$/, ''))}/repos/${project}`;
  const { dialect } = forge;
  const pauseBetweenWritesMs = forge.pauseBetweenWritesMs(origin);
  return {
    site: forge.site(origin),
    open(token) {
      const api = new Api({ url, token, headers: dialect.headers(token), pauseBetweenWritesMs, attendant });
      return new ForgeTracker(system, dialect, api, attendant);
    },
  };
}

export function builtInWiki(settings: Settings, attendant?: Attendant): WikiService | undefined {
  const forge = FORGES.get(/^(\w+)-wiki$/.exec(settings('system') ?? '')?.[1] ?? '');
  if (!forge) return undefined;
  const { origin, address: url } = addressIn('wiki.root_url', settings('root_url'));
  const repository = /^(.+\/[^/]+\/[^/]+)\/wiki$/.exec(url)?.[1];
  if (!repository) throw misconfigured('wiki.root_url', 'an address that ends in /owner/repository/wiki');
  return {
    site: forge.site(origin),
    pageUrl: (name) => `${url}/${name}`,
    fileUrl: (path, isImage) =>
      `${repository}/${forge.filePath(isImage)}/${path.split('/').map(encodeURIComponent).join('/')}`,
    open: (token) => gitWiki({ url, gitUrl: `${repository}.wiki.git` }, token, attendant),
  };
}
