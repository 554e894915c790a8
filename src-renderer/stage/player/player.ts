import type { FeedRequest } from '@shared/bridge';
import { scaleSize } from '@shared/geometry/sizes';
import type { Point, Size } from '@shared/geometry/spaces';
import { forwardFailure } from '../../bridge';
import type { PlayerCommand, PlayerEvent } from './messages';

/** One live picture: a canvas in the page, fed by a worker that has its own port to main. */
export class Player {
  readonly #canvas = document.createElement('canvas');
  readonly #worker = new Worker(new URL('./worker.ts', import.meta.url));
  readonly #samples = new Map<number, (pixels: ImageData | null) => void>();
  readonly #observer: ResizeObserver;
  #nextSample = 1;

  constructor(
    parent: HTMLElement,
    request: Omit<FeedRequest, 'type'>,
    listener: (event: PlayerEvent) => void,
  ) {
    const { port1, port2 } = new MessageChannel();
    window.postMessage({ type: 'open-feed', ...request } satisfies FeedRequest, '*', [port1]);
    const canvas = this.#canvas.transferControlToOffscreen();
    this.#send({ type: 'start', canvas, port: port2 }, [canvas, port2]);
    this.#worker.onmessage = ({ data: event }: MessageEvent<PlayerEvent>): void => {
      if (event.type === 'swallowed') return forwardFailure(event.line);
      if (event.type !== 'sample') return listener(event);
      this.#samples.get(event.id)?.(event.pixels);
      this.#samples.delete(event.id);
    };
    this.#observer = new ResizeObserver(([entry]) => entry && this.#resize(entry.contentRect));
    // Device pixels, so that a move to a monitor of another scale is noticed too.
    this.#observer.observe(this.#canvas, { box: 'device-pixel-content-box' });
    parent.append(this.#canvas);
  }

  sample({ x, y }: Point<'video'>, radius: number): Promise<ImageData | null> {
    const id = this.#nextSample++;
    this.#send({ type: 'sample', id, x, y, radius });
    return new Promise((resolve) => this.#samples.set(id, resolve));
  }

  retry(): void {
    this.#send({ type: 'retry' });
  }

  close(): void {
    this.#worker.onmessage = null;
    this.#send({ type: 'close' });
    for (const answer of this.#samples.values()) answer(null);
    this.#observer.disconnect();
    this.#canvas.remove();
  }

  #resize(shown: Size): void {
    if (shown.width > 0) this.#send({ type: 'resize', size: scaleSize(shown, devicePixelRatio) });
  }

  #send(command: PlayerCommand, transfer: Transferable[] = []): void {
    this.#worker.postMessage(command, transfer);
  }
}
