import protobuf from 'protobufjs';

/** The few fields of Perfetto's format that are used here, under its field numbers. Others are skipped. */
const { root } = protobuf.parse(`
  syntax = "proto2";

  message Packet {
    optional Bundle ftrace = 1;
    optional Tree tree = 2;
    optional uint64 timestamp = 8;
    optional bytes trackEvent = 11;
    optional bytes deflated = 50;
    optional Timeline timeline = 76;
    optional bytes zstd = 133;
  }
  message Bundle {
    optional uint32 cpu = 1;
    repeated Kernel events = 2;
    optional bool lost = 3;
    optional Compact compact = 4;
    optional int32 clock = 5;
  }
  message Compact {
    repeated uint64 switchDeltas = 1 [packed = true];
    repeated int64 switchStates = 2 [packed = true];
    repeated int32 switchTids = 3 [packed = true];
    repeated string names = 5;
    repeated uint32 switchNames = 6 [packed = true];
    repeated uint64 wakingDeltas = 7 [packed = true];
    repeated int32 wakingTids = 8 [packed = true];
  }
  message Kernel {
    optional uint64 timestamp = 1;
    optional uint32 tid = 2;
    optional Print print = 3;
    optional Switch switch = 4;
    optional Wake wakeup = 17;
    optional Wake waking = 20;
    optional Binder sent = 50;
    optional Binder received = 51;
  }
  message Print { optional string text = 2; }
  message Switch {
    optional string fromName = 1;
    optional int32 from = 2;
    optional int64 state = 4;
    optional string toName = 5;
    optional int32 to = 6;
  }
  message Wake { optional int32 tid = 2; }
  message Binder { optional int32 id = 1; }
  message Tree { repeated Process processes = 1; repeated Thread threads = 2; }
  message Process { optional int32 pid = 1; repeated string command = 3; }
  message Thread { optional int32 tid = 1; optional string name = 2; optional int32 pid = 3; }
  message Timeline { optional Frame frame = 4; optional Frame end = 5; }
  message Frame {
    optional int64 cookie = 1;
    optional int32 pid = 4;
    optional string layer = 5;
    optional int32 present = 6;
    optional int32 jank = 9;
  }

  message Config {
    repeated Buffer buffers = 1;
    repeated Source sources = 2;
    optional uint32 durationMs = 3;
    optional bool writeIntoFile = 8;
    optional uint32 fileWritePeriodMs = 9;
    optional uint64 maxFileBytes = 10;
    optional uint32 flushPeriodMs = 13;
  }
  message Buffer { optional uint32 sizeKb = 1; }
  message Source { optional SourceConfig config = 1; }
  message SourceConfig {
    optional string name = 1;
    optional Ftrace ftrace = 100;
    optional ProcessStats processStats = 103;
  }
  message Ftrace { repeated string events = 1; repeated string categories = 2; repeated string apps = 3; }
  message ProcessStats { optional bool scanOnStart = 2; optional bool threadNames = 3; }
`);

export const packetType = root.lookupType('Packet');
export const configType = root.lookupType('Config');

export type Wide = number | { toNumber(): number };

/** Nanoseconds stay exact for 104 days of uptime, and are off by a few after that. */
export function narrow(value: Wide): number {
  return typeof value === 'number' ? value : value.toNumber();
}

export interface KernelEvent {
  timestamp: Wide;
  tid: number;
  print: { text: string } | null;
  switch: { fromName: string; from: number; state: Wide; toName: string; to: number } | null;
  wakeup: { tid: number } | null;
  waking: { tid: number } | null;
  sent: { id: number } | null;
  received: { id: number } | null;
}

export interface CompactEvents {
  names: string[];
  switchDeltas: Wide[];
  switchStates: Wide[];
  switchTids: number[];
  switchNames: number[];
  wakingDeltas: Wide[];
  wakingTids: number[];
}

export interface Packet {
  timestamp: Wide;
  ftrace: {
    cpu: number;
    events: KernelEvent[];
    lost: boolean;
    compact: CompactEvents | null;
    clock: number;
  } | null;
  tree: {
    processes: Array<{ pid: number; command: string[] }>;
    threads: Array<{ tid: number; name: string; pid: number }>;
  } | null;
  timeline: {
    frame: { cookie: Wide; pid: number; layer: string; present: number; jank: number } | null;
    end: { cookie: Wide } | null;
  } | null;
  trackEvent: Uint8Array;
  deflated: Uint8Array;
  zstd: Uint8Array;
}
