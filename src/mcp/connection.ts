import { isWithin } from '../core/files/paths';
import { usage } from '../core/model/errors';
import { runVerb } from '../operations/catalogue';
import type { Session, SessionOptions } from '../operations/session';
import { claim, renew } from '../operations/verbs/claims';
import type { WrittenTask } from '../operations/write-task';
import { Leases } from '../store/leases';
import type { LiveFiles } from './live-files';
import { ownInputs, PAGE_SIZE, type Paging, type Tool } from './tools';

export interface CommonInput extends Partial<Paging> {
  readonly board?: string;
  readonly as?: string;
  readonly dry_run?: boolean;
  readonly lease?: string;
}

/** One client: its name, and the leases that it holds. */
export class Connection {
  private readonly leases = new Leases();

  constructor(
    private readonly files: LiveFiles,
    private readonly defaults: Pick<SessionOptions, 'board' | 'as'>,
  ) {}

  async call(tool: Tool, given: CommonInput): Promise<object> {
    const session = await this.sessionFor(given);
    const paging = { limit: given.limit ?? PAGE_SIZE, page: given.page ?? 1 };
    const own = ownInputs(tool);
    const input = Object.entries({ ...given, ...paging }).filter(([name]) => name in own);
    const result = await runVerb(tool.verb, Object.fromEntries(input), session);
    if (tool.paged) return tool.paged(result as never, paging);
    if (tool.verb.writes && !session.dryRun) this.follow(tool, result as WrittenTask, given);
    return result as object;
  }

  private async sessionFor({ board, as = this.defaults.as, dry_run: dryRun }: CommonInput): Promise<Session> {
    const session = await this.files.session({ board: this.defaults.board, as, dryRun });
    if (board === undefined) return session;
    const named = session.on(board);
    const stranger = named
      .boards()
      .find(
        ({ path }) =>
          !isWithin(path, session.project().root) && !session.boards().some((known) => known.path === path),
      );
    if (stranger) throw usage(`${stranger.path} is outside the project that this server was started in.`);
    return named;
  }

  private follow({ verb }: Tool, task: WrittenTask, { as, lease }: CommonInput): void {
    if (task.claimed_by === null) return this.leases.forget(task);
    if (verb.name !== claim.name && verb.name !== renew.name) return;
    this.leases.keep(task, async () =>
      renew.run({ id: task.id, lease }, await this.sessionFor({ board: task.board.path, as })),
    );
  }
}
