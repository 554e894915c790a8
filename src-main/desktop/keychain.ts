/** Electron 45 deprecates the synchronous `safeStorage` calls, and Electron 41, which set-up may take, has no others. */
import { safeStorage } from 'electron';

const isAsync = 'encryptStringAsync' in safeStorage;
const isLinux = process.platform === 'linux';

export function hasKeychain(): boolean {
  if (!isAsync) return safeStorage.isEncryptionAvailable();
  return !isLinux || safeStorage.getSelectedStorageBackend() !== 'basic_text';
}

/** Null without a keychain. */
export async function seal(text: string): Promise<Buffer | null> {
  if (!hasKeychain()) return null;
  if (!isAsync) return safeStorage.encryptString(text);
  if (!(await safeStorage.isAsyncEncryptionAvailable())) return null;
  const sealed = await safeStorage.encryptStringAsync(text);
  // On Linux, Chromium marks with `v10` what it sealed with its built-in key, which anyone has.
  return isLinux && sealed.toString('latin1', 0, 3) === 'v10' ? null : sealed;
}

export async function unseal(sealed: Buffer): Promise<string> {
  return isAsync ? (await safeStorage.decryptStringAsync(sealed)).result : safeStorage.decryptString(sealed);
}
