import { TextLogReader } from '@main/diagnostics/logcat/parse';
import { querySavedLog } from '@main/diagnostics/logcat/query';
import type { LogEntry } from '@shared/logs';

export function parseLog(text: string): { entries: LogEntry[]; unparsed: number } {
  const entries: LogEntry[] = [];
  const reader = new TextLogReader((entry) => entries.push(entry));
  reader.write(text);
  return { unparsed: reader.end(), entries };
}

/** The result of a query, with its entries gathered. */
export async function readSavedLog(...query: Parameters<typeof querySavedLog>) {
  const { readEntries, ...rest } = await querySavedLog(...query);
  const entries: LogEntry[] = [];
  await readEntries((entry) => entries.push(entry));
  return { entries, ...rest };
}
