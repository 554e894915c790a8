import { spawnSync } from 'node:child_process';

interface ProgramOptions {
  /** Shows its output instead of returning it. */
  show?: boolean;
  cwd?: string;
  env?: Record<string, string>;
}

/** Runs a program to its end. Throws the reason when it is missing, fails or takes longer than ten minutes. */
export function runProgram(
  program: string,
  args: string[],
  { show = false, cwd, env }: ProgramOptions = {},
): string {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    encoding: 'utf8',
    stdio: ['ignore', show ? 2 : 'pipe', show ? 2 : 'pipe'],
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive', ...env },
    maxBuffer: 64 * 1024 * 1024,
    timeout: 600_000,
    // npm is a batch file on Windows.
    shell: process.platform === 'win32' && program === 'npm',
  });
  if (status === 0) return stdout ?? '';
  if ((error as NodeJS.ErrnoException | undefined)?.code === 'ENOENT')
    throw new Error(`${program} is not installed`);
  const said = (stderr ?? '').split('\n').filter((line) => line.trim() && !/^\s+at /.test(line));
  throw new Error(error?.message ?? (said.slice(0, 6).join(' ') || `${program} ended with ${status}`));
}

/** Null when it fails, for a program that is only asked a question. */
export function askProgram(program: string, args: string[], options?: ProgramOptions): string | null {
  try {
    return runProgram(program, args, options);
  } catch {
    return null;
  }
}

/** `fetch` says only "fetch failed", and keeps the reason in `cause`. */
export function reasonOf(error: unknown): string {
  const { message, cause, code } = error as NodeJS.ErrnoException;
  return cause instanceof Error ? reasonOf(cause) : (message || String(code)).replace(/\.$/, '');
}

export function report(text: string): void {
  process.stderr.write(`[set-up] ${text}\n`);
}
