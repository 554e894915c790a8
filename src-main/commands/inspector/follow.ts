import { isDeepStrictEqual } from 'node:util';
import type { Phone } from '@main/device/phone';
import { logged } from '@main/support/debug-log';
import { pause } from '@main/support/waiting';
import { treeNews, type TreeNews } from '@shared/commands/inspector';
import type { UiTree } from '@shared/tree/model';
import type { Services } from '../command';

const EVERY_MS = 200;
/** How long an answer to "is another tool at work?" is believed. */
const FREE_MS = 3000;

function isSame(a: UiTree | null, b: UiTree | null): boolean {
  const content = (tree: UiTree | null): unknown => tree && { ...tree, capturedAt: 0, durationMs: 0 };
  return isDeepStrictEqual(content(a), content(b));
}

/** Shows the window every tree that is read, for whomever. With `fresh` it also reads one, and no more. */
export async function follow(
  { bus }: Services,
  phone: Phone,
  fresh: boolean,
  signal: AbortSignal,
): Promise<void> {
  const { serial, displayId, screen } = phone;
  let sent: Pick<TreeNews, 'reading' | 'stale'> & { tree: UiTree | null } = {
    tree: null,
    reading: false,
    stale: null,
  };
  let isFirst = true;
  /** A tree that `screen` has not taken up yet, and the observation that it will replace. */
  let early: { tree: UiTree; after: unknown } | null = null;
  const publish = (): void => {
    if (!screen.isReading || early?.after !== screen.latest) early = null;
    const tree = early?.tree ?? screen.latest?.tree ?? null;
    const [reading, stale] = [screen.isReading, tree && screen.stale];
    if (signal.aborted || (sent.tree === tree && sent.reading === reading && sent.stale === stale)) return;
    const read = tree && tree !== sent.tree && { read: { at: tree.capturedAt, justNow: !isFirst } };
    // Until the first reading ends, the window keeps what it has.
    const changed = tree !== sent.tree && !isSame(tree, sent.tree) && { tree };
    bus.publish(treeNews, { serial, displayId, reading, stale, ...read, ...changed });
    sent = { tree, reading, stale };
  };
  publish();
  isFirst = false;
  const stops = [
    screen.changes.listen(publish),
    phone.trees.onTree((tree) => {
      if (tree.status === 'ok') early = { tree, after: screen.latest };
      publish();
    }),
  ];
  if (fresh)
    screen.look({ picture: 'optional', forShow: true, fresh, signal }).catch(logged('read the tree again'));
  for (; !signal.aborted; await pause(EVERY_MS, signal)) publish();
  for (const stop of stops) stop();
}

/** Reads the tree whenever the video shows a change, and stays out of other tools' way. */
export async function keepCurrent(phone: Phone, whileDriving: boolean, signal: AbortSignal): Promise<void> {
  const { screen, adb, displayId } = phone;
  const { sources } = phone.device;
  const isFree = (): Promise<boolean> =>
    (whileDriving ? sources.isWelcome(displayId, signal) : sources.isFree(signal)).catch(
      logged('look for other tools', false),
    );
  while (!signal.aborted) {
    if (!adb.connected || !(screen.stale || sources.holding)) await pause(EVERY_MS / 4, signal);
    else if (!(await isFree())) await pause(FREE_MS, signal);
    else {
      const turn = new AbortController();
      // Comparing pictures can hold up this process for long enough to turn a click into a long press.
      const following = screen.follow(AbortSignal.any([turn.signal, signal]), signal, {
        byPictures: !whileDriving,
      });
      do await pause(FREE_MS, signal);
      while (!signal.aborted && sources.holding && (await isFree()));
      turn.abort();
      await following.catch(logged('follow the screen'));
    }
  }
}
