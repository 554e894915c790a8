import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { requireElectron, sandboxSwitches } from '../../src-main/setup/electron-process';
import type { PhoneControl, ReceivedInput, ShellReply } from '../../src-main/virtual-phone/contract';
import type { Fault } from '../../src-main/virtual-phone/faults';
import type { PaceName } from '../../src-main/virtual-phone/pace';
import type { Profile } from '../../src-main/virtual-phone/profiles';
import type { Remote } from '../../src-main/virtual-phone/rpc';
import { socketRpc } from '../../src-main/virtual-phone/socket-rpc';

export type * from '../../src-main/virtual-phone/contract';
export type { PaceName, PaceOptions } from '../../src-main/virtual-phone/pace';
export type * from '../../src-main/virtual-phone/staging';
export type { Fault, Profile };

const inRepository = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const electronPath = requireElectron();
export const scrcpyServerPath = inRepository('.runtime/scrcpy-server');
const mainPath = inRepository('out/virtual-phone/main.js');

export interface VirtualPhoneOptions {
  profile?: Profile;
  pace?: PaceName;
  replay?: { picture: string; tree: string };
  faults?: Fault[];
  port?: number;
}

/** Returning undefined leaves the command to the phone. */
export type ShellScript = (argv: string[]) => ShellReply | undefined | Promise<ShellReply | undefined>;

export interface VirtualPhone extends Remote<PhoneControl> {
  /** `127.0.0.1:PORT` */
  address: string;
  port: number;
  pid: number;
  /**
   * Scripts every simple command that matches, after the phone's shell has split and unquoted it: a string
   * matches the start of the words joined by spaces. The newest script wins; `reset` forgets them all.
   */
  onShell(pattern: string | RegExp, reply: string | ShellReply | ShellScript): Promise<void>;
  /** Where fingers came down, in display pixels. */
  taps(): Promise<{ x: number; y: number }[]>;
  /** The key code of every key that went down. */
  keys(this: void): Promise<number[]>;
  pointersDown(): Promise<{ display: number; pointer: number; x: number; y: number }[]>;
  stop(): Promise<void>;
}

export function spawnVirtualPhone(args: string[]) {
  if (!existsSync(mainPath)) throw new Error('The virtual phone is not built. Run `npm run build:phone`.');
  const { ELECTRON_RUN_AS_NODE: _runAsNode, ...env } = process.env;
  const switches = [
    '--log-level=3',
    ...sandboxSwitches(),
    ...(process.platform === 'linux' ? ['--ozone-platform=headless'] : []),
  ];
  return spawn(electronPath, [mainPath, ...switches, '--exit-with-stdin', '--for-tests', ...args], { env });
}

export async function startVirtualPhone(options: VirtualPhoneOptions = {}): Promise<VirtualPhone> {
  const child = spawnVirtualPhone([
    ...['--port', String(options.port ?? 0), '--profile', options.profile ?? 'phone'],
    ...['--pace', options.pace ?? 'quick'],
    ...(options.replay ? ['--replay', options.replay.picture, options.replay.tree] : []),
    ...(options.faults ?? []).flatMap((fault) => ['--fault', fault]),
  ]);
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));
  const exited = once(child, 'exit');
  const line = await Promise.race([
    // On Windows, Electron prints an empty line first.
    new Promise<string>((resolve) =>
      createInterface({ input: child.stdout }).on('line', (text) => text.startsWith('{') && resolve(text)),
    ),
    exited.then(([code]) => Promise.reject(new Error(`The virtual phone exited with ${code}: ${stderr}`))),
  ]);
  const { port, controlPort } = JSON.parse(line);

  const scripts: ShellScript[] = [];
  const socket = connect(controlPort, '127.0.0.1');
  const { remote } = socketRpc<PhoneControl & { script(source: string, flags: string, id: number): void }>(
    socket,
    { runScript: (id: number, argv: string[]) => scripts[id]?.(argv) },
  );

  const own = {
    address: `127.0.0.1:${port}`,
    port,
    pid: child.pid,
    onShell(pattern: string | RegExp, reply: string | ShellReply | ShellScript) {
      const { source, flags } =
        typeof pattern === 'string' ? new RegExp(`^${pattern.replace(/\W/g, '\\$&')}`) : pattern;
      const fixed = typeof reply === 'string' ? { stdout: reply } : reply;
      return remote.script(
        source,
        flags,
        scripts.push(typeof fixed === 'function' ? fixed : () => fixed) - 1,
      );
    },
    taps: async () =>
      (await remote.inputs()).flatMap((input: ReceivedInput) =>
        input.kind === 'touch' && input.action === 'down' ? [{ x: input.x, y: input.y }] : [],
      ),
    keys: async () =>
      (await remote.inputs()).flatMap((input: ReceivedInput) =>
        input.kind === 'key' && input.action === 'down' ? [input.keycode] : [],
      ),
    pointersDown: async () => (await remote.resources()).pointersDown,
    async stop() {
      socket.destroy();
      child.stdin.end();
      await exited;
    },
  };
  return Object.setPrototypeOf(own, remote);
}
