import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Adb } from '@yume-chan/adb';
import { MaybeConsumable, ReadableStream } from '@yume-chan/stream-extra';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Session } from '@main/adb/session';

test('a connection that drops under the last write of a push fails the push and not the process', async () => {
  const unhandled = vi.fn<() => void>();
  process.on('unhandledRejection', unhandled);
  onTestFinished(() => void process.off('unhandledRejection', unhandled));
  const socket = {
    readable: new ReadableStream<Uint8Array>(),
    writable: new MaybeConsumable.WritableStream<Uint8Array>({
      write(chunk) {
        if (!Buffer.from(chunk).includes('DONE')) return;
        session.drop();
        throw new Error('Socket closed');
      },
    }),
    close: () => {},
  };
  const adb = { maxPayloadSize: 4096, canUseFeature: () => true, createSocket: async () => socket };
  const session = new Session('phone', {
    transport: 'tcp',
    adb: adb as unknown as Adb,
    ended: new Promise(() => {}),
    close: async () => {},
  });
  await expect(session.push('/a', new Uint8Array(10), {})).rejects.toMatchObject({ code: 'disconnected' });
  await nextTurn();
  expect(unhandled).not.toHaveBeenCalled();
});
