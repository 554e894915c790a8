import type { Command } from 'commander';
import { serveHttp } from '@shared/commands/api';
import { defaultPort } from '@shared/settings/api';
import { Gateway } from '../host/gateway';
import { dataFolder } from '../host/home';
import { apiToken } from '../http/token';
import { parseNumber } from './derive';
import type { Invocation } from './invocation';

async function withGateway(
  invocation: Invocation,
  body: (gateway: Gateway) => Promise<unknown>,
): Promise<void> {
  const gateway = new Gateway(dataFolder(), { longLived: true });
  const { signal } = invocation;
  try {
    await body(gateway);
  } catch (error) {
    // Ctrl+C is how a server is meant to end.
    if (!signal.aborted) throw error;
  } finally {
    await gateway.close();
  }
}

function serve(port: number, invocation: Invocation): Promise<void> {
  const { token, fromEnvironment } = apiToken(dataFolder(), process.env);
  const args = { port, token };
  let announced = false;
  const progress = (url: string): void => {
    // The server moves when a console opens or closes, and keeps its port.
    args.port = Number(new URL(url).port || 80);
    if (announced) return;
    announced = true;
    invocation.print(
      { url, port: args.port, ...(!fromEnvironment && { token }) },
      () =>
        `Listening on ${url}/api. Ctrl+C ends it.\nBearer token: ${fromEnvironment ? 'TAPSCOPE_TOKEN' : token}`,
    );
  };
  const caller = { ...invocation.caller(invocation.device), progress };
  return withGateway(invocation, (gateway) => gateway.keepCalling(serveHttp.name, args, caller, 'cli'));
}

export function addServerCommands(program: Command, invocation: Invocation): void {
  program
    .command('mcp')
    .description('Serve the phone to an MCP host on standard input and output')
    .action(async () => {
      const { serveMcp } = await import('../mcp/server');
      await withGateway(invocation, (gateway) => serveMcp(gateway, invocation.caller(invocation.device)));
    });

  program
    .command('serve')
    .description(serveHttp.description)
    .option('--port <number>', 'The port; 0 takes any', parseNumber, defaultPort)
    .action(({ port }: { port: number }) => serve(port, invocation));
}
