import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export const repository = resolve(import.meta.dirname, '../..');

let scratch: string | undefined;

/** A new folder, removed when the test process ends. */
export function temporaryFolder() {
  if (!scratch) {
    const root = (scratch = mkdtempSync(join(tmpdir(), 'tapscope-test-')));
    process.on('exit', () => rmSync(root, { recursive: true, force: true }));
  }
  return mkdtempSync(join(scratch, 'x'));
}

/** Keeps a test away from the developer's own adb server, keys, data folder and model. */
export function isolatedEnv(home: string, more: Record<string, string> = {}): Record<string, string> {
  const inherited = Object.entries(process.env).filter(
    ([name]) =>
      !/^(TAPSCOPE_(MODEL|TOKEN|FLOWS|TREE_SOURCE|CA_FILE)|MIDSCENE_|OPENAI_|ANDROID_|ELECTRON_RUN_AS_NODE)/.test(
        name,
      ),
  );
  return {
    ...(Object.fromEntries(inherited) as Record<string, string>),
    HOME: home,
    ...(process.platform === 'win32' && { USERPROFILE: home }),
    TAPSCOPE_HOME: home,
    TAPSCOPE_USB: '0',
    TAPSCOPE_LOCAL_SERVERS: '',
    ADB_SERVER_SOCKET: `localfilesystem:${join(home, 'no-adb-server')}`,
    ...more,
  };
}
