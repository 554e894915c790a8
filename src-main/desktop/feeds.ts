import type { MessagePortMain } from 'electron';
import type { Phones } from '@main/device/phones';
import type { FeedRequest } from '@shared/bridge';
import type { Frame, FrameRequest, FrameSource } from '@shared/ports';
import { Feed } from './feed';

/** The window's open video feeds. Their decoders are the console's frame source. */
export class Feeds implements FrameSource {
  readonly #feeds = new Set<Feed>();
  readonly #phones: Phones;

  constructor(phones: Phones) {
    this.#phones = phones;
  }

  open(request: FeedRequest, port: MessagePortMain): void {
    const feed = new Feed(request, port);
    this.#feeds.add(feed);
    port.on('close', () => {
      feed.close();
      this.#feeds.delete(feed);
    });
    void feed.start(() => this.#phones.getForWindow(request.serial, request.display));
  }

  async frame(serial: string, displayId: number, request: FrameRequest): Promise<Frame | null> {
    const feed = [...this.#feeds].find((candidate) => candidate.supplies(serial, displayId));
    return feed ? feed.frame(request) : null;
  }

  close(): void {
    for (const feed of this.#feeds) feed.close();
  }
}
