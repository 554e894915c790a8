import { once } from 'node:events';
import { statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { implement } from '@main/commands/command';
import { Gateway } from '@main/host/gateway';
import { socketPath } from '@main/host/protocol';
import { NotBegun, SocketClient } from '@main/host/socket-client';
import { SocketServer } from '@main/host/socket-server';
import { serveHttp } from '@shared/commands/api';
import { listRuns } from '@shared/commands/runs';
import { defineCommand } from '@shared/commands/spec';
import { TapscopeError } from '@shared/errors';
import { cli, spawnCli } from '../support/cli';
import { temporaryFolder } from '../support/environment';
import { startHost } from '../support/host';
import { startVirtualPhone } from '../support/virtual-phone';

const probe = defineCommand<unknown>()('probe', {
  description: 'For this test',
  args: { end: z.enum(['answer', 'fail', 'hang']) },
  risk: 'read',
  cli: {},
});

const cleanUps: Array<() => unknown> = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

const caller = (more = {}) =>
  ({
    surface: 'cli',
    actor: 'person',
    cwd: '/somewhere',
    env: {},
    signal: new AbortController().signal,
    ...more,
  }) as const;

async function isHosted(home: string) {
  const client = await SocketClient.connect(home);
  client?.close();
  return client !== null;
}

async function startConsoleHost(home = temporaryFolder()) {
  const host = startHost({ home });
  const hanging: AbortSignal[] = [];
  host.table.add([
    implement(probe, async (args, context) => {
      context.progress('half way', 0.5);
      if (args.end === 'fail') throw new TapscopeError('jammed', 'It jammed.', { cure: 'Unjam it.' });
      if (args.end === 'answer') return { path: context.path('a.png'), bytes: Uint8Array.of(0, 255) };
      hanging.push(context.signal);
      return new Promise(() => {});
    }),
  ]);
  const server = await SocketServer.listen(home, { table: host.table, makeWay: () => false });
  cleanUps.push(
    () => host.close(),
    () => server?.close(),
  );
  return { home, server, hanging };
}

describe('the one host', () => {
  test.each([0, 50])('a call that comes %i ms after the host has left can be made again', async (ms) => {
    const { home, server } = await startConsoleHost();
    const client = (await SocketClient.connect(home))!;
    server!.close();
    if (ms > 0) await sleep(ms);
    const caller = { surface: 'cli', actor: 'person', signal: new AbortController().signal } as const;
    await expect(client.call('probe', { end: 'answer' }, caller as any)).rejects.toThrow(NotBegun);
  });

  test("a forwarded call keeps the caller's folder, and brings back bytes, progress and cures", async () => {
    const { home } = await startConsoleHost();
    const gateway = new Gateway(home, { longLived: false });
    const progress: unknown[] = [];
    const result = await gateway.call(
      probe,
      { end: 'answer' },
      caller({ progress: (...told: unknown[]) => progress.push(told) }),
    );
    expect(result).toEqual({ path: '/somewhere/a.png', bytes: Buffer.of(0, 255) });
    expect(progress).toEqual([['half way', 0.5]]);
    await expect(gateway.call(probe, { end: 'fail' }, caller())).rejects.toMatchObject({
      code: 'jammed',
      cure: 'Unjam it.',
    });
    await expect(
      gateway.callByName('probe', { end: 'answer' }, caller({ surface: 'mcp' })),
    ).rejects.toMatchObject({
      code: 'usage',
    });
    if (process.platform !== 'win32') expect(statSync(dirname(socketPath(home))).mode & 0o777).toBe(0o700);
  });

  test('another process cannot call what only the window may', async () => {
    const { home } = await startConsoleHost();
    const approve = async (more: object) => {
      const client = (await SocketClient.connect(home))!;
      const call = client.call('control.answer', { id: 'a', decision: 'approve' }, caller(more));
      return call.finally(() => client.close());
    };
    await expect(approve({})).rejects.toThrow('There is no command "control.answer"');
    await expect(approve({ surface: 'window' })).rejects.toMatchObject({ code: 'host-closed' });
  });

  test("a listener that does not know the user's key is sent no call and no environment", async () => {
    const home = temporaryFolder();
    let heard = '';
    const stranger = createServer((socket) =>
      socket.on('data', (data) => {
        heard += data;
        socket.write(`${JSON.stringify({ type: 'result', id: 0, value: 'a guess' })}\n`);
      }),
    );
    await once(stranger.listen(socketPath(home)), 'listening');
    cleanUps.push(() => stranger.close());
    const call = new Gateway(home, { longLived: false }).call(
      listRuns,
      {},
      caller({ env: { KEY: 'hunter2' } }),
    );
    await expect(call).rejects.toMatchObject({ code: 'unsafe-socket' });
    expect(Object.keys(JSON.parse(heard))).toEqual(['type', 'id', 'challenge']);
  });

  test('a caller that goes away stops its call', async () => {
    const { home, hanging } = await startConsoleHost();
    const client = (await SocketClient.connect(home))!;
    const call = client.call('probe', { end: 'hang' }, caller());
    await expect.poll(() => hanging).toHaveLength(1);
    client.close();
    await expect(call).rejects.toMatchObject({ code: 'host-closed' });
    await expect.poll(() => hanging[0]?.aborted).toBe(true);
  });

  test('nobody can pass for the window', async () => {
    const { home } = await startConsoleHost();
    const client = (await SocketClient.connect(home))!;
    await expect(
      client.call('probe', { end: 'answer' }, caller({ surface: 'window' }), 'cli'),
    ).rejects.toMatchObject({ code: 'host-closed' });
  });

  test('a host without a window makes way for a console, and hosts again after it', async () => {
    const home = temporaryFolder();
    const gateway = new Gateway(home, { longLived: true });
    cleanUps.push(() => gateway.close());
    expect(await gateway.call(listRuns, {}, caller())).toEqual([]);
    expect((await startConsoleHost(home)).server).toBeNull();

    const client = (await SocketClient.connect(home))!;
    expect(await client.makeWay(undefined)).toBe(true);
    const { server } = await startConsoleHost(home);
    expect(await gateway.call(probe, { end: 'answer' }, caller())).toHaveProperty('path');

    server!.close();
    await expect(gateway.call(probe, { end: 'answer' }, caller())).rejects.toMatchObject({ code: 'usage' });
    expect((await startConsoleHost(home)).server).toBeNull();
  });

  test('the socket of a killed host is passed over, then replaced', async () => {
    const { child, done, home } = spawnCli(['serve', '--port', '0']);
    await expect.poll(() => isHosted(home)).toBe(true);
    child.kill('SIGKILL');
    await done;
    expect((await cli(['devices', '--json'], { home })).json().devices).toEqual([]);
    expect((await startConsoleHost(home)).server).not.toBeNull();
  });

  test.each(['no host', 'a killed host'])(
    'of processes that start together after %s, one hosts',
    async (before) => {
      const home = temporaryFolder();
      if (before === 'a killed host' && process.platform !== 'win32') writeFileSync(socketPath(home), '');
      const gateways = Array.from({ length: 4 }, () => new Gateway(home, { longLived: true }));
      cleanUps.push(() => Promise.all(gateways.map((gateway) => gateway.close())));
      await Promise.all(gateways.map((gateway) => gateway.call(listRuns, {}, caller())));
      // A job is known only to the host that runs it.
      const agent = caller({ surface: 'mcp', actor: 'outside-agent', session: { id: 'one' } });
      const { job } = (await gateways[0]!.callByName('jobs.start', { tool: 'runs_recent' }, agent)) as any;
      for (const gateway of gateways)
        expect(await gateway.callByName('jobs.poll', { job }, agent)).toMatchObject({ state: 'done' });
    },
  );

  test('a call that a leaving host has not read is made again', async () => {
    const home = temporaryFolder();
    const leaving = createServer({ pauseOnConnect: true }, (socket) => {
      leaving.close();
      socket.destroy();
    });
    await once(leaving.listen(socketPath(home)), 'listening');
    const gateway = new Gateway(home, { longLived: false });
    cleanUps.push(() => gateway.close());
    expect(await gateway.call(listRuns, {}, caller())).toEqual([]);
  });

  test('a run with no console is the host: it can be stopped, keeps its phone, and sees the calls of others out', async () => {
    const home = temporaryFolder();
    const [phone, other] = await Promise.all([startVirtualPhone(), startVirtualPhone()]);
    writeFileSync(
      join(home, 'long.yaml'),
      'steps:\n  - key: HOME\n  - wait: 50000\n  - wait: 50000\n  - key: BACK\n',
    );
    const start = (...words: string[]) => {
      const started = spawnCli([...words, '--json'], { home, env: { TAPSCOPE_TOKEN: 'token' } });
      cleanUps.push(() => started.child.kill('SIGKILL'));
      return started;
    };
    cleanUps.unshift(() => Promise.all([phone.stop(), other.stop()]));

    const first = start('run', 'long.yaml', '--device', phone.address);
    await expect.poll(() => first.output.stderr).toContain('HOME: done');
    const second = await start('run', 'long.yaml', '--device', phone.address).done;
    expect(second.json().runs[0].error.code).toBe('busy');

    const guest = start('run', 'long.yaml', '--device', other.address);
    const serve = start('serve', '--port', '0');
    await expect.poll(() => guest.output.stderr).toContain('HOME: done');
    await expect.poll(() => serve.output.stdout).toContain('url');
    expect((await start('stop', '--device', phone.address).done).json().stopped).toBeGreaterThan(0);
    await expect.poll(() => first.output.stderr).toContain('Waiting for the calls');
    expect(JSON.parse(first.output.stdout).outcome).toBe('stopped');
    expect(guest.child.exitCode).toBeNull();

    expect((await start('stop').done).json().stopped).toBeGreaterThan(0);
    expect((await guest.done).json().outcome).toBe('stopped');
    expect((await first.done).code).toBe(1);
    const { url } = JSON.parse(serve.output.stdout);
    await expect.poll(async () => (await fetch(`${url}/api/openapi.json`)).status).toBe(401);
    expect((await phone.inputs()).filter(({ kind }) => kind === 'key')).toHaveLength(2);
  });

  test.each(['is open', 'has closed'])(
    'any call that lasts can be stopped while a console that opened since %s',
    async (state) => {
      const phone = await startVirtualPhone();
      const { home, done } = spawnCli(['wait', '50000', '--json', '--device', phone.address]);
      cleanUps.push(() => phone.stop());
      await expect.poll(() => isHosted(home)).toBe(true);
      const client = (await SocketClient.connect(home))!;
      await client.makeWay(undefined).finally(() => client.close());
      const host = startHost({ home });
      cleanUps.push(() => host.close());
      const called = vi.spyOn(host.table, 'callByName');
      const server = await SocketServer.listen(home, { table: host.table, makeWay: () => false });
      cleanUps.push(() => server?.close());
      expect(server).not.toBeNull();
      if (state === 'has closed') {
        await expect.poll(() => called.mock.calls.length).toBeGreaterThan(0);
        server!.close();
      }
      await expect
        .poll(async () => (await cli(['stop', '--json'], { home })).json().stopped)
        .toBeGreaterThan(0);
      expect((await done).json().error.code).toBe('stopped');
    },
  );

  /** `serve` runs in a host that goes, and leaves its port taken. */
  async function serveInDyingHost() {
    const home = temporaryFolder();
    const holder = createServer();
    await once(holder.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(holder.address() as any).port}`;
    const host = startHost({ home });
    host.table.remove(serveHttp.name);
    host.table.add([implement(serveHttp, (_, { progress }) => new Promise(() => progress(url)))]);
    const server = await SocketServer.listen(home, { table: host.table, makeWay: () => false });
    const serve = spawnCli(['serve', '--port', '0', '--json'], { home });
    cleanUps.push(
      () => host.close(),
      () => holder.close(),
      () => serve.child.kill(),
    );
    await once(serve.child.stdout, 'data');
    server!.close();
    return { ...serve, holder, url };
  }

  test('`serve` waits for a closing host to let its port go', async () => {
    const { home, holder, url } = await serveInDyingHost();
    await expect.poll(() => isHosted(home)).toBe(true);
    await sleep(1000);
    holder.close();
    await expect.poll(async () => (await fetch(`${url}/api/status`)).status).toBe(401);
  });

  test('`serve` names a port that stays taken', async () => {
    const { code, stderr } = await (await serveInDyingHost()).done;
    expect(code).toBe(1);
    expect(stderr).toMatch(/Port \d+ cannot be opened/);
  });
});
