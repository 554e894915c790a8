import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** Output of real phones. It lives beside the project, and tests that need it skip where it is absent. */
const root = process.env.TAPSCOPE_CAPTURES ?? resolve(import.meta.dirname, '../../../shared/captures');

export const hasCaptures = existsSync(root);

export function capture(...parts: string[]) {
  return join(root, ...parts);
}

export function captures(folder: string, pattern = /./) {
  if (!hasCaptures) return [];
  return readdirSync(capture(folder))
    .filter((name) => pattern.test(name))
    .sort()
    .map((name) => capture(folder, name));
}
