import { setImmediate as breathe } from 'node:timers/promises';
import { inflateSync } from 'node:zlib';
import protobuf from 'protobufjs';
import { TapscopeError, toErrorInfo } from '@shared/errors';
import type { TraceCounts } from '@shared/traces';
import { type CompactEvents, type KernelEvent, narrow, type Packet, packetType } from './schema';

const maxEvents = 5_000_000;
const maxInflatedBytes = 256 * 1024 * 1024;
const maxPacketBytes = 16 * 1024 * 1024;
/** Field 1, length-delimited: a trace is nothing but a row of these. */
const packetTag = 10;

/** Times are nanoseconds. */
export type TraceEvent = { at: number } & (
  | { kind: 'switch'; cpu: number; from: number | null; state: number; to: number }
  | { kind: 'waking' | 'wakeup'; tid: number }
  | { kind: 'sent' | 'received'; tid: number; id: number }
  | { kind: 'print'; tid: number; text: string }
  | { kind: 'frame'; cookie: number; pid: number; layer: string; present: number; jank: number }
  | { kind: 'frame-end'; cookie: number }
  | { kind: 'loss' }
);

export class DecodedTrace {
  readonly events: TraceEvent[] = [];
  readonly processNames = new Map<number, string>();
  readonly threadNames = new Map<number, string>();
  readonly pidOfThread = new Map<number, number>();
  readonly unsupported = new Set<string>();
  readonly counts: TraceCounts = {
    packets: 0,
    sched_switch: 0,
    sched_waking: 0,
    sched_wakeup: 0,
    binder_transaction: 0,
    binder_transaction_received: 0,
    print: 0,
    other_ftrace: 0,
    frame_timeline: 0,
    process_tree: 0,
  };

  add({ ftrace, tree, timeline, timestamp, trackEvent, zstd }: Packet): void {
    this.counts.packets += 1;
    if (trackEvent.length > 0) this.unsupported.add('track events, which the Perfetto SDK writes');
    if (zstd.length > 0) this.unsupported.add('packets compressed with Zstandard');
    if (ftrace) this.#addBundle(ftrace);
    if (tree) this.#addTree(tree);
    if (!timeline) return;
    this.counts.frame_timeline += 1;
    const at = narrow(timestamp);
    if (timeline.end) this.events.push({ kind: 'frame-end', at, cookie: narrow(timeline.end.cookie) });
    if (!timeline.frame) return;
    const { cookie, pid, layer, present, jank } = timeline.frame;
    this.events.push({ kind: 'frame', at, cookie: narrow(cookie), pid, layer, present, jank });
    // Without a process list, an activity's layer is all that names its app.
    const [, name] = /^TX - ([\w.]+)\//.exec(layer) ?? [];
    if (name && !this.processNames.has(pid)) this.processNames.set(pid, name);
  }

  #addTree({ processes, threads }: NonNullable<Packet['tree']>): void {
    this.counts.process_tree += 1;
    for (const { pid, command } of processes) {
      this.pidOfThread.set(pid, pid);
      if (command[0]) this.processNames.set(pid, command[0]);
    }
    for (const { tid, pid, name } of threads) {
      this.pidOfThread.set(tid, pid);
      if (name) this.threadNames.set(tid, name);
    }
  }

  #addBundle({ cpu, events, lost, compact, clock }: NonNullable<Packet['ftrace']>): void {
    if (clock !== 0) this.unsupported.add("the kernel's own clock: its events are not aligned with frames");
    if (lost) {
      this.unsupported.add('events that the kernel lost; intervals across the loss are left out');
      const starts = [events[0]?.timestamp, compact?.switchDeltas[0]].filter((time) => time !== undefined);
      if (starts.length > 0) this.events.push({ kind: 'loss', at: Math.min(...starts.map(narrow)) });
    }
    for (const event of events) this.#addKernelEvent(cpu, event);
    if (compact) this.#addCompact(cpu, compact);
  }

  #addKernelEvent(cpu: number, event: KernelEvent): void {
    const { counts, events } = this;
    const { tid } = event;
    const at = narrow(event.timestamp);
    if (event.switch) {
      const { from, fromName, state, to, toName } = event.switch;
      counts.sched_switch += 1;
      this.threadNames.set(from, fromName).set(to, toName);
      events.push({ kind: 'switch', at, cpu, from, state: narrow(state), to });
    } else if (event.waking) {
      counts.sched_waking += 1;
      events.push({ kind: 'waking', at, tid: event.waking.tid });
    } else if (event.wakeup) {
      counts.sched_wakeup += 1;
      events.push({ kind: 'wakeup', at, tid: event.wakeup.tid });
    } else if (event.sent) {
      counts.binder_transaction += 1;
      events.push({ kind: 'sent', at, tid, id: event.sent.id });
    } else if (event.received) {
      counts.binder_transaction_received += 1;
      events.push({ kind: 'received', at, tid, id: event.received.id });
    } else if (event.print) {
      counts.print += 1;
      events.push({ kind: 'print', at, tid, text: event.print.text });
    } else counts.other_ftrace += 1;
  }

  /** Columns in place of messages, each time relative to the one before. */
  #addCompact(cpu: number, compact: CompactEvents): void {
    this.counts.sched_switch += compact.switchDeltas.length;
    this.counts.sched_waking += compact.wakingDeltas.length;
    let at = 0;
    for (const [row, delta] of compact.switchDeltas.entries()) {
      const [to, state] = [compact.switchTids[row], compact.switchStates[row]];
      if (to === undefined || state === undefined) throw new RangeError('a scheduling column is too short');
      at += narrow(delta);
      this.events.push({ kind: 'switch', at, cpu, from: null, state: narrow(state), to });
      const name = compact.names[compact.switchNames[row] ?? -1];
      if (name) this.threadNames.set(to, name);
    }
    at = 0;
    for (const [row, delta] of compact.wakingDeltas.entries()) {
      const tid = compact.wakingTids[row];
      if (tid === undefined) throw new RangeError('a scheduling column is too short');
      at += narrow(delta);
      this.events.push({ kind: 'waking', at, tid });
    }
  }
}

export function oversized(name: string, limit: string): TapscopeError {
  return new TapscopeError('too-large', `${name} is too large to analyse: it has more than ${limit}.`, {
    cure: "Record a shorter trace, or open this one in Perfetto's own viewer.",
  });
}

export async function decodeTrace(
  bytes: Uint8Array,
  name: string,
  signal?: AbortSignal,
): Promise<DecodedTrace> {
  const trace = new DecodedTrace();
  let inflated = 0;
  let breathedAt = performance.now();

  const read = async (reader: protobuf.Reader, nested: boolean): Promise<void> => {
    while (reader.pos < reader.len) {
      if (reader.uint32() !== packetTag) throw new RangeError('no packet begins there');
      const body = reader.bytes();
      if (body.length > maxPacketBytes) throw oversized(name, '16 MiB in one packet');
      const packet = packetType.decode(body) as unknown as Packet;
      trace.add(packet);
      if (packet.deflated.length > 0) {
        if (nested) throw new RangeError('packets are compressed twice');
        const packets = inflateSync(packet.deflated, { maxOutputLength: maxPacketBytes });
        inflated += packets.length;
        if (inflated > maxInflatedBytes) throw oversized(name, '256 MiB once unpacked');
        await read(protobuf.Reader.create(packets), true);
      }
      if (Math.max(trace.events.length, trace.counts.packets) > maxEvents)
        throw oversized(name, '5 million events');
      // The video passes through this process too.
      if (performance.now() - breathedAt < 10) continue;
      await breathe(null, { signal });
      breathedAt = performance.now();
    }
  };

  const reader = protobuf.Reader.create(bytes);
  try {
    if (bytes.length === 0) throw new RangeError('it is empty');
    await read(reader, false);
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof TapscopeError) throw error;
    const where = `near byte ${reader.pos} of ${bytes.length}, ${toErrorInfo(error).message}`;
    throw new TapscopeError('unreadable-file', `${name} is damaged or is no Perfetto trace: ${where}.`, {
      cure: 'Unpack it if it is compressed, or copy it again with `adb pull`: a shell redirect can corrupt it.',
    });
  }
  trace.events.sort((a, b) => a.at - b.at);
  return trace;
}
