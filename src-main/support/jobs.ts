/** Work that grows with its input. A large one gets a thread, so that the host goes on answering, and can be cancelled. */
import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { deserialize, serialize } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { TapscopeError, type ErrorInfo } from '@shared/errors';
import { installedPath } from './installation';

/** Each is listed in `host/job-thread.ts`. Its input and result are copied between threads. */
export interface Job<Input, Result> {
  name: string;
  run: (input: Input) => Result | Promise<Result>;
}

export type JobAnswer<Result> = { result: Result } | { error: ErrorInfo };

/** A smaller file is read in less time than a thread takes to start. */
const LARGE_BYTES = 128 * 1024;

export const LARGE_NODES = 1000;

/** Parsers make much short-lived garbage, which a roomy young generation collects less often. */
const resourceLimits = { maxYoungGenerationSizeMb: 192 };

const PIECE = 1000;
const PIECES = '#pieces';

const isRecord = (value: unknown): value is Record<string, unknown> =>
  value instanceof Object && Object.getPrototypeOf(value) === Object.prototype;

/** The host would stall while it took in a long list at once. */
export function inPieces(value: unknown): unknown {
  if (isRecord(value))
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, inPieces(each)]));
  if (!Array.isArray(value) || value.length <= PIECE) return value;
  const piece = (_: unknown, at: number): Buffer => serialize(value.slice(at * PIECE, (at + 1) * PIECE));
  return { [PIECES]: Array.from({ length: Math.ceil(value.length / PIECE) }, piece) };
}

async function joined(value: unknown, signal?: AbortSignal): Promise<unknown> {
  if (!isRecord(value)) return value;
  if (!(PIECES in value)) {
    for (const [key, each] of Object.entries(value)) value[key] = await joined(each, signal);
    return value;
  }
  const list: unknown[] = [];
  for (const piece of value[PIECES] as Uint8Array[])
    list.push(...(await nextTurn(deserialize(piece) as unknown[], { signal })));
  return list;
}

export async function isLargeFile(path: string): Promise<boolean> {
  const stats = await stat(path).catch(() => null);
  return (stats?.size ?? 0) > LARGE_BYTES;
}

export async function runJob<Input, Result>(
  job: Job<Input, Result>,
  input: Input,
  { isLarge, signal }: { isLarge: boolean; signal?: AbortSignal },
): Promise<Result> {
  if (!isLarge) return job.run(input);
  const workerData = { name: job.name, input };
  const worker = new Worker(installedPath('out/main/job-thread.cjs'), {
    workerData,
    execArgv: [],
    resourceLimits,
  });
  try {
    const [answer] = (await once(worker, 'message', { signal })) as [JobAnswer<Result>];
    if ('error' in answer) throw TapscopeError.from(answer.error);
    return (await joined(answer.result, signal)) as Result;
  } finally {
    // Nobody waits for what it throws while it is ended.
    void worker.on('error', () => {}).terminate();
  }
}
