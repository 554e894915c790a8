import { createPrivateKey, generateKeyPair } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { AdbCredentialStore, AdbPrivateKey } from '@yume-chan/adb';
import { createOnce } from '@main/support/create-once';
import { TapscopeError } from '@shared/errors';
import { logFailure } from '@main/support/debug-log';

async function readKey(path: string): Promise<AdbPrivateKey | null> {
  try {
    const key = createPrivateKey(await readFile(path));
    if (key.asymmetricKeyDetails?.modulusLength !== 2048) return null;
    return { buffer: key.export({ type: 'pkcs8', format: 'der' }), name: `tapscope@${hostname()}` };
  } catch (error) {
    logFailure('read an ADB key', error);
    return null;
  }
}

/** adb's key comes first, so that a phone that trusts adb does not ask again. It is only ever read. */
export function credentialStore(userHome: string, dataFolder: string): AdbCredentialStore {
  const ownPath = join(dataFolder, 'adbkey');
  return {
    async *iterateKeys() {
      for (const path of [join(userHome, '.android', 'adbkey'), ownPath]) {
        const key = await readKey(path);
        if (key) yield key;
      }
    },
    async generateKey() {
      const { privateKey } = await promisify(generateKeyPair)('rsa', { modulusLength: 2048 });
      createOnce(ownPath, privateKey.export({ type: 'pkcs8', format: 'pem' }));
      const key = await readKey(ownPath);
      if (key) return key;
      throw new TapscopeError('unreadable-file', `The ADB key ${ownPath} cannot be read.`, {
        cure: 'Delete it, and Tapscope makes a new one.',
      });
    },
  };
}
