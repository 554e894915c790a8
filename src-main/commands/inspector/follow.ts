import type { Phone } from '@main/device/phone';
import { treeNews } from '@shared/commands/inspector';
import { inspectorSettings } from '@shared/settings/inspector';
import type { UiTree } from '@shared/tree/model';
import type { Services } from '../services';

const LOOK_EVERY_MS = 200;
/** Input that changes nothing is never followed by a settled picture, so quiet counts too. */
const QUIET_MS = 600;

/** Keeps the window's tree current. Readings made for others, such as a run's, are shown and not repeated. */
export async function follow(
  { bus, settings }: Services,
  phone: Phone,
  fresh: boolean,
  signal: AbortSignal,
): Promise<void> {
  let { epoch } = await phone.geometry();
  let tree: UiTree | null = null;
  let reading = false;
  let sent: { tree: UiTree | null; reading: boolean; stale: boolean | null } | undefined;
  let connected = phone.adb.connected;

  const isStale = (): boolean | null => {
    if (tree && !phone.adb.connected) return true;
    return tree && phone.changedAt !== null ? phone.changedAt > tree.capturedAt : null;
  };

  function publish(): void {
    const stale = isStale();
    if (signal.aborted || (sent?.tree === tree && sent.reading === reading && sent.stale === stale)) return;
    const { serial, displayId } = phone;
    // Until the first reading ends, the window keeps what it has.
    const changed = tree !== (sent?.tree ?? null);
    bus.publish(treeNews, { serial, displayId, reading, stale, ...(changed && { tree }) });
    sent = { tree, reading, stale };
  }

  function read(notBefore: number | undefined): void {
    reading = true;
    publish();
    phone.trees.read({ signal, notBefore }).then(
      (next) => {
        reading = false;
        if (next.status === 'failed' || next.epoch >= epoch) tree = next;
        look(false);
      },
      // Only a cancelled reading throws.
      () => undefined,
    );
  }

  function look(settled: boolean): void {
    const { latest } = phone.trees;
    const { source, autoRefresh } = settings.get(inspectorSettings);
    if (
      latest?.source === source &&
      latest.epoch >= epoch &&
      latest.capturedAt > (tree?.capturedAt ?? Infinity)
    )
      tree = latest;
    const back = phone.adb.connected && !connected;
    ({ connected } = phone.adb);
    const rested = settled || Date.now() - (phone.changedAt ?? 0) > QUIET_MS;
    if (!reading && connected && autoRefresh && (!tree || back || (rested && isStale()))) {
      read(back ? undefined : (phone.changedAt ?? undefined));
    }
    publish();
  }

  const stops = [
    phone.onSettled(() => look(true)),
    phone.onGeometry((geometry) => {
      if (geometry.epoch === epoch) return;
      ({ epoch } = geometry);
      tree = null;
      look(false);
    }),
  ];
  const timer = setInterval(() => look(false), LOOK_EVERY_MS);
  read(fresh ? undefined : (phone.changedAt ?? undefined));
  if (!signal.aborted)
    await new Promise((resolve) => signal.addEventListener('abort', resolve, { once: true }));
  clearInterval(timer);
  for (const stop of stops) stop();
}
