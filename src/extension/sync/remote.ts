import { window, workspace } from 'vscode';
import type { Offer } from '../../core/model/extras';
import type { ConsentRequest } from '../../core/model/programs';
import type { Site } from '../../core/model/remotes';
import type { Outcome } from '../../operations/verb';
import type { Answer } from '../../protocol';
import { showRefusal, type Client } from '../client';
import { inform, warn } from '../messages';
import type { MirroredBoard } from '../mirror';
import { showPage } from '../pages';
import { askConsent } from '../permissions';
import { Tokens } from './tokens';
import { runInWorker } from './worker';

/** `idle`: it would change no task and nothing outside, so there is nothing to ask about. */
type RemoteOutcome = Outcome & { readonly idle?: boolean };

async function show({ message, notes = [], page }: RemoteOutcome): Promise<void> {
  if (page) await showPage(page);
  void (notes.length > 0 ? warn([message, ...notes].join(' ')) : inform(message));
}

/** One use of a verb that reaches a tracker or a wiki. */
class RemoteRun {
  private readonly tokens: Tokens;
  /** Each site is asked about once, whatever the answer. */
  private readonly asked = new Map<string, Promise<string | undefined>>();
  /** The programs agreed to for this one use. */
  private readonly allowed: string[] = [];
  private lastSite: Site | undefined;

  constructor(
    private readonly client: Client,
    private readonly board: MirroredBoard,
    private readonly offer: Offer,
    private readonly mayAsk: boolean,
  ) {
    this.tokens = new Tokens(client.context);
  }

  async attempt(dryRun: boolean): Promise<RemoteOutcome | undefined> {
    const { verb, input, title } = this.offer;
    const { location, me } = this.board.view;
    const answer: Answer<RemoteOutcome> = await runInWorker(
      this.client.context,
      dryRun ? `${title}: comparing` : title,
      { location, verb, input, as: me, dryRun, allow: this.allowed },
      (site) => this.tokenFor(site),
    );
    if ('result' in answer) return answer.result;
    if (!this.mayAsk) return undefined;
    const { details } = answer.error;
    const consent = details?.consent as ConsentRequest | undefined;
    if (consent) {
      const { command } = consent;
      const agreed = await askConsent(consent);
      if (!agreed) return undefined;
      this.allowed.push(command);
      if (agreed === 'always') await this.client.run('approve', { command }, { board: this.board.path });
      return this.attempt(dryRun);
    }
    if (details?.failure !== 'auth' || !this.lastSite) return void showRefusal(answer.error);
    if (!(await warn(answer.error.message, 'Sign In Again'))) return undefined;
    await this.tokens.forgetToken(this.lastSite);
    this.asked.clear();
    return this.attempt(dryRun);
  }

  private tokenFor(site: Site): Promise<string | undefined> {
    const token =
      this.asked.get(site.origin) ?? this.tokens.tokenFor(site, this.board.view.location.root, this.mayAsk);
    this.asked.set(site.origin, token);
    this.lastSite = site;
    return token;
  }
}

/** Shows what would change and asks, then runs the verb and shows its report. Tells whether it ran. */
export async function runRemote(client: Client, board: MirroredBoard, offer: Offer): Promise<boolean> {
  if (!workspace.isTrusted) {
    void warn('Plainboard syncs nothing in Restricted Mode. Trust this workspace first.');
    return false;
  }
  const run = new RemoteRun(client, board, offer, true);
  const preview = await run.attempt(true);
  if (!preview) return false;
  if (!preview.idle) {
    if (preview.page) await showPage(preview.page);
    // A dialog would keep the preview from being scrolled, and a notification would go while it is read.
    const question = { placeHolder: preview.message, ignoreFocusOut: true };
    if ((await window.showQuickPick([offer.title, 'Cancel'], question)) !== offer.title) return false;
  }
  const outcome = await run.attempt(false);
  if (outcome) await show(outcome);
  return outcome !== undefined;
}

/** Runs what a local command left for the editor's tokens, if the person has already approved the site. */
export async function runFollowUp(client: Client, board: MirroredBoard, offer: Offer): Promise<void> {
  const outcome = await new RemoteRun(client, board, offer, false).attempt(false);
  if (outcome) await show({ ...outcome, page: undefined });
  else void warn(`Nothing was synced. Run "${offer.title}" to see why.`);
}
