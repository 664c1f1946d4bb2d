import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RemoteFailure, type Attendant, type Wiki, type WikiRevision } from '../core/model/remotes';
import { MINUTE_MS } from '../core/text/time';
import { quotable } from './secrets';
import { cancelled } from './sleep';

const ATTEMPTS = 4;
/** These would aim git at the project's repository, as within a hook, or have it log the token. */
const UNSAFE_VARIABLE =
  /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|ASKPASS|CURL_VERBOSE|TRACE.*)$|^SSH_ASKPASS$/;

export interface WikiPlace {
  /** The wiki's address for people, and for git. */
  readonly url: string;
  readonly gitUrl: string;
}

type Git = (...args: string[]) => Promise<string>;

function failureOf(said: string, { url }: WikiPlace): RemoteFailure {
  // For a wiki with no page, GitHub answers "not found", and Gitea 1.25 with nothing at all.
  if (/repository .*not found|error: 404|could not read from remote repository/i.test(said))
    return new RemoteFailure(
      'unavailable',
      `The wiki needs its first page. Create any page at ${url}, then publish again.`,
    );
  if (/authentication failed|could not read (?:username|password)|error: 40[13]/i.test(said))
    return new RemoteFailure('auth', `${url} refused the token.`);
  if (/\[rejected\]|cannot lock ref|failed to update ref/i.test(said))
    return new RemoteFailure('conflict', `${url} kept changing while the pages were being pushed.`);
  return new RemoteFailure('unavailable', `git could not publish to ${url}: ${said}`);
}

/** The token travels in the environment, as a header for this one address: not in a URL, an argument or a file. */
function gitIn(folder: string, place: WikiPlace, token: string, attendant: Attendant | undefined): Git {
  const credentials = Buffer.from(`x-access-token:${token}`).toString('base64');
  const settings = Object.entries({
    [`http.${place.gitUrl}.extraHeader`]: `Authorization: Basic ${credentials}`,
    'http.followRedirects': 'false',
    'credential.helper': '',
    'core.askPass': '',
    'core.symlinks': 'false',
    'core.autocrlf': 'false',
    'core.hooksPath': join(folder, '.git', 'no-hooks'),
    'commit.gpgSign': 'false',
  });
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !UNSAFE_VARIABLE.test(name))),
    ...Object.fromEntries(settings.map(([key], index) => [`GIT_CONFIG_KEY_${index}`, key])),
    ...Object.fromEntries(settings.map(([, value], index) => [`GIT_CONFIG_VALUE_${index}`, value])),
    GIT_CONFIG_COUNT: String(settings.length),
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
  };
  const options = { cwd: folder, env, timeout: 5 * MINUTE_MS, signal: attendant?.signal };
  return (...args) =>
    new Promise((resolve, reject) => {
      execFile('git', args, options, (error, stdout, stderr) => {
        if (!error) return resolve(stdout.trim());
        if (attendant?.signal.aborted) return reject(cancelled());
        const said = error.code === 'ENOENT' ? 'git is not installed.' : quotable(stderr, token, credentials);
        reject(failureOf(said, place));
      });
    });
}

async function publishOnce(
  folder: string,
  git: Git,
  { gitUrl }: WikiPlace,
  revision: WikiRevision,
): Promise<string> {
  await git('clone', '--quiet', '--depth=1', gitUrl, '.');
  const fileOf = (name: string): string => join(folder, `${name}.md`);
  const pages = revision.pages((name) =>
    existsSync(fileOf(name)) ? readFileSync(fileOf(name), 'utf8') : undefined,
  );
  for (const [name, text] of pages) writeFileSync(fileOf(name), text);
  await git('add', '--all', '--force');
  if (await git('status', '--porcelain')) {
    const hasIdentity = await git('config', '--default=', 'user.email');
    const identity = hasIdentity
      ? []
      : ['-c', 'user.name=Plainboard', '-c', 'user.email=plainboard@localhost'];
    await git(...identity, 'commit', '--quiet', '--message', revision.message);
    await git('push', '--quiet', gitUrl, 'HEAD');
  }
  return git('rev-parse', 'HEAD');
}

/** A wiki that is a git repository of Markdown files, as on GitHub and Gitea. Neither exists before its first page. */
export function gitWiki(place: WikiPlace, token: string, attendant: Attendant | undefined): Wiki {
  return {
    async publish(revision) {
      const scratch = mkdtempSync(join(tmpdir(), 'plainboard-wiki-'));
      try {
        for (let attempt = 1; ; attempt++) {
          const folder = join(scratch, String(attempt));
          mkdirSync(folder);
          try {
            return await publishOnce(folder, gitIn(folder, place, token, attendant), place, revision);
          } catch (error) {
            const isRace = error instanceof RemoteFailure && error.kind === 'conflict';
            if (!isRace || attempt === ATTEMPTS) throw error;
          }
        }
      } finally {
        rmSync(scratch, { recursive: true, force: true });
      }
    },
  };
}
