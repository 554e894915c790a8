import { setTimeout as sleep } from 'node:timers/promises';
import { Changes } from '@main/support/waiting';
import { monotonicNow } from '@shared/clock';
import { describeError } from '@shared/errors';
import type { Unsubscribe } from '@shared/topics';
import { failedTree, type PhoneSource, type UiTree } from '@shared/tree/model';
import { SOURCE_ABILITIES } from '@shared/tree/sources';
import type { GeometryTracker } from '../displays/geometry-tracker';
import type { AppMessage, WebPages } from '../web/web-pages';
import type { DeviceSources } from './device-sources';
import type { SourceTree } from './source';

const RETRY_EVERY_MS = 150;
const RETRY_FOR_MS = 2000;

export interface PhoneTrees {
  /** The console errors and failed requests of web pages, the known ones first. */
  onPageMessage(listener: (message: AppMessage) => void): Unsubscribe;
  /** Resolves when those that the app in front has had so far have been told. It reads no tree, and never throws. */
  catchUpWithPages(): Promise<void>;
  /** The source of a reading that names none. */
  readonly source: PhoneSource;
  /** Starts what makes the first reading quick. It takes UiAutomation, so it is only for a caller that will read. */
  warm(): void;
  /** Says that the next tree may have other windows, so that their order is asked for ahead of it. */
  expectWindows(): void;
  /** Says which words are looked for until the returned function is called. Emoji among them can take a dump. */
  expect(words: unknown): Unsubscribe;
  /** Told of each tree at once, while `screen` may still be asking which app is in front. */
  onTree(listener: (tree: UiTree) => void): Unsubscribe;
  /** Told of each toast as it appears, while a source that sees toasts is running. */
  onToast(listener: (text: string) => void): Unsubscribe;
  /** Always a new reading; steps ask `screen`. Throws only when stopped: a reading that fails is a tree whose status says so. */
  read(options?: { source?: PhoneSource; signal?: AbortSignal }): Promise<UiTree>;
  close(): Promise<void>;
}

interface TreesOptions {
  sources: DeviceSources;
  pages: WebPages;
  displayId: number;
  tracker: GeometryTracker;
}

export function createTrees({ sources, pages, displayId, tracker }: TreesOptions): PhoneTrees {
  const closing = new AbortController();
  const arrivals = new Changes<UiTree>();

  async function attempt(source: PhoneSource, signal: AbortSignal): Promise<UiTree & SourceTree> {
    const began = monotonicNow();
    let epoch = -1;
    let reading: SourceTree;
    try {
      ({ epoch } = (await tracker.latest()).geometry);
      const { quick } = SOURCE_ABILITIES[source === sources.source ? sources.serving(displayId) : source];
      reading = await pages.around(() => sources.read(source, displayId, signal), quick, signal);
      if ((await tracker.current()).geometry.epoch !== epoch) {
        reading = {
          ...failedTree('The screen turned or changed size while it was read. Read again.'),
          transient: true,
        };
      }
    } catch (error) {
      signal.throwIfAborted();
      reading = failedTree(describeError(error));
    }
    const { capturedAt = began } = reading;
    const fallback = reading.source === 'dump' && sources.live.fallback;
    return {
      source,
      ...reading,
      ...(fallback && { fallback }),
      capturedAt,
      durationMs: monotonicNow() - capturedAt,
      epoch,
    };
  }

  async function readThroughTransition(source: PhoneSource, signal: AbortSignal): Promise<UiTree> {
    // Counted from the first failure, since one dump can itself take two seconds.
    let deadline: number | undefined;
    for (;;) {
      const { transient, held: _held, overLimit: _over, ...tree } = await attempt(source, signal);
      deadline ??= monotonicNow() + RETRY_FOR_MS;
      if (!(transient || tree.status === 'empty') || monotonicNow() + RETRY_EVERY_MS > deadline) return tree;
      await sleep(RETRY_EVERY_MS, undefined, { signal });
    }
  }

  return {
    get source() {
      return sources.serving(displayId);
    },
    warm: () => sources.warm(displayId),
    expectWindows: () => sources.live.expectWindows(displayId),
    expect: (words) =>
      /[\u{10000}-\u{10ffff}]/u.test(JSON.stringify(words) ?? '') ? sources.live.wantEmoji() : () => {},
    onPageMessage: (listener) => pages.onMessage(listener),
    catchUpWithPages: () => pages.listen(),
    onTree: (listener) => arrivals.listen(listener),
    onToast: (listener) => sources.toasts.added.listen(listener),
    read({ source = sources.source, signal } = {}) {
      return sources.queue.share(
        `${displayId} ${source}`,
        async (shared) => {
          const tree = await readThroughTransition(source, shared);
          arrivals.announce(tree);
          return tree;
        },
        signal ? AbortSignal.any([signal, closing.signal]) : closing.signal,
      );
    },
    async close() {
      closing.abort();
      pages.close();
      await sources.release();
    },
  };
}
