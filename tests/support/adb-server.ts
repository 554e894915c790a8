import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { type AddressInfo, connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const hasAdb = spawnSync('adb', ['version']).status === 0;

export interface AdbServer {
  port: number;
  /** The value for `ADB_SERVER_SOCKET`. */
  socket: string;
  /** Points `adb`, scrcpy or Tapscope at this server and its private key. */
  env: Record<string, string>;
  /** Runs the `adb` client against this server. */
  adb(...args: string[]): Promise<{ stdout: string; bytes: Buffer; stderr: string; exitCode: number }>;
  /** Connects `host:port` and waits until the device is online. */
  connect(address: string): Promise<void>;
  /** Kills the server. Start another with the same `port` to bring it back. */
  stop(): Promise<void>;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

function accepts(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** Starts the real adb server on a private loopback port, with a home folder of its own. */
export async function startAdbServer(options: { port?: number } = {}): Promise<AdbServer> {
  const port = options.port ?? (await freePort());
  const home = await mkdtemp(join(tmpdir(), 'tapscope-adb-'));
  const socket = `tcp:127.0.0.1:${port}`;
  const env = { HOME: home, ADB_SERVER_SOCKET: socket, ANDROID_ADB_SERVER_PORT: String(port) };
  // Left alone, the server looks for emulators on ports 5555 and up, and for phones on the network.
  const isolated = {
    ADB_LOCAL_TRANSPORT_MAX_PORT: '0',
    ADB_EMU: '0',
    ADB_MDNS: '0',
    ADB_USB: '0',
    TMPDIR: home,
  };
  const server = spawn('adb', ['-L', `tcp:${port}`, 'server', 'nodaemon'], {
    env: { ...process.env, ...env, ...isolated },
    stdio: 'ignore',
  });
  const exited = once(server, 'exit');
  while (!(await accepts(port))) {
    if (server.exitCode !== null) throw new Error(`The adb server exited with ${server.exitCode}.`);
    await sleep(20);
  }

  const adb: AdbServer['adb'] = (...args) =>
    new Promise((resolve) => {
      const settings = { env: { ...process.env, ...env }, encoding: 'buffer', maxBuffer: 2 ** 28 } as const;
      execFile('adb', args, settings, (error, bytes, stderr) =>
        resolve({ stdout: String(bytes), bytes, stderr: String(stderr), exitCode: Number(error?.code ?? 0) }),
      ).stdin?.end();
    });

  return {
    port,
    socket,
    env,
    adb,
    async connect(address) {
      const { stdout } = await adb('connect', address);
      if (!/connected to|authenticate/.test(stdout)) throw new Error(`adb connect: ${stdout}`);
      await adb('-s', address, 'wait-for-device');
    },
    async stop() {
      server.kill('SIGKILL');
      await exited;
      await rm(home, { recursive: true, force: true });
    },
  };
}
