import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { keepTreeCurrent } from '@shared/commands/devices';
import { startHost } from '../support/host';
import { startVirtualPhone } from '../support/virtual-phone';
import { hasText } from '../support/has-text';

const WATCHED_MS = 40_000;

test.each([
  ['a blinking caret', [], 0],
  // It changes 13 times, and each change may be read while it is drawn and once after.
  [
    'a part of the picture that is not in the tree and keeps changing',
    [{ class: 'TextView', only: 'picture' }],
    28,
  ],
] as const)(
  'while somebody inspects, %s costs few readings, and a new screen is still read',
  async (_, more, most) => {
    const virtual = await startVirtualPhone({ pace: 'real' });
    const host = startHost({ device: virtual.address });
    const stop = new AbortController();
    onTestFinished(async () => {
      stop.abort();
      await host.close();
      await virtual.stop();
    });
    await virtual.setPace('real', { clock: false });
    const field = { id: 'note', hint: 'Note', editable: true, bounds: [0, 300, 1000, 500] };
    const show = (text: string) =>
      virtual.stage({
        elements: [field, ...more.map((it) => ({ ...it, text, bounds: [0, 600, 1000, 900] }))],
      } as never);
    await show('0');
    if (more.length === 0) await virtual.shell('input tap 500 400');
    const phone = await host.phones.get(virtual.address);
    await phone.warm();
    await phone.settle();
    void host.call(keepTreeCurrent, {}, { signal: stop.signal });
    // A new stream sharpens its first picture, which looks like a change, so the first reading may be made twice.
    await expect.poll(() => phone.screen.stale === false && !phone.screen.isReading).toBe(true);
    const first = (await virtual.treeReads()).length;
    expect(first).toBeLessThanOrEqual(2);
    for (const end = Date.now() + WATCHED_MS; Date.now() < end; await sleep(3000))
      if (more.length > 0) await show(String(Date.now()));
    const readings = (await virtual.treeReads()).length - first;
    console.log(`${readings} readings in ${WATCHED_MS / 1000} s`);
    expect(readings).toBeLessThanOrEqual(most);
    await virtual.open('SignInActivity');
    await expect.poll(() => hasText(phone.screen.latest!.tree, 'Continue as guest')).toBe(true);
  },
);
