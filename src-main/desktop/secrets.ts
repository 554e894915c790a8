import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { safeStorage } from 'electron';
import { z } from 'zod';
import { replaceFile } from '@main/support/write-output';
import { TapscopeError } from '@shared/errors';
import type { Secrets } from '@shared/settings/section';

const fileSchema = z.object({ version: z.literal(1), secrets: z.record(z.string(), z.base64()) });

/** `secrets.json`, each value encrypted by the system's keychain. Without one, nothing is written. */
export class KeychainSecrets implements Secrets {
  readonly #path: string;
  readonly #known = new Map<string, string | null>();

  constructor(home: string) {
    this.#path = join(home, 'secrets.json');
  }

  get lasting(): boolean {
    return safeStorage.isEncryptionAvailable();
  }

  get(name: string): string | null {
    if (this.#known.has(name)) return this.#known.get(name) ?? null;
    const sealed = this.#read()[name];
    const value = sealed === undefined ? null : this.#open(sealed);
    // A keychain that is locked now may be open at the next try.
    if (sealed === undefined || value !== null) this.#known.set(name, value);
    return value;
  }

  async set(name: string, value: string | null): Promise<void> {
    const { [name]: previous, ...secrets } = this.#read();
    const stored = value !== null && this.lasting;
    if (stored) secrets[name] = safeStorage.encryptString(value).toString('base64');
    if (stored || previous !== undefined) {
      await replaceFile(this.#path, JSON.stringify({ version: 1, secrets }), { mode: 0o600 });
    }
    this.#known.set(name, value);
  }

  /** A key sealed by another keychain counts as absent, so that a new one can be entered. */
  #open(sealed: string): string | null {
    try {
      return safeStorage.decryptString(Buffer.from(sealed, 'base64'));
    } catch {
      return null;
    }
  }

  #read(): Record<string, string> {
    if (!existsSync(this.#path)) return {};
    try {
      return fileSchema.parse(JSON.parse(readFileSync(this.#path, 'utf8'))).secrets;
    } catch {
      throw new TapscopeError('unreadable-file', `${this.#path} is damaged, or from a newer Tapscope.`, {
        cure: 'Update Tapscope, or remove the file and enter the keys again.',
      });
    }
  }
}
