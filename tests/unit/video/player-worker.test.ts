import { afterEach, expect, test, vi } from 'vitest';
import { sendFailuresTo } from '@shared/failures';

const show = vi.hoisted(() => vi.fn());
vi.mock('../../../src-renderer/stage/player/screen', () => ({
  Screen: class {
    show = show;
  },
}));

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
  sendFailuresTo(() => {});
});

test('a screenshot is shown, unless video came back while it was being decoded', async () => {
  vi.useFakeTimers();
  const [late, timely] = [{ close: vi.fn() }, { close: vi.fn() }];
  const bitmaps = [late, timely];
  vi.stubGlobal('createImageBitmap', async () => bitmaps.shift());
  vi.stubGlobal('onmessage', null);
  await import('../../../src-renderer/stage/player/worker');
  const port = { onmessage: vi.fn(), postMessage: vi.fn() };
  (globalThis as any).onmessage({ data: { type: 'start', port } });
  const screenshot = { data: { type: 'picture', picture: { bytes: new Uint8Array(1) } } };

  port.onmessage(screenshot);
  port.onmessage({ data: { type: 'packet', packet: { type: 'frame', data: new Uint8Array(1) } } });
  port.onmessage(screenshot);
  await vi.advanceTimersByTimeAsync(0);
  expect(show.mock.calls).toEqual([[timely]]);
  expect(late.close).toHaveBeenCalledOnce();
});
