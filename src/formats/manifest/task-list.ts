import type { Host } from '../../core/model/host';
import { lazy } from '../../core/model/lazy';
import { Roster, type Membership } from '../../core/model/roster';
import { DependencyJudge } from './dependencies';
import type { ManifestDocument, Section } from './document';
import { decidingFlip, type Overlay } from './overlay';
import { STATE_OF_STATUS } from './statuses';
import { ManifestTask, type Circumstances } from './task';

const MEMBERSHIP: Membership<ManifestTask> = {
  isUnedited: (earlier, now) => earlier.block === now.block && earlier.flip === now.flip,
  refsOf: ({ block }) => block.summary.deps,
};

/** The tasks that a manifest's blocks and flips add up to, and those of its archive. */
export class TaskList {
  /** The file's sections with any legacy tasks among them, in order. */
  readonly blocks: readonly Section[];
  readonly live: ManifestTask[] = [];
  /** The first live task with each id. */
  readonly byId: Roster<ManifestTask>;
  private readonly judge: DependencyJudge;
  readonly archived = lazy((): readonly ManifestTask[] =>
    Array.from(this.archive().byId().keys(), (id) => this.findArchived(id)).filter(
      (task) => task !== undefined,
    ),
  );

  private readonly archivedById = new Map<string, ManifestTask>();
  private readonly around: Circumstances;

  constructor(
    document: ManifestDocument,
    overlay: Overlay,
    private readonly archive: () => ManifestDocument,
    host: Host,
    earlier?: TaskList,
  ) {
    const { sections, legacy, path } = document;
    this.blocks =
      legacy().length === 0 ? sections : [...sections, ...legacy()].sort((a, b) => a.start - b.start);
    this.around = {
      now: host.now(),
      hostname: lazy(() => host.hostname()),
      dependencyOn: (ref) => this.judge.judge(ref),
    };
    this.blocks.forEach((section) => {
      const { header } = section.block;
      if (header?.kind !== 'task') return;
      const flip = decidingFlip(header.token, overlay.byId.get(header.id));
      const status = flip?.status ?? header.token;
      if (!STATE_OF_STATUS.has(status)) return;
      this.live.push(new ManifestTask(this.around, path, section, header, status, flip));
    });
    this.byId = new Roster(this.live, MEMBERSHIP, earlier?.byId);
    this.judge = new DependencyJudge(this.byId, (id) => this.findArchived(id));
  }

  findArchived(id: string): ManifestTask | undefined {
    const { byId, path } = this.archive();
    const section = byId().get(id);
    const header = section?.block.header;
    if (!section || !header || header.kind === 'chore') return undefined;
    let task = this.archivedById.get(id);
    if (!task) {
      task = new ManifestTask(
        this.around,
        path,
        section,
        header,
        header.token || 'done',
        undefined,
        'archived',
      );
      this.archivedById.set(id, task);
    }
    return task;
  }
}
