export class EndOfStream extends Error {}

/** Reads exact numbers of bytes from a stream of chunks. */
export class ByteReader {
  readonly #source: AsyncIterator<Buffer>;
  #rest: Buffer = Buffer.alloc(0);

  constructor(source: AsyncIterable<Buffer>) {
    this.#source = source[Symbol.asyncIterator]();
  }

  async read(length: number): Promise<Buffer> {
    const parts = [this.#rest];
    for (let have = this.#rest.length; have < length;) {
      const next = await this.#source.next();
      if (next.done) throw new EndOfStream();
      parts.push(next.value);
      have += next.value.length;
    }
    const all = parts.length > 1 ? Buffer.concat(parts) : this.#rest;
    this.#rest = all.subarray(length);
    return all.subarray(0, length);
  }
}

export function littleEndian(...words: number[]): Buffer {
  const bytes = Buffer.alloc(words.length * 4);
  words.forEach((word, index) => bytes.writeUInt32LE(word >>> 0, index * 4));
  return bytes;
}

export function bigEndian(...words: number[]): Buffer {
  return littleEndian(...words).swap32();
}

export function join(...parts: (string | Uint8Array)[]): Buffer {
  return Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part) : part)));
}

export function* pieces(bytes: Buffer, size: number): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}
