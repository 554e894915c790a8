import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { type Message, Rpc } from '../../src-main/virtual-phone/rpc';
import { isolatedEnv, temporaryFolder } from '../support/environment';
import type { Rig } from './rig';

/** Times are taken in the peer's own process, so that talking to it costs it nothing. */
export interface Midscene {
  connect(address: string, options: { video: boolean; waitAfterAction?: number }): void;
  /** The device's own click, its shortest path. Returns when it was called. */
  click(x: number, y: number): number;
  /** The agent's Tap action on a box of one screenshot pixel. */
  tapPixel(x: number, y: number): void;
  screenshot(): { milliseconds: number; dataUrl: string };
  act(prompt: string): number;
  close(): void;
}

/** Runs `work` with Midscene in a process of its own. Null unless `TAPSCOPE_MIDSCENE` names its package folder. */
export async function withMidscene<T>(
  rig: Rig,
  options: { video: boolean; waitAfterAction?: number; modelUrl?: string },
  work: (midscene: Rpc<Midscene>['remote']) => Promise<T>,
): Promise<T | null> {
  if (!process.env.TAPSCOPE_MIDSCENE) return null;
  const home = temporaryFolder();
  const child = fork(join(import.meta.dirname, 'midscene-process.ts'), {
    cwd: home,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    env: isolatedEnv(home, {
      ...rig.server.env,
      TMPDIR: home,
      TSX_TSCONFIG_PATH: join(import.meta.dirname, '../tsconfig.json'),
      MIDSCENE_ADB_PATH: 'adb',
      MIDSCENE_ADB_REMOTE_PORT: String(rig.server.port),
      MIDSCENE_MODEL_BASE_URL: options.modelUrl ?? `http://127.0.0.1:${rig.server.port}`,
      MIDSCENE_MODEL_API_KEY: 'none',
      MIDSCENE_MODEL_NAME: 'scripted',
      MIDSCENE_MODEL_FAMILY: 'gpt-5',
    }),
  });
  const rpc = new Rpc<Midscene>((message) => child.send(message), {});
  const exited = once(child, 'exit').then(() => rpc.close(new Error('Midscene exited.')));
  child.on('message', (message) => void rpc.receive(message as Message));
  try {
    await rpc.remote.connect(rig.phone.address, options);
    const result = await work(rpc.remote);
    await rpc.remote.close();
    return result;
  } finally {
    child.kill();
    await exited;
  }
}
