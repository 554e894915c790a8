import { expect, test } from 'vitest';
import type { AdbLink } from '@main/adb/link';
import { disconnectedError } from '@main/adb/problems';
import { LogTail } from '@main/diagnostics/logcat/tail';

/** Follows a link that is always back at once, on which `start` gives the output of each logcat. */
async function follow(start: (count: number) => string) {
  const stop = new AbortController();
  const messages: string[] = [];
  let count = 0;
  const adb = {
    connected: true,
    whenConnected: async () => {},
    run: async () => ({ stdout: '2026-03-01 10:00:00.000' }),
    async *stream() {
      yield Buffer.from(start(count++));
    },
  };
  const entry = ({ message }: { message: string }) => {
    messages.push(message);
    stop.abort();
  };
  await new LogTail(adb as unknown as AdbLink, { entry }).follow(stop.signal);
  return messages;
}

test('the log goes on after the link has dropped many times in quick succession', async () => {
  const messages = await follow((count) => {
    if (count < 4) throw disconnectedError('phone');
    return '03-01 10:00:01.000  100  100 I Shop: Back again\n';
  });
  expect(messages).toEqual(['Back again']);
});

test('a logcat that keeps ending by itself is reported with its complaint', async () => {
  await expect(follow(() => 'Unable to open log device\n')).rejects.toMatchObject({
    code: 'failed',
    message: expect.stringContaining('Unable to open log device'),
  });
});
