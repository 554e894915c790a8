import { setTimeout as sleep } from 'node:timers/promises';
import { Option, type Command } from 'commander';
import { serveHttp } from '@shared/commands/api';
import { toolSets, type ToolSet } from '@shared/commands/mcp-config';
import { toErrorInfo } from '@shared/errors';
import { defaultPort } from '@shared/settings/api';
import type { Gateway } from '@main/host/gateway';
import { dataFolder } from '@main/host/home';
import { apiToken } from '@main/host/http-token';
import { parseNumber } from './derive';
import type { Invocation } from './invocation';
import { withGateway } from './with-gateway';

/** A host that exits can hold its port a little longer than its socket. */
const portRelease = { tries: 50, everyMs: 100 };

/** Ctrl+C is how a server is meant to end. */
async function untilStopped(
  { signal }: Invocation,
  body: (gateway: Gateway) => Promise<unknown>,
): Promise<void> {
  await withGateway({ longLived: true }, body).catch((error: unknown) => {
    if (!signal.aborted) throw error;
  });
}

async function serve(port: number, invocation: Invocation): Promise<void> {
  const { token, fromEnvironment } = await apiToken(dataFolder(), process.env);
  const args = { port, token };
  let announced = false;
  let triesLeft = 0;
  const progress = (url: string): void => {
    // The server moves when a console opens or closes, and keeps its port.
    args.port = Number(new URL(url).port || 80);
    triesLeft = portRelease.tries;
    if (announced) return;
    announced = true;
    invocation.print(
      { url, port: args.port, ...(!fromEnvironment && { token }) },
      () =>
        `Listening on ${url}/api. Ctrl+C ends it.\nBearer token: ${fromEnvironment ? 'TAPSCOPE_TOKEN' : token}`,
    );
  };
  const caller = { ...invocation.caller(invocation.device), progress };
  return untilStopped(invocation, async (gateway) => {
    for (;;) {
      try {
        return await gateway.keepCalling(serveHttp.name, args, caller);
      } catch (error) {
        if (toErrorInfo(error).code !== 'port-unavailable' || triesLeft-- === 0) throw error;
        await sleep(portRelease.everyMs, undefined, { signal: caller.signal });
      }
    }
  });
}

export function addServerCommands(program: Command, invocation: Invocation): void {
  program
    .command('mcp')
    .description('Serve the phone to an MCP host on standard input and output')
    .addOption(
      new Option('--tools <set>', 'core offers the fifteen that most tasks need')
        .choices(toolSets)
        .default('all'),
    )
    .action(async ({ tools }: { tools: ToolSet }) => {
      const { serveMcp } = await import('../mcp/server');
      await untilStopped(invocation, (gateway) =>
        serveMcp(gateway, invocation.caller(invocation.device), tools),
      );
    });

  program
    .command('serve')
    .description(serveHttp.description)
    .option('--port <number>', 'The port; 0 takes any', parseNumber, defaultPort)
    .action(({ port }: { port: number }) => serve(port, invocation));
}
