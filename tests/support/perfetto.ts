import protobuf from 'protobufjs';
import type { VirtualPhone } from './virtual-phone';

type Field = [number, number | string | Uint8Array];

/** Writes a message by field numbers, so that these traces do not depend on the product's own schema. */
export function message(...fields: Field[]) {
  const writer = protobuf.Writer.create();
  for (const [id, value] of fields) {
    if (typeof value === 'number') writer.uint32(id << 3).uint64(value);
    else writer.uint32((id << 3) | 2).bytes(typeof value === 'string' ? Buffer.from(value) : value);
  }
  return writer.finish();
}

export const ns = (ms: number) => 5e12 + ms * 1e6;
export const trace = (...packets: Uint8Array[]) => message(...packets.map((packet): Field => [1, packet]));
export const bundle = (cpu: number, events: Uint8Array[], lost = false) =>
  message([1, message([1, cpu], [3, Number(lost)], ...events.map((event): Field => [2, event]))]);
const kernel = (ms: number, tid: number, id: number, ...body: Field[]) =>
  message([1, ns(ms)], [2, tid], [id, message(...body)]);

export const switchTo = (ms: number, from: number, state: number, to: number, name = 'thread') =>
  kernel(
    ms,
    from,
    4,
    [1, from === 101 ? 'RenderThread' : 'thread'],
    [2, from],
    [4, state],
    [5, name],
    [6, to],
  );
export const waking = (ms: number, tid: number) => kernel(ms, 0, 20, [2, tid]);
export const binder = (sent: number, received: number, id: number, from: number, to: number) => [
  kernel(sent, from, 50, [1, id]),
  kernel(received, to, 51, [1, id]),
];
export const slice = (ms: number, length: number, tid: number, name: string) => [
  kernel(ms, tid, 3, [2, `B|100|${name}\n`]),
  kernel(ms + length, tid, 3, [2, 'E|100\n']),
];
export const frame = (ms: number, length: number, jank: number) => [
  message([8, ns(ms)], [76, message([4, message([1, ms], [4, 100], [6, 1], [9, jank])])]),
  message([8, ns(ms + length)], [76, message([5, message([1, ms])])]),
];

/** The shop is pid 100 with RenderThread 101; system_server is pid 200. */
export const processes = message([
  2,
  message(
    [1, message([1, 100], [3, 'com.example.shop'])],
    [1, message([1, 200], [3, 'system_server'])],
    [2, message([1, 101], [2, 'RenderThread'], [3, 100])],
  ),
]);

/** One second with one fault of each kind, and the harmless twin of each. */
export function jankyTrace() {
  return trace(
    processes,
    bundle(0, [
      switchTo(0, 0, 0, 100),
      switchTo(10, 100, 1, 0),
      waking(300, 100),
      switchTo(380, 0, 0, 100),
      switchTo(400, 100, 0x100, 101, 'RenderThread'),
      switchTo(402, 101, 0, 100),
      switchTo(472, 100, 1, 101, 'RenderThread'),
      switchTo(1000, 101, 1, 0),
    ]),
    bundle(1, [
      ...slice(380, 40, 100, 'Choreographer#doFrame 77'),
      ...slice(381, 38, 100, 'Choreographer#doFrame - resynced to 78 in 3.0ms'),
      ...slice(430, 10, 100, 'Choreographer#doFrame 79'),
      ...binder(500, 560, 1, 100, 200),
      ...binder(600, 601, 2, 100, 200),
      ...Array.from({ length: 150 }, (_, index) => waking(index * 6, 200)),
    ]),
    ...frame(380, 45, 64),
    ...frame(430, 12, 1),
    ...frame(450, 30, 128),
  );
}

/** Perfetto's detached mode, as its command line documents it, with one session of somebody else's. */
export async function scriptPerfetto(phone: VirtualPhone, content: Uint8Array) {
  const running = new Set(['traceur']);
  await phone.onShell('perfetto', async (argv) => {
    const [, option, key = ''] = /--(detach|attach|is_detached)=(\S+)/.exec(argv.join(' ')) ?? [];
    if (option === 'is_detached') return { exitCode: running.has(key) ? 0 : 2 };
    if (option === 'attach') return { exitCode: running.delete(key) ? 0 : 1 };
    running.add(key);
    await phone.putFile(argv[argv.indexOf('-o') + 1] ?? '', content);
    return { exitCode: 0 };
  });
  return running;
}
