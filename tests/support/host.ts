import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { z } from 'zod';
import type { Caller } from '@main/commands/command';
import { createHost, type HostOptions } from '@main/host/create-host';
import { startHttpServer } from '@main/surfaces/http/start';
import type { CommandSpec } from '@shared/commands/spec';
import { isolatedEnv } from './environment';
import { afterFirstUse } from './live-reader';

/** The real command table in this process, with a data folder of its own, called as the command line would. */
export function startHost({
  device,
  firstUse,
  ...options
}: Partial<HostOptions> & { device?: string; firstUse?: boolean } = {}) {
  const home = options.home ?? mkdtempSync(join(tmpdir(), 'tapscope-test-'));
  if (device && !firstUse) afterFirstUse(home);
  process.env.ADB_SERVER_SOCKET ??= isolatedEnv(home).ADB_SERVER_SOCKET;
  process.env.TAPSCOPE_USB = '0';
  const host = createHost({ startHttpServer, ...options, home });
  const caller = (changes: Partial<Caller> = {}): Caller => ({
    surface: 'cli',
    actor: 'person',
    device,
    cwd: home,
    env: {},
    signal: new AbortController().signal,
    ...changes,
  });
  return {
    ...host,
    caller,
    call: <Args extends z.ZodObject, Result>(
      spec: CommandSpec<Args, Result>,
      args: z.input<Args>,
      changes?: Partial<Caller>,
    ) => host.table.call(spec, args, caller(changes)),
    async close() {
      await host.close();
      if (!options.home) rmSync(home, { recursive: true, force: true });
    },
  };
}

export type TestHost = ReturnType<typeof startHost>;
