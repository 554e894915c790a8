/**
 * Failures that nobody is told of, so that a report from a real phone can be explained. An error's message may quote
 * what was typed, so it is never written: a line holds a fixed phrase, the error's class and code, and function names.
 */
import { appendFileSync, existsSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** A string literal. A value of type `string`, which could hold a secret, does not compile. */
type Fixed<Text extends string> = {} extends Record<Text, 1> ? never : Text;

const maxBytes = 256 * 1024;
const repeatMs = 60_000;
const writtenAt = new Map<string, number>();
let file: string | null = null;

export function openDebugLog(home: string): void {
  file = join(home, 'debug.log');
  writtenAt.clear();
}

function describe(error: unknown, depth = 0): string {
  if (!(error instanceof Error)) return typeof error;
  const { code } = error as { code?: unknown };
  const trace = error.stack?.slice(error.stack.indexOf(error.message) + error.message.length) ?? '';
  const frames = trace.matchAll(/^ {4}at (?:async )?([\w.#$<>]+) \(/gm);
  const where = Array.from(frames, ([, name]) => name).slice(0, 3);
  return [
    error.constructor.name,
    typeof code === 'string' && /^[\w-]+$/.test(code) && code,
    where.length > 0 && `at ${where.join(' < ')}`,
    error.cause !== undefined && depth < 2 && `from ${describe(error.cause, depth + 1)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** `what` names the work that failed, as in "lift fingers". A stop is no failure, and is left out. */
export function logFailure<Text extends string>(what: Fixed<Text>, error: unknown): void {
  const { name, code } = (error ?? {}) as { name?: unknown; code?: unknown };
  if (!file || name === 'AbortError' || code === 'stopped') return;
  const line = `${what}: ${describe(error)}`;
  if (performance.now() - (writtenAt.get(line) ?? -Infinity) < repeatMs) return;
  writtenAt.set(line, performance.now());
  try {
    appendFileSync(file, `${new Date().toISOString()} ${line}\n`, { mode: 0o600 });
    if (statSync(file).size > maxBytes) renameSync(file, `${file}.old`);
  } catch {
    // There is nowhere left to say so.
  }
}

/** For `.catch`: logs the failure, and gives `fallback` in its place. */
export function logged<Text extends string, const Fallback = undefined>(
  what: Fixed<Text>,
  fallback?: Fallback,
): (error: unknown) => NoInfer<Fallback> {
  return (error) => {
    logFailure(what, error);
    return fallback as Fallback;
  };
}

/** The newest lines, of every process that has this data folder. */
export function recentFailures(count: number): string[] {
  const parts = file ? [`${file}.old`, file].filter((part) => existsSync(part)) : [];
  return parts.flatMap((part) => readFileSync(part, 'utf8').split('\n').filter(Boolean)).slice(-count);
}
