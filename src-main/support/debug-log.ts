/** The file that keeps the lines of `@shared/failures`, for the doctor's report. */
import { appendFileSync, existsSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sendFailuresTo } from '@shared/failures';

export { logFailure, logged } from '@shared/failures';

const maxBytes = 256 * 1024;
const repeatMs = 60_000;
const writtenAt = new Map<string, number>();
let file: string | null = null;

export function openDebugLog(home: string): void {
  file = join(home, 'debug.log');
  writtenAt.clear();
  sendFailuresTo(writeFailure);
}

export function writeFailure(line: string): void {
  if (!file || performance.now() - (writtenAt.get(line) ?? -Infinity) < repeatMs) return;
  writtenAt.set(line, performance.now());
  try {
    appendFileSync(file, `${new Date().toISOString()} ${line}\n`, { mode: 0o600 });
    if (statSync(file).size > maxBytes) renameSync(file, `${file}.old`);
  } catch {
    // There is nowhere left to say so.
  }
}

/** The newest lines, of every process that has this data folder. */
export function recentFailures(count: number): string[] {
  const parts = file ? [`${file}.old`, file].filter((part) => existsSync(part)) : [];
  return parts.flatMap((part) => readFileSync(part, 'utf8').split('\n').filter(Boolean)).slice(-count);
}
