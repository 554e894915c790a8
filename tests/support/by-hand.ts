import { manualTouch } from '@shared/commands/manual';
import type { TestHost } from './host';

type Place = [number, number];

/** One finger on the stage. As in the window, it does not wait for its press to arrive, which would make that a long one. */
export async function touchByHand(host: TestHost, epoch: number, ...points: Place[]) {
  const send = (phase: 'down' | 'move' | 'up', point: Place) =>
    host.call(manualTouch, { phase, finger: 0, point, epoch }, { surface: 'window', actor: 'person' });
  await Promise.all([
    send('down', points[0]!),
    ...points.slice(1).map((at) => send('move', at)),
    send('up', points.at(-1)!),
  ]);
}
