import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import assert from 'node:assert/strict';
import { CLI } from '../../support/project';

const open = [];

/** The SDK's own client, on a server started in `project`. */
export async function connect(project, args = [], start = { command: process.execPath, args: [CLI, 'mcp'] }) {
  const client = new Client({ name: 'test', version: '1' });
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: '', NODE_OPTIONS: '', ...project.env };
  open.push(client);
  await client.connect(
    new StdioClientTransport({
      command: start.command,
      args: [...start.args, ...args],
      cwd: project.root,
      env,
    }),
  );
  // With the list in hand, the client checks each result against its tool's schema.
  const { tools } = await client.listTools();
  const raw = (name, input = {}) => client.callTool({ name, arguments: input });
  return {
    tools,
    raw,
    close: () => client.close(),
    async call(name, input = {}) {
      const { isError, content, structuredContent } = await raw(name, input);
      assert.ok(!isError, content[0].text);
      assert.deepEqual(JSON.parse(content[0].text), structuredContent);
      return structuredContent;
    },
    async refusal(name, input) {
      const { isError, content } = await raw(name, input);
      assert.equal(isError, true);
      return JSON.parse(content[0].text).error;
    },
  };
}

export const closeAll = () => Promise.all(open.splice(0).map((client) => client.close()));
