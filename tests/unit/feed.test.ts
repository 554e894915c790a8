import { EventEmitter } from 'node:events';
import { expect, test, vi } from 'vitest';
import { Feed } from '@main/desktop/feed';

/** A feed of a phone that has no video, and whose screenshots answer when the test says so. */
async function withoutVideo() {
  const posted: string[] = [];
  const captures: ((picture: object) => void)[] = [];
  let watcher: any;
  const port = Object.assign(new EventEmitter(), {
    start() {},
    close() {},
    postMessage: ({ type }: any) => posted.push(type),
  });
  const phone = {
    geometry: async () => ({}),
    onGeometry: () => () => {},
    onSettled: () => () => {},
    input: { liftFingers: async () => {} },
    capture: () => new Promise((resolve) => captures.push(resolve)),
    video: {
      state: { mode: 'fallback', reason: 'no scrcpy' },
      watch: (given: unknown) => ((watcher = given), () => {}),
    },
  };
  const feed = new Feed({} as any, port as any);
  await feed.start(async () => phone as any);
  return { feed, posted, captures, watcher };
}

test('a screenshot that answers after the video is back does not cover the video', async () => {
  const { feed, posted, captures, watcher } = await withoutVideo();
  captures[0]!({ bytes: new Uint8Array(1) });
  await vi.waitFor(() => expect(captures).toHaveLength(2));
  expect(posted.splice(0)).toEqual(['geometry', 'state', 'picture']);

  watcher.state({ mode: 'live' });
  watcher.packet({ type: 'config', data: new Uint8Array(1) });
  watcher.packet({ type: 'frame', keyframe: true, data: new Uint8Array(1) });
  captures[1]!({ bytes: new Uint8Array(1) });
  await new Promise(setImmediate);
  expect(posted).toEqual(['state', 'packet', 'packet']);
  feed.close();
});
