import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Phone } from '@main/device/phone';
import { monotonicNow } from '@shared/clock';
import { treeNews, type TreeNews } from '@shared/commands/inspector';
import type { Services } from '../services';

const EVERY_MS = 200;
const TURN_MS = 1000;
/** How long an answer to "is another tool at work?" is believed. */
const FREE_MS = 3000;
const FIRST_PAUSE_MS = 2000;
const LAST_PAUSE_MS = 60_000;

const pause = (signal: AbortSignal): Promise<void> => sleep(EVERY_MS, undefined, { signal }).catch(() => {});

/** Shows the window every tree that is read, for whomever. With `fresh` it also reads one, and no more. */
export async function follow(
  { bus }: Services,
  phone: Phone,
  fresh: boolean,
  signal: AbortSignal,
): Promise<void> {
  const { serial, displayId, screen } = phone;
  let sent: Pick<TreeNews, 'tree' | 'reading' | 'stale'> = { tree: null, reading: false, stale: null };
  const publish = (): void => {
    const tree = screen.latest?.tree ?? null;
    const [reading, stale] = [screen.isReading, tree && screen.stale];
    if (signal.aborted || (sent.tree === tree && sent.reading === reading && sent.stale === stale)) return;
    // Until the first reading ends, the window keeps what it has.
    bus.publish(treeNews, { serial, displayId, reading, stale, ...(tree !== sent.tree && { tree }) });
    sent = { tree, reading, stale };
  };
  const stopListening = screen.changes.listen(publish);
  if (fresh) screen.look({ picture: 'optional', forShow: true, fresh, signal }).catch(() => {});
  for (; !signal.aborted; await pause(signal)) publish();
  stopListening();
}

/**
 * Reads the tree whenever the screen has changed, for somebody who is inspecting. It stays out of other tools'
 * way, and reads less and less often while the tree stays the same, as under a video or a status bar's clock.
 */
export async function keepCurrent(phone: Phone, signal: AbortSignal): Promise<void> {
  const { screen, device } = phone;
  let free = { value: false, at: 0 };
  let same = { pauseMs: 0, at: 0 };
  const isPausing = async (): Promise<boolean> => {
    const seen = screen.latest;
    if (!seen || monotonicNow() > same.at + same.pauseMs || screen.inputSince(same.at)) return false;
    await sleep(TURN_MS, undefined, { signal });
    return (await phone.foreground(signal))?.activity === seen.foreground?.activity;
  };
  const turn = async (): Promise<void> => {
    if (!phone.adb.connected || !screen.stale || screen.isReading || (await isPausing())) return;
    if (monotonicNow() - free.at > FREE_MS)
      free = { value: await device.sources.isFree(signal), at: monotonicNow() };
    if (!free.value) return;
    const before = screen.latest?.tree;
    await screen.follow(AbortSignal.timeout(TURN_MS), signal);
    const after = screen.latest?.tree;
    if (after === before) return;
    const isSame = isDeepStrictEqual(before?.nodes, after?.nodes) && !screen.inputSince(same.at || Infinity);
    const longer = Math.min(LAST_PAUSE_MS, Math.max(FIRST_PAUSE_MS, 2 * same.pauseMs));
    same = { pauseMs: isSame ? longer : 0, at: monotonicNow() };
  };
  // What fails here is a lost link, which the device list shows.
  for (; !signal.aborted; await pause(signal)) await turn().catch(() => {});
}
