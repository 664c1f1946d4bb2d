import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI, execute, median, plainboard, type BoardMaker } from '../../harness';
import { RARE_WORD } from '../../tasks';

const PATIENCE = { timeout: 600_000 };
export const FIRST_CALL = 'First call';

/** The median time of each tool, called back to back, after one round that warms the server. */
export async function timeTools(
  board: BoardMaker,
  cwd: string,
  runs: number,
): Promise<Record<string, number>> {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd }));
  const samples = new Map<string, number[]>();
  const call = async (name: string, input = {}, label = `\`${name}\``) => {
    const started = performance.now();
    const result = await client.callTool({ name, arguments: input }, PATIENCE);
    samples.set(label, [...(samples.get(label) ?? []), performance.now() - started]);
    if (result.isError) throw new Error(`${name} failed in ${cwd}: ${JSON.stringify(result.content)}`);
    return result.structuredContent;
  };
  await call('list', {}, FIRST_CALL);
  const { statuses } = board;
  for (let run = 0; run <= runs; run++) {
    const { id } = await call('add', { title: `Fresh task ${run}` });
    await call('set', { id, fields: { title: `Renamed task ${run}` } });
    await call('note', { id, text: 'Halfway' });
    await call('dependencies', { id, add: [board.id(0)] });
    await call('status', { id, status: statuses[1] });
    const claimed = await call('claim');
    await call('renew', { id: claimed.id });
    await call('release', { id: claimed.id });
    await call('lint', {}, '`lint` after a write');
    for (const name of ['lint', 'boards', 'list', 'next']) await call(name);
    await call('show', { id: board.id(50 + run) });
    await call('search', { text: RARE_WORD });
  }
  execute(cwd, plainboard('add', 'Another task'));
  await call('list', {}, "`list` after another's write");
  await client.close();
  return Object.fromEntries(
    [...samples].map(([label, times]) => [label, median(times.length > 1 ? times.slice(1) : times)]),
  );
}
