/** Android files each crash and ANR in its drop box too, which can be read when the log cannot. */
import type { AdbLink } from '@main/adb/link';
import type { Incident } from '@shared/events';
import { millisecondsOf } from '@shared/logs';
import { redact } from '../redact';
import { describeDropboxEntry, incidentKindOf, parseDropbox, type DropboxEntry } from '../reports/history';

/** Android stops filing the crashes of a process that keeps crashing (DropboxRateLimiter). */
const rateLimit = { entries: 6, ms: 3_600_000 };

function incidentOf(entry: DropboxEntry): Incident {
  const { App, Cause } = describeDropboxEntry(entry);
  const { tag, time, body } = entry;
  return {
    kind: incidentKindOf(tag) ?? 'java-crash',
    package: App ?? null,
    pid: Number(/^PID: (\d+)/m.exec(body)?.[1]) || null,
    time: `${time.slice(5)}.000`,
    summary: redact(Cause ?? tag),
    stack: redact(body).trim().split('\n').slice(0, 200),
  };
}

/** The incidents from the second of a log time on. `whole` is false when there may be others. */
export async function readDropBox(
  adb: AdbLink,
  since: string,
  signal: AbortSignal,
): Promise<{ incidents: Incident[]; whole: boolean }> {
  const read = async (...words: string[]): Promise<DropboxEntry[] | null> =>
    parseDropbox((await adb.run(['dumpsys', 'dropbox', ...words], { signal, maxBytes: 2 ** 20 })).stdout);
  const listed = await read();
  const after = (ms: number): DropboxEntry[] =>
    (listed ?? []).filter(({ time }) => millisecondsOf(`${time}.999`) >= millisecondsOf(since) - ms);
  const incidents: Incident[] = [];
  for (const { time, tag } of after(0))
    incidents.push(...((await read('--print', ...time.split(' '), tag)) ?? []).map(incidentOf));
  const named = incidents.filter((incident) => incident.package !== null);
  const isLimited = after(rateLimit.ms).length >= rateLimit.entries;
  return { incidents, whole: listed !== null && named.length >= after(0).length && !isLimited };
}
