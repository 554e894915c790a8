import { setTimeout as delay } from 'node:timers/promises';
import type { MessagePortMain } from 'electron';
import type { Phone } from '@main/device/phone';
import { logged } from '@main/support/debug-log';
import { feedReplySchema, type FeedMessage, type FeedReply, type FeedRequest } from '@shared/bridge';
import { toErrorInfo } from '@shared/errors';
import type { Frame, FrameRequest } from '@shared/ports';
import type { Unsubscribe } from '@shared/topics';
import type { VideoPacket, VideoState } from '@shared/video';
import { cloneable } from './cloneable';

/** A decoder this far behind skips to a new keyframe, so that delay cannot build up. */
const maxFramesBehind = 20;
/** This many decoder errors with no sound stretch between them end the decoding. */
const maxDecoderErrors = 5;
const soundStretchFrames = 8;
const frameTimeoutMs = 2000;
const pollPauseMs = 150;
const reconnectPauseMs = 1000;

/** One display's video on its way to one decoder in the window. It governs that decoder's life. */
export class Feed {
  readonly #request: FeedRequest;
  readonly #port: MessagePortMain;
  readonly #closed = new AbortController();
  readonly #subscriptions: Unsubscribe[] = [];
  readonly #frameRequests = new Map<number, (frame: Frame | null) => void>();
  #phone: Phone | null = null;
  #state: VideoState = { mode: 'starting' };
  #config: VideoPacket | null = null;
  #flow: 'flowing' | 'draining' | 'awaiting-keyframe' | 'given-up' = 'awaiting-keyframe';
  #sent = 0;
  #decoded = 0;
  #errors = { count: 0, atFrame: 0 };
  #polling = false;
  #nextRequestId = 1;
  /** The last picture made, good until another frame is sent. */
  #still: { key: string; frame: Frame } | null = null;

  constructor(request: FeedRequest, port: MessagePortMain) {
    this.#request = request;
    this.#port = port;
    port.on('message', ({ data }) => {
      const reply = feedReplySchema.safeParse(data);
      if (reply.success) this.#receive(reply.data);
    });
    port.start();
  }

  async start(connect: () => Promise<Phone>): Promise<void> {
    while (!this.#closed.signal.aborted) {
      try {
        const phone = await connect();
        const geometry = await phone.geometry();
        if (this.#closed.signal.aborted) return;
        this.#phone = phone;
        this.#post({ type: 'geometry', geometry });
        this.#subscriptions.push(
          phone.onGeometry((next) => this.#post({ type: 'geometry', geometry: next })),
          phone.onSettled(() => this.#post({ type: 'settled' })),
          phone.video.watch(
            { packet: (packet) => this.#forward(packet), state: (state) => this.#enter(state) },
            this.#request.quality,
          ),
        );
        return this.#enter(phone.video.state);
      } catch (error) {
        this.#post({ type: 'failed', error: toErrorInfo(error) });
        await delay(reconnectPauseMs);
      }
    }
  }

  supplies(serial: string, displayId: number): boolean {
    const live = this.#state.mode === 'live' && this.#flow === 'flowing';
    return live && this.#phone?.serial === serial && this.#phone.displayId === displayId;
  }

  /** The request follows the packets down the same port, so its answer is never older than they are. */
  async frame({ size, mime, signal }: FrameRequest): Promise<Frame | null> {
    const key = JSON.stringify([this.#sent, size, mime]);
    if (this.#still?.key === key) return this.#still.frame;
    const id = this.#nextRequestId++;
    const limit = AbortSignal.any([AbortSignal.timeout(frameTimeoutMs), ...(signal ? [signal] : [])]);
    const frame = await new Promise<Frame | null>((resolve) => {
      this.#frameRequests.set(id, resolve);
      limit.addEventListener('abort', () => resolve(null));
      this.#post({ type: 'frame-request', id, size, mime });
    });
    this.#frameRequests.delete(id);
    signal?.throwIfAborted();
    if (frame) this.#still = { key, frame };
    return frame;
  }

  close(): void {
    if (this.#closed.signal.aborted) return;
    this.#closed.abort();
    for (const unsubscribe of this.#subscriptions) unsubscribe();
    for (const answer of this.#frameRequests.values()) answer(null);
    // A window that crashed in the middle of a drag cannot lift its finger.
    this.#phone?.input.liftFingers().catch(logged('lift fingers'));
    this.#port.close();
  }

  #post(message: FeedMessage): void {
    if (!this.#closed.signal.aborted) this.#port.postMessage(message);
  }

  #enter(state: VideoState): void {
    if (this.#flow === 'given-up' && state.mode === 'live') return;
    this.#state = state;
    this.#post({ type: 'state', state });
    if (state.mode === 'fallback' && !this.#polling) void this.#poll();
  }

  #forward(packet: VideoPacket): void {
    if (packet.type === 'config') {
      this.#config = packet;
      if (this.#flow === 'flowing') this.#flow = 'awaiting-keyframe';
      return;
    }
    if (this.#flow === 'awaiting-keyframe' && packet.keyframe && this.#config) {
      this.#flow = 'flowing';
      this.#post({ type: 'packet', packet: this.#config });
    }
    if (this.#flow === 'flowing' && this.#sent - this.#decoded >= maxFramesBehind) this.#flow = 'draining';
    if (this.#flow !== 'flowing') return;
    this.#sent++;
    // A view would take its whole buffer across.
    this.#post({ type: 'packet', packet: { ...packet, data: new Uint8Array(packet.data) } });
  }

  #askForKeyframe(): void {
    this.#flow = 'awaiting-keyframe';
    this.#phone?.video.requestKeyframe();
  }

  #receive(reply: FeedReply): void {
    switch (reply.type) {
      case 'decoded':
        this.#decoded = reply.frames;
        if (this.#flow === 'draining' && this.#sent - this.#decoded < maxFramesBehind / 2)
          this.#askForKeyframe();
        return;
      case 'decoder-error':
        return this.#decoderFailed(reply.message);
      case 'retry':
        this.#errors.count = 0;
        this.#askForKeyframe();
        if (this.#phone?.video.state.mode === 'live') this.#enter({ mode: 'live' });
        else this.#phone?.video.retry();
        return;
      case 'frame':
        return this.#frameRequests.get(reply.id)?.(reply.frame);
    }
  }

  #decoderFailed(message: string): void {
    const recovered =
      this.#sent - this.#errors.atFrame > soundStretchFrames &&
      this.#decoded > this.#errors.atFrame + soundStretchFrames;
    this.#errors = { count: recovered ? 1 : this.#errors.count + 1, atFrame: this.#sent };
    if (this.#errors.count < maxDecoderErrors) return this.#askForKeyframe();
    this.#flow = 'given-up';
    this.#enter({
      mode: 'fallback',
      reason: `The video cannot be decoded (${message}). Try a lower quality.`,
    });
  }

  async #poll(): Promise<void> {
    this.#polling = true;
    const { signal } = this.#closed;
    while (this.#phone && this.#state.mode === 'fallback' && !signal.aborted) {
      try {
        const picture = await this.#phone.capture({ lossless: true, uncovered: true, signal });
        // Once the video is back, a late screenshot would cover it until the screen next changes.
        if (this.#state.mode === 'fallback') this.#post({ type: 'picture', picture: cloneable(picture) });
        await delay(pollPauseMs);
      } catch (error) {
        this.#post({ type: 'failed', error: toErrorInfo(error) });
        await delay(reconnectPauseMs);
      }
    }
    this.#polling = false;
  }
}
