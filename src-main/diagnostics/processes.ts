import type { AdbLink } from '@main/adb/link';
import { TapscopeError } from '@shared/errors';

export interface DeviceProcess {
  pid: number;
  name: string;
}

export function parseProcesses(output: string): DeviceProcess[] {
  const rows = output.split('\n').map((line) => line.trim().split(/\s+/));
  const column = rows.find((words) => words.includes('PID'))?.indexOf('PID');
  if (column === undefined) return [];
  return rows
    .filter((words) => words.length > column + 1 && /^\d+$/.test(words[column] ?? ''))
    .map((words) => ({ pid: Number(words[column]), name: words.at(-1) ?? '' }));
}

export async function listProcesses(adb: AdbLink, signal?: AbortSignal): Promise<DeviceProcess[]> {
  // Before Android 8, ps takes no options and lists everything.
  for (const words of [['ps', '-A', '-o', 'PID,NAME'], ['ps']]) {
    const processes = parseProcesses((await adb.run(words, { signal, timeoutMs: 10_000 })).stdout);
    if (processes.length > 0) return processes;
  }
  throw new TapscopeError('failed', 'The device did not list its processes.', {
    cure: 'Give a pid in place of the package.',
  });
}
