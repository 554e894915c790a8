import { existsSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { z } from 'zod';
import { logged } from '@main/support/debug-log';
import { replaceFile } from '@main/support/write-output';
import { TapscopeError } from '@shared/errors';
import type { Secrets } from '@shared/settings/section';
import { readKept } from '@main/support/json';
import { hasKeychain, seal, unseal } from './keychain';

const fileSchema = z.object({ version: z.literal(1), secrets: z.record(z.string(), z.base64()) });

/** `secrets.json`, each value encrypted by the system's keychain. Without one, nothing is written. */
export class KeychainSecrets implements Secrets {
  readonly #path: string;
  readonly #known = new Map<string, string | null>();
  readonly #writing = pLimit(1);

  constructor(home: string) {
    this.#path = join(home, 'secrets.json');
  }

  get lasting(): boolean {
    return hasKeychain();
  }

  /** Opens what is stored. A key sealed by another keychain counts as absent, so that a new one can be entered. */
  async load(): Promise<void> {
    for (const [name, sealed] of Object.entries(this.#read())) {
      if (this.#known.has(name)) continue;
      const value = await unseal(Buffer.from(sealed, 'base64')).catch(logged('open a saved key', null));
      if (value !== null && !this.#known.has(name)) this.#known.set(name, value);
    }
  }

  get(name: string): string | null {
    // A keychain that was locked may be open by the next try.
    if (!this.#known.has(name) && name in this.#read()) void this.load().catch(logged('read saved keys'));
    return this.#known.get(name) ?? null;
  }

  set(name: string, value: string | null): Promise<void> {
    return this.#writing(async () => {
      await this.load();
      const { [name]: previous, ...secrets } = this.#read();
      const sealed = value === null ? null : await seal(value);
      if (sealed) secrets[name] = sealed.toString('base64');
      if (sealed || previous !== undefined)
        await replaceFile(this.#path, JSON.stringify({ version: 1, secrets }), { mode: 0o600 });
      this.#known.set(name, value);
    });
  }

  #read(): Record<string, string> {
    if (!existsSync(this.#path)) return {};
    const stored = readKept(this.#path, fileSchema);
    if (stored) return stored.secrets;
    throw new TapscopeError('unreadable-file', `${this.#path} is damaged, or from a newer Tapscope.`, {
      cure: 'Update Tapscope, or remove the file and enter the keys again.',
    });
  }
}
