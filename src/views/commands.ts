import { usage } from '../core/model/errors';
import type { Call, Command, Reply } from '../operations/command';
import { findTask } from '../operations/lookup';
import { outcomeReply } from '../operations/replies';
import type { Session } from '../operations/session';

async function graphReply(call: Call, session: Session): Promise<Reply> {
  const [
    { DependencyGraph },
    { dot, mermaid, MERMAID_LIMITS },
    { shortener },
    { dependencyViews, twinKeys },
  ] = await Promise.all([
    import('./graph'),
    import('./graph-text'),
    import('./short-ids'),
    import('../operations/views'),
  ]);
  const format = call.text('format') ?? 'mermaid';
  if (format !== 'mermaid' && format !== 'dot')
    throw usage(`"${format}" is not a graph format. Choose mermaid or dot.`);
  const [id] = call.args;
  const board = session.read(session.location(id), 'dependencies');
  const keys = twinKeys(board);
  const graph = new DependencyGraph(
    board.tasks.map((task) => {
      const { id, title, status, state } = task;
      return { key: keys.get(task) ?? id, id, title, status, state, dependencies: dependencyViews(task) };
    }),
  );
  const key = id === undefined ? undefined : findTask(board, id).id;
  const focus = graph.nodes.find((node) => node.key === key);
  const nodes = focus ? graph.lineOf(focus) : call.flag('all') ? graph.nodes : graph.linked(true);
  const shownId = board.capabilities.opaqueIds ? shortener(board.tasks.map((task) => task.id)) : String;
  const text = { dot, mermaid }[format]({ graph, nodes, shownId });
  const edges = graph.edgesAmong(nodes);
  const isTooLarge =
    format === 'mermaid' && (edges.length > MERMAID_LIMITS.edges || text.length > MERMAID_LIMITS.characters);
  const ids = (members: typeof nodes): string[] => members.map((node) => node.id);
  return {
    json: {
      format,
      text,
      nodes: nodes.map(({ id: name, title, status, state }) => ({ id: name, title, status, state })),
      edges: edges.map(({ from, to }) => ({ from: from.id, to: to.id })),
      cycles: graph.cycles().map(ids),
      critical_path: ids(graph.criticalPath()),
    },
    text: () => text,
    notes: [
      ...(nodes.length === 0 ? ['No task depends on another; --all shows every task.'] : []),
      ...(isTooLarge ? ['Mermaid may refuse a graph this large. Name a task, or use --format dot.'] : []),
    ],
  };
}

/** What they run is loaded on demand, to keep the start of other commands short. */
export const viewCommands: readonly Command[] = [
  {
    name: 'graph',
    args: '[id]',
    summary: "Print the dependency graph, or one task's part of it, as Mermaid or DOT",
    flags: [
      ['--format <name>', 'mermaid (the default) or dot'],
      ['--all', 'also the tasks that neither have nor are a dependency'],
    ],
    run: graphReply,
  },
  {
    name: 'export',
    summary: 'Write the board as one read-only, self-contained HTML file',
    writes: true,
    flags: [
      ['--out <file>', 'where to write it (default: board.html)'],
      ['--force', 'replace a file that is not an earlier export'],
    ],
    async run(call, session) {
      const { exportBoard } = await import('./export');
      return outcomeReply(
        session,
        await exportBoard(session, { out: call.text('out') ?? 'board.html', force: call.flag('force') }),
      );
    },
  },
];
