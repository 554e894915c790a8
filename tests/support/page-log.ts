import { expect, onTestFinished } from 'vitest';
import { followLog } from '@shared/commands/logs';
import { logBatches, type LogEntry } from '@shared/logs';
import type { TestHost } from './host';

/** As the Logs pane does, for the rest of the test. Gives the pages' lines so far. */
export function followPageLog(host: TestHost) {
  const entries: LogEntry[] = [];
  const following = new AbortController();
  const stop = host.bus.subscribe(logBatches, (batch) => entries.push(...JSON.parse(batch.entries)));
  const followed = host.call(followLog, { followId: 'web' }, { signal: following.signal });
  onTestFinished(async () => {
    following.abort();
    stop();
    await followed.catch((error) => expect(error).toMatchObject({ code: 'stopped' }));
  });
  return () => pageLines(entries);
}

export const pageLines = (entries: LogEntry[]) =>
  entries.flatMap(({ tag, message }) => (tag.startsWith('Web') ? `${tag} ${message}` : [])).join('\n');
