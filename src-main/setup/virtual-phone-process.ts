import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { logged } from '@main/support/debug-log';
import { TapscopeError } from '@shared/errors';
import { spawnElectron } from './electron-process';

/** The argument that makes the app's entry run the virtual phone instead of the console. */
export const virtualPhoneRole = '--virtual-phone';

export interface RunningPhone {
  address: string;
  port: number;
  /** Resolves to the exit code. */
  exited: Promise<number | null>;
  stop(): Promise<void>;
}

/** The phone ends with this process, however that ends, because it watches its standard input. */
export async function launchVirtualPhone(args: string[]): Promise<RunningPhone> {
  const headless = process.platform === 'linux' ? ['--ozone-platform=headless'] : [];
  // Windows lets a profile be deleted only once its Chromium has ended, so that is done from here.
  const profile = await mkdtemp(join(tmpdir(), 'tapscope-phone-'));
  const electron = spawnElectron(
    [...headless, '--log-level=3', `--user-data-dir=${profile}`],
    [virtualPhoneRole, '--exit-with-stdin', ...args],
  );
  const { stdin, stdout } = electron.child;
  const exited = electron.exited.finally(() =>
    rm(profile, { recursive: true, force: true, maxRetries: 5 }).catch(
      logged('remove the virtual phone’s profile'),
    ),
  );

  for await (const line of createInterface({ input: stdout })) {
    if (!line.startsWith('{')) continue;
    const { port } = JSON.parse(line) as { port: number };
    const stop = async (): Promise<void> => {
      stdin.end();
      await exited;
    };
    stdout.resume();
    return { address: `127.0.0.1:${port}`, port, exited, stop };
  }
  const code = await exited;
  const { message, cure } = electron.failure();
  throw new TapscopeError(code === 2 ? 'usage' : 'failed', message, { cure });
}
