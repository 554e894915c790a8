import { setTimeout as sleep } from 'node:timers/promises';
import type { PhoneTrees } from '@main/device/phone';
import { monotonicNow } from '@shared/clock';
import { describeError } from '@shared/errors';
import { failedTree, type PhoneSource, type UiTree } from '@shared/tree/model';
import { SOURCE_ABILITIES } from '@shared/tree/sources';
import type { GeometryTracker } from '../displays/geometry-tracker';
import type { WebPages } from '../web/web-pages';
import type { DeviceSources } from './device-sources';
import type { Reading } from './source';

const RETRY_EVERY_MS = 150;
const RETRY_FOR_MS = 2000;

export interface TreesOptions {
  sources: DeviceSources;
  pages: WebPages;
  displayId: number;
  tracker: GeometryTracker;
  /** Gets each tree before its reader does. */
  onRead: (tree: UiTree) => void;
}

export function createTrees(options: TreesOptions): PhoneTrees {
  const { sources, pages, displayId, tracker, onRead } = options;
  const closing = new AbortController();
  const listeners = new Set<(tree: UiTree) => void>();

  async function attempt(source: PhoneSource, signal: AbortSignal): Promise<UiTree & Reading> {
    const began = monotonicNow();
    let epoch = -1;
    let reading: Reading;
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
      const { transient, held: _held, ...tree } = await attempt(source, signal);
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
    onTree(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    onToast: (listener) => sources.toasts.listen(listener),
    read({ source = sources.source, signal } = {}) {
      return sources.queue.share(
        `${displayId} ${source}`,
        async (shared) => {
          const tree = await readThroughTransition(source, shared);
          onRead(tree);
          for (const listener of listeners) listener(tree);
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
