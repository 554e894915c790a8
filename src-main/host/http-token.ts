import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from '@main/support/write-output';
import { TapscopeError } from '@shared/errors';

const prefix = 'tapscope-v1-';

/** `TAPSCOPE_TOKEN`, or else one that is made once and kept where only the user can read it. */
export async function apiToken(
  home: string,
  env: Record<string, string | undefined>,
  renew = false,
): Promise<{ token: string; fromEnvironment: boolean }> {
  const given = env.TAPSCOPE_TOKEN?.trim();
  if (given) return { token: given, fromEnvironment: true };
  const path = join(home, 'http-token');
  if (renew || !existsSync(path))
    await replaceFile(path, `${prefix}${randomBytes(24).toString('base64url')}\n`, { mode: 0o600 });
  const token = readFileSync(path, 'utf8').trim();
  if (token.startsWith(prefix) && token.length > prefix.length) return { token, fromEnvironment: false };
  throw new TapscopeError('unreadable-file', `${path} holds no token of this version of Tapscope.`, {
    cure: 'Delete it to get a new one, or set TAPSCOPE_TOKEN.',
  });
}
