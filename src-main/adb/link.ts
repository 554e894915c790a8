export interface ShellOptions {
  /** 30 s unless given. */
  timeoutMs?: number;
  /** Output past this many bytes is dropped and the command ended. 64 MiB unless given. */
  maxBytes?: number;
  stdin?: Uint8Array | AsyncIterable<Uint8Array>;
  signal?: AbortSignal;
}

export interface ShellResult {
  bytes: Uint8Array;
  /** `bytes` as UTF-8. */
  readonly stdout: string;
  /** Empty on a device without `shell_v2`, which merges it into the output. */
  stderr: string;
  /** Null without `shell_v2`, or when the output was cut. */
  exitCode: number | null;
  cut: boolean;
}

export interface DeviceSocket {
  readable: AsyncIterable<Uint8Array>;
  write(bytes: Uint8Array): Promise<void>;
  close(): Promise<void>;
}

export interface TransferOptions {
  onProgress?: (bytes: number) => void;
  signal?: AbortSignal;
}

/** One device over any transport. It outlives a dropped connection: calls fail until the device is back. */
export interface AdbLink {
  readonly serial: string;
  readonly connected: boolean;
  /** While it is set, it is told what each command printed, and how long it took. */
  onOutput: ((words: string[], output: string, ms?: number) => void) | null;
  /** Resolves at once while connected. */
  whenConnected(signal?: AbortSignal): Promise<void>;
  /** Every word is quoted, so none is read as shell syntax. */
  run(words: string[], options?: ShellOptions): Promise<ShellResult>;
  /** A raw line. Any text in it from outside must have passed `shellLine`, or the gate. */
  runLine(line: string, options?: ShellOptions): Promise<ShellResult>;
  /** The output of a long-lived command. Leaving the loop, or the signal, ends the command. */
  stream(
    words: string[],
    signal: AbortSignal,
    env?: Record<string, string>,
    stdin?: AsyncIterable<Uint8Array>,
  ): AsyncIterable<Uint8Array>;
  push(
    path: string,
    content: Uint8Array | AsyncIterable<Uint8Array>,
    options?: TransferOptions,
  ): Promise<void>;
  pull(path: string, options?: TransferOptions): AsyncIterable<Uint8Array>;
  /** Opens a service such as `tcp:6790`. */
  open(service: string): Promise<DeviceSocket>;
  /** The id of the user in front; null where Android is too old to tell. */
  currentUser(signal?: AbortSignal): Promise<number | null>;
  /** Deletes a temporary file now or, if the device is away, when it is back. Never throws. */
  discard(path: string): Promise<void>;
}
