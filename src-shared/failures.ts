/**
 * Failures that nobody is told of, so that a report from a real phone can be explained. An error's message may quote
 * what was typed, so it is never written: a line holds a fixed phrase, the error's class and code, and function names.
 */

/** A string literal. A value of type `string`, which could hold a secret, does not compile. */
type Fixed<Text extends string> = {} extends Record<Text, 1> ? never : Text;

let write: ((line: string) => void) | undefined;

/** Each process, page and worker says once how its lines reach the debug log. */
export function sendFailuresTo(sink: (line: string) => void): void {
  write = sink;
}

function describe(error: unknown, depth = 0): string {
  if (!(error instanceof Error)) return typeof error;
  const code = error instanceof DOMException ? error.name : (error as { code?: unknown }).code;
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
  if (name !== 'AbortError' && code !== 'stopped') write?.(`${what}: ${describe(error)}`);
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
