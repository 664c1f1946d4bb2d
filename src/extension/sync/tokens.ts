import { authentication, window, workspace, type ExtensionContext } from 'vscode';
import type { Site } from '../../core/model/remotes';
import { confirm, inform } from '../messages';

const APPROVED_SITES = 'sync.approvedSites';

interface Approval {
  readonly project: string;
  readonly origin: string;
}

const secretName = (origin: string): string => `token ${origin}`;

/** The editor's own sign-in, if its token is for this very site. A workspace's settings cannot say so. */
function providerFor({ signIn, origin }: Site): string | undefined {
  if (signIn !== 'github-enterprise') return signIn;
  const setting = workspace.getConfiguration(signIn).inspect<string>('uri');
  const isTheUsers = setting?.workspaceValue === undefined && setting?.workspaceFolderValue === undefined;
  return isTheUsers && URL.parse(setting?.globalValue ?? '')?.origin === origin ? signIn : undefined;
}

/** Tokens by site, in secret storage or from the editor's sign-in, and the projects that may use them. */
export class Tokens {
  constructor(private readonly context: ExtensionContext) {}

  private get approvals(): readonly Approval[] {
    return this.context.globalState.get<Approval[]>(APPROVED_SITES, []);
  }

  /** Unless `mayAsk`, only what the person has already approved and stored. */
  async tokenFor(site: Site, project: string, mayAsk: boolean): Promise<string | undefined> {
    const { origin, product } = site;
    if (!this.approvals.some((known) => known.origin === origin && known.project === project)) {
      const detail = `This project's settings name that ${product} server. Plainboard will send it your token, and read and write its issues and wiki.`;
      if (!mayAsk || !(await confirm(`Sync with ${origin}?`, detail, 'Allow'))) return undefined;
      await this.context.globalState.update(APPROVED_SITES, [...this.approvals, { project, origin }]);
    }
    const provider = providerFor(site);
    if (provider) {
      const options = mayAsk ? { createIfNone: true } : { silent: true };
      // Declining to sign in rejects.
      return authentication.getSession(provider, ['repo'], options).then(
        (session) => session?.accessToken,
        () => undefined,
      );
    }
    return (await this.context.secrets.get(secretName(origin))) ?? (mayAsk ? this.ask(site) : undefined);
  }

  async signOut(): Promise<void> {
    const origins = [...new Set(this.approvals.map(({ origin }) => origin))];
    if (origins.length === 0) return void inform('Plainboard is signed in to no tracker.');
    const origin = await window.showQuickPick(origins, {
      placeHolder: 'Forget the token and the approval for which server?',
    });
    if (origin === undefined) return;
    await this.context.secrets.delete(secretName(origin));
    await this.context.globalState.update(
      APPROVED_SITES,
      this.approvals.filter((known) => known.origin !== origin),
    );
  }

  /** So that the next sync asks for another. */
  async forgetToken({ origin }: Site): Promise<void> {
    await this.context.secrets.delete(secretName(origin));
  }

  private async ask({ product, origin }: Site): Promise<string | undefined> {
    const typed = await window.showInputBox({
      title: `Sign in to ${product}`,
      prompt: `An access token for ${origin} that can write issues and the repository. It is kept in secret storage.`,
      password: true,
      ignoreFocusOut: true,
    });
    const token = typed?.trim() || undefined;
    if (token) await this.context.secrets.store(secretName(origin), token);
    return token;
  }
}
