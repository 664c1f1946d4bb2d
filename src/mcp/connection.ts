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

function onOwnBoard(session: Session, board: string): Session {
  const named = session.on(board);
  const isOwn = (path: string): boolean =>
    isWithin(path, session.project().root) || session.boards().some((known) => known.path === path);
  const stranger = named.boards().find(({ path }) => !isOwn(path));
  if (stranger) throw usage(`${stranger.path} is outside the project that this server was started in.`);
  return named;
}

/** One client: its name, and the leases that it holds. */
export class Connection {
  private readonly leases = new Leases();

  constructor(
    private readonly files: LiveFiles,
    private readonly defaults: Pick<SessionOptions, 'board' | 'as'>,
  ) {}

  call(tool: Tool, given: CommonInput): Promise<object> {
    return this.withSession(given, async (session) => {
      const paging = { limit: given.limit ?? PAGE_SIZE, page: given.page ?? 1 };
      const own = ownInputs(tool);
      const input = Object.entries({ ...given, ...paging }).filter(([name]) => name in own);
      const result = await runVerb(tool.verb, Object.fromEntries(input), session);
      if (tool.paged) return tool.paged(result as never, paging);
      if (tool.verb.writes && !session.dryRun) this.follow(tool, result as WrittenTask, given);
      return result as object;
    });
  }

  private withSession<T>(
    { board, as = this.defaults.as, dry_run: dryRun }: CommonInput,
    work: (session: Session) => T | Promise<T>,
  ): Promise<T> {
    return this.files.withSession({ board: this.defaults.board, as, dryRun }, (session) =>
      work(board === undefined ? session : onOwnBoard(session, board)),
    );
  }

  private follow({ verb }: Tool, task: WrittenTask, { as, lease }: CommonInput): void {
    if (task.claimed_by === null) return this.leases.forget(task);
    if (verb.name !== claim.name && verb.name !== renew.name) return;
    this.leases.keep(task, () =>
      this.withSession({ board: task.board.path, as }, (session) =>
        renew.run({ id: task.id, lease }, session),
      ),
    );
  }
}
