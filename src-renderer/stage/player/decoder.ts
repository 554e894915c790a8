import type { VideoPacket } from '@shared/video';

export interface DecoderEvents {
  frame(frame: VideoFrame): void;
  /** How many frames are finished with, decoded or lost. */
  progress(frames: number): void;
  error(message: string): void;
}

/** H.264 through WebCodecs. After an error it waits for main to send a configuration and a keyframe. */
export class Decoder {
  readonly #events: DecoderEvents;
  readonly #waiting = new Set<{ frames: number; resolve: (sound: boolean) => void }>();
  #decoder: VideoDecoder | null = null;
  /** WebCodecs wants the SPS and PPS in front of the keyframe that follows them. */
  #parameterSets: Uint8Array | null = null;
  #received = 0;
  #finished = 0;

  constructor(events: DecoderEvents) {
    this.#events = events;
  }

  /** Whether a frame newer than the last one put out is on its way. */
  get behind(): boolean {
    return this.#finished < this.#received;
  }

  push(packet: VideoPacket): void {
    if (packet.type === 'frame') this.#received++;
    try {
      if (packet.type === 'config') this.#configure(packet);
      else this.#decode(packet);
    } catch (error) {
      this.#fail(error as Error);
    }
  }

  /** Resolves once all that was received so far is decoded, or to false when some of it was lost. */
  caughtUp(): Promise<boolean> {
    if (!this.behind) return Promise.resolve(this.#decoder !== null && this.#parameterSets === null);
    return new Promise((resolve) => this.#waiting.add({ frames: this.#received, resolve }));
  }

  close(): void {
    if (this.#decoder?.state === 'configured') this.#decoder.close();
    this.#decoder = null;
    this.#finish(this.#received, false);
  }

  #configure({ codec, data }: VideoPacket & { type: 'config' }): void {
    this.close();
    this.#parameterSets = data;
    this.#decoder = new VideoDecoder({
      output: (frame) => {
        // The timestamp is the frame's number, so one that the decoder drops cannot leave us waiting.
        const number = frame.timestamp;
        this.#events.frame(frame);
        this.#finish(number, true);
      },
      error: (error) => this.#fail(error),
    });
    this.#decoder.configure({ codec, optimizeForLatency: true });
  }

  #decode({ data, keyframe }: VideoPacket & { type: 'frame' }): void {
    if (!this.#decoder) return this.#finish(this.#received, false);
    const prefix = this.#parameterSets;
    this.#parameterSets = null;
    let whole = data;
    if (prefix) {
      whole = new Uint8Array(prefix.length + data.length);
      whole.set(prefix);
      whole.set(data, prefix.length);
    }
    this.#decoder.decode(
      new EncodedVideoChunk({ type: keyframe ? 'key' : 'delta', timestamp: this.#received, data: whole }),
    );
  }

  #fail({ message }: Error): void {
    this.close();
    this.#events.error(message);
  }

  #finish(frames: number, sound: boolean): void {
    this.#finished = Math.max(this.#finished, frames);
    this.#events.progress(this.#finished);
    for (const waiter of this.#waiting) {
      if (waiter.frames > this.#finished) continue;
      this.#waiting.delete(waiter);
      waiter.resolve(sound);
    }
  }
}
