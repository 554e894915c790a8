/** The ways into a host from outside its process: the command line, an MCP client and an HTTP socket. */
import { once } from 'node:events';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { cli, cliPath, spawnCli } from './cli';
import { isolatedEnv } from './environment';

export async function openTransports(home: string, device: string, env: Record<string, string>) {
  const server = spawnCli(['serve', '--port', '0', '--json', '--device', device], {
    home,
    env: { ...env, TAPSCOPE_TOKEN: 'token' },
  });
  const client = new Client({ name: 'Test host', version: '1' });
  const args = [cliPath, 'mcp', '--device', device];
  await Promise.all([
    once(server.child.stdout, 'data'),
    client.connect(
      new StdioClientTransport({ command: process.execPath, args, env: isolatedEnv(home, env) }),
    ),
  ]);
  const request = (path: string, init: RequestInit) =>
    fetch(`${JSON.parse(server.output.stdout).url}/api${path}`, {
      headers: { Authorization: 'Bearer token' },
      ...init,
    });

  return {
    async cli(...words: string[]) {
      const { stdout, stderr } = await cli([...words, '--json', '--device', device], { home, env });
      return stdout + stderr;
    },
    /** The tool's result, with all that came as `content`. */
    mcp: async (name: string, args: object = {}) => {
      const tool = { name: name.replace(/[.-]/g, '_'), arguments: { ...args } };
      const { content, structuredContent } = (await client.callTool(tool)) as any;
      return { ...(structuredContent ?? JSON.parse(content[0].text)), content };
    },
    http: async (name: string, args: object = {}): Promise<any> =>
      (await request(`/commands/${name}`, { method: 'POST', body: JSON.stringify(args) })).json(),
    /** Reads `GET /video` until it is stopped. `h264` is what has come, less the packets' headers. */
    async watch() {
      const stop = new AbortController();
      const { body } = await request('/video?maxSize=1024', { signal: stop.signal });
      const packets: Buffer[] = [];
      const read = async () => {
        let rest = Buffer.alloc(0);
        for await (const chunk of body!)
          for (
            rest = Buffer.concat([rest, chunk]);
            rest.length >= 13 && rest.length >= 13 + rest.readUInt32BE(0);
          ) {
            packets.push(rest.subarray(13, 13 + rest.readUInt32BE(0)));
            rest = rest.subarray(13 + rest.readUInt32BE(0));
          }
      };
      read().catch(() => {});
      return { packets, h264: () => Buffer.concat(packets), stop: () => stop.abort() };
    },
    async close() {
      await client.close();
      server.child.kill();
      await server.done;
    },
  };
}

export type Transports = Awaited<ReturnType<typeof openTransports>>;
