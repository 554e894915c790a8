/** What a process and all of its descendants use, from Linux's /proc. */
import { readdirSync, readFileSync } from 'node:fs';

const TICKS_PER_SECOND = 100;

function read(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    // The process has ended since it was listed.
    return '';
  }
}

/** The fields of `stat` from the state onwards. */
const statOf = (pid: number) =>
  read(`/proc/${pid}/stat`)
    .replace(/^.*\) /s, '')
    .split(' ')
    .map(Number);

function family(root: number): number[] {
  const parents = readdirSync('/proc')
    .map(Number)
    .filter(Boolean)
    .map((pid) => [pid, statOf(pid)[1]] as const);
  const members = [root];
  for (const member of members)
    members.push(...parents.flatMap(([pid, parent]) => (parent === member ? [pid] : [])));
  return members;
}

export function cpuSeconds(root: number): number {
  return (
    family(root)
      .map(statOf)
      .reduce((sum, stat) => sum + (stat[11] ?? 0) + (stat[12] ?? 0), 0) / TICKS_PER_SECOND
  );
}

/** `Pss` divides each shared page among its users; `Rss` counts it in every process. */
export function megabytes(root: number, kind: 'Pss' | 'Rss'): number {
  const pattern = new RegExp(`^${kind}: +(\\d+)`, 'm');
  return (
    family(root).reduce(
      (sum, pid) => sum + Number(pattern.exec(read(`/proc/${pid}/smaps_rollup`))?.[1] ?? 0),
      0,
    ) / 1024
  );
}
