import { Duplex, Readable, Writable } from 'node:stream';
import pLimit from 'p-limit';
import { littleEndian } from '../bytes';

export type Command = 'CNXN' | 'AUTH' | 'OPEN' | 'OKAY' | 'WRTE' | 'CLSE';

export interface Link {
  readonly maxPayload: number;
  /** Whether the two sides count bytes, in place of one acknowledgement a packet. */
  readonly delayedAck: boolean;
  send(command: Command, arg0: number, arg1: number, payload?: Uint8Array): void;
}

/** One ADB stream. Writes wait for the host's acknowledgements, and are dropped once it is closed. */
export class AdbStream {
  readonly service: string;
  readonly input = new Readable({ read() {} });
  readonly #link: Link;
  readonly #localId: number;
  readonly #closing = new AbortController();
  readonly #unsent: Uint8Array[] = [];
  readonly #inTurn = pLimit(1);
  #remoteId = 0;
  #credit = 0;
  #wake: (() => void) | undefined;

  constructor(link: Link, localId: number, service: string) {
    this.#link = link;
    this.#localId = localId;
    this.service = service;
  }

  get closed(): AbortSignal {
    return this.#closing.signal;
  }

  write(data: Uint8Array | string): Promise<void> {
    if (data.length > 0) this.#unsent.push(typeof data === 'string' ? Buffer.from(data) : data);
    return this.#inTurn(() => this.#flush());
  }

  /** As in adbd, a packet takes all that was written while the last one waited for its acknowledgement. */
  async #flush(): Promise<void> {
    while (this.#unsent.length > 0) {
      await this.ready();
      const [first, ...later] = this.#unsent.splice(0);
      if (!first || this.closed.aborted) return;
      const bytes = later.length > 0 ? Buffer.concat([first, ...later]) : first;
      const chunk = bytes.subarray(0, this.#link.maxPayload);
      if (chunk.length < bytes.length) this.#unsent.push(bytes.subarray(chunk.length));
      this.#credit = this.#link.delayedAck ? this.#credit - chunk.length : 0;
      this.#link.send('WRTE', this.#localId, this.#remoteId, chunk);
    }
  }

  /** Resolves when the host can take more, or has closed the stream. */
  async ready(): Promise<void> {
    while (this.#credit <= 0 && !this.closed.aborted) await new Promise<void>((wake) => (this.#wake = wake));
  }

  /** Closes after what was written. */
  end(): Promise<void> {
    return this.#inTurn(() => this.close());
  }

  close(): void {
    if (this.closed.aborted) return;
    this.#link.send('CLSE', this.#localId, this.#remoteId);
    this.abandon();
  }

  abandon(): void {
    if (this.closed.aborted) return;
    this.input.push(null);
    this.#closing.abort();
    this.#wake?.();
  }

  acknowledged(remoteId: number, bytes: number): void {
    this.#remoteId = remoteId;
    this.#credit = this.#link.delayedAck ? this.#credit + bytes : 1;
    this.#wake?.();
  }

  acknowledge(bytes: number): void {
    this.#link.send(
      'OKAY',
      this.#localId,
      this.#remoteId,
      this.#link.delayedAck ? littleEndian(bytes) : undefined,
    );
  }
}

/** For a server of Node's. As on a real socket, a write is done once it is queued. */
export function asSocket(stream: AdbStream): Duplex {
  const writable = new Writable({
    write(chunk: Buffer, _encoding, done) {
      void stream.write(chunk);
      done();
    },
    final: (done) => void stream.end().then(() => done()),
  });
  return Duplex.from({ readable: stream.input, writable }).on('close', () => void stream.end());
}
