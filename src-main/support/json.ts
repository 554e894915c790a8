import { readFileSync } from 'node:fs';
import type { z } from 'zod';
import { logFailure } from './debug-log';

/** Bytes become base64. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, function (this: Record<string, unknown>, key, converted: unknown) {
    const original = this[key];
    return original instanceof Uint8Array ? Buffer.from(original).toString('base64') : converted;
  });
}

/** For a file that Tapscope can do without. Null when it is absent, damaged or of another version. */
export function readKept<Value>(path: string, schema: z.ZodType<Value>): Value | null {
  try {
    return schema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') logFailure('read a kept file', error);
    return null;
  }
}
