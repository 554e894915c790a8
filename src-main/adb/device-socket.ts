import type { AdbSocket } from '@yume-chan/adb';
import { ReadableStream } from '@yume-chan/stream-extra';
import { logged } from '@main/support/debug-log';
import type { DeviceSocket } from './link';
import { unless } from '@main/support/waiting';

/** Tango drops the chunks that are still unread when the device closes a stream, so we read this far ahead. */
const READ_AHEAD_BYTES = 32 * 1024 * 1024;

export interface OpenSocket extends DeviceSocket {
  readable: ReadableStream<Uint8Array>;
}

/** Never throws, and does not wait for a connection that is lost. */
export async function closeSocket(socket: AdbSocket, lost: AbortSignal): Promise<void> {
  await unless(Promise.resolve(socket.close()), lost).catch(logged('close a socket'));
}

/** Makes a Tango socket fail, where it would wait for ever, once `lost` aborts. */
export function deviceSocket(socket: AdbSocket, lost: AbortSignal): OpenSocket {
  const reader = socket.readable.getReader();
  const writer = socket.writable.getWriter();
  let closed = false;
  const close = async (): Promise<void> => {
    if (closed) return;
    closed = true;
    reader.cancel().catch(logged('stop reading a socket'));
    await closeSocket(socket, lost);
  };
  let end = (): void => {};
  const readable = new ReadableStream<Uint8Array>(
    {
      start(controller) {
        end = () => controller.close();
      },
      async pull(controller) {
        const { done, value } = await unless(reader.read(), lost);
        if (closed) return;
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: close,
    },
    { highWaterMark: READ_AHEAD_BYTES, size: (chunk) => chunk.length },
  );
  return {
    readable,
    write: (bytes) => unless(writer.write(bytes), lost),
    close() {
      try {
        end();
      } catch {
        // It had ended already.
      }
      return close();
    },
  };
}
