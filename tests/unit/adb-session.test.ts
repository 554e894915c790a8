import { ReadableStream, WritableStream } from '@yume-chan/stream-extra';
import { expect, test } from 'vitest';
import { Session } from '@main/adb/session';

test('without shell_v2, a stream whose link is lost does not seem to have come to its end', async () => {
  let unplug = () => {};
  const ended = new Promise((resolve) => (unplug = () => resolve(null)));
  const createSocket = async () => ({
    // As in Tango, the socket ends before the connection says that it has.
    readable: new ReadableStream(
      { pull: (socket) => (socket.close(), process.nextTick(unplug)) },
      { highWaterMark: 0 },
    ),
    writable: new WritableStream(),
    closed: ended,
    close: async () => {},
  });
  const adb = { canUseFeature: () => false, maxPayloadSize: 4096, createSocket };
  const stream = new Session('phone', { adb, ended } as never).stream('logcat', new AbortController().signal);
  await expect(stream.next()).rejects.toMatchObject({ code: 'disconnected' });
});
