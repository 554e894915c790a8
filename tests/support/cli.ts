import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { isolatedEnv, repository, temporaryFolder } from './environment';

export const cliPath = join(repository, 'scripts/tapscope.mjs');

export interface CliOptions {
  home?: string;
  cwd?: string;
  env?: Record<string, string>;
}

/** Starts the built command line. `done` resolves when it has ended. */
export function spawnCli(args: string[], { home = temporaryFolder(), cwd = home, env }: CliOptions = {}) {
  const child = spawn(process.execPath, [cliPath, ...args], { cwd, env: isolatedEnv(home, env) });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const done = once(child, 'close').then(([code]) => ({
    code: code as number | null,
    ...output,
    home,
    json: () => JSON.parse(output.stdout),
  }));
  return { child, output, done, home };
}

export function cli(args: string[], options?: CliOptions) {
  return spawnCli(args, options).done;
}
