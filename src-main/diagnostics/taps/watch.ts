/** Sees other tools' touches as they happen. It only reads: the phone's log, its input events, and files. */
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isOwnShellLine } from '@main/adb/own-lines';
import type { Phone } from '@main/device/phone';
import { findAppiumSession } from '@main/device/tree/appium-session';
import { monotonicNow } from '@shared/clock';
import { describeError } from '@shared/errors';
import { millisecondsOf } from '@shared/logs';
import type { SourceStatus, Touch } from '@shared/taps/model';
import { logFailure } from '@main/support/debug-log';
import { parseLogLine } from '../logcat/line-formats';
import { LogTail } from '../logcat/tail';
import { FingerReader, findTouchPanels, type TouchPanel } from './fingers';
import { followLogFile } from './follow-log';
import { TouchMerger } from './merge';
import { isShellLine, PhoneLogTouches } from './phone-log';
import { completeTouch, type Found } from './touch';

export interface Watcher {
  /** A touch that comes again under the same id replaces the earlier one. */
  touch(touch: Touch): void;
  sources(sources: SourceStatus[]): void;
  note(text: string): void;
  /** Every source has started, or is known not to work. */
  ready?(): void;
}

type PhoneSource = Exclude<SourceStatus['id'], 'log'>;

interface Sink {
  found(found: Found, source: PhoneSource): void;
  status(id: PhoneSource, state: SourceStatus['state'], detail: string): void;
  started(): void;
}

const names: Record<PhoneSource, string> = {
  adbd: 'adb’s lines in the phone’s log',
  appium: 'Appium’s lines in the phone’s log',
  fingers: 'the touch panel',
};
const adbdWorks = 'Shows every "input tap" and "input swipe", as Midscene and scripts send them.';
const appiumWorks = 'Shows W3C actions with their points, and element clicks without one.';

async function watchPhoneLog({ adb }: Phone, sink: Sink, signal: AbortSignal): Promise<void> {
  const touches = new PhoneLogTouches((found, source) => sink.found(found, source));
  /** This computer's clock less the phone's. No line arrives before it is written, so the least seen is the best. */
  let offset = Infinity;
  let [logsShell, logsAppium] = [false, false];
  const report = (): void => {
    if (logsShell) sink.status('adbd', 'working', adbdWorks);
    else
      sink.status(
        'adbd',
        'unavailable',
        'This phone does not log shell lines, so "input tap" goes unseen. Follow the tool’s own log.',
      );
    if (logsAppium) sink.status('appium', 'working', appiumWorks);
    else sink.status('appium', 'unknown', 'Appium has logged nothing on the phone since watching began.');
  };
  const tail = new LogTail(adb, {
    entry(entry) {
      if (entry.tag !== 'adbd' && entry.tag !== 'appium') return;
      const written = millisecondsOf(entry.time ?? '');
      offset = Math.min(offset, monotonicNow() - written);
      logsShell ||= isShellLine(entry);
      logsAppium ||= entry.tag === 'appium';
      report();
      if (!isOwnShellLine(entry.message)) touches.read(entry, Math.round(written + offset));
    },
    connection(connected) {
      if (connected) return report();
      offset = Infinity;
      for (const id of ['adbd', 'appium'] as const)
        sink.status(id, 'unavailable', 'The phone is disconnected.');
    },
  });
  await tail.begin(signal);
  offset = monotonicNow() - millisecondsOf(tail.startedAt ?? '');
  // An Appium server logs this request, and an adbd that logs shell lines logs the one that reads them.
  await findAppiumSession(adb, signal);
  const { stdout } = await adb.run(['logcat', '-d', '-v', 'threadtime', '-T', tail.startedAt ?? '1'], {
    signal,
  });
  const entries = stdout.split(/\r*\n/).flatMap((line) => parseLogLine(line) ?? []);
  [logsShell, logsAppium] = [entries.some(isShellLine), entries.some(({ tag }) => tag === 'appium')];
  report();
  sink.started();
  await tail.follow(signal);
}

async function watchFingers(phone: Phone, sink: Sink, signal: AbortSignal): Promise<void> {
  const { adb } = phone;
  if (phone.displayId !== 0)
    return sink.status('fingers', 'unavailable', 'Fingers are read on the main display only.');
  const panels = findTouchPanels((await adb.run(['getevent', '-lp'], { signal })).stdout);
  if (panels.length === 0)
    return sink.status('fingers', 'unavailable', 'getevent lists no touch panel that the shell may read.');
  await Promise.all(panels.map((panel) => watchPanel(phone, panel, sink, signal)));
}

async function watchPanel(phone: Phone, panel: TouchPanel, sink: Sink, signal: AbortSignal): Promise<void> {
  const { adb } = phone;
  for (;;) {
    const reader = new FingerReader(panel);
    let partial = '';
    sink.status('fingers', 'working', 'Shows real fingers, and no injected taps.');
    sink.started();
    try {
      for await (const chunk of adb.stream(['getevent', '-lt', panel.path], signal)) {
        const lines = (partial + Buffer.from(chunk).toString()).split('\n');
        partial = lines.pop() ?? '';
        for (const ended of lines.flatMap((line) => reader.read(line)))
          sink.found(reader.toTouch(ended, await phone.geometry()), 'fingers');
      }
    } catch (error) {
      logFailure('watch taps', error);
      signal.throwIfAborted();
    }
    sink.status(
      'fingers',
      'unavailable',
      adb.connected ? 'getevent ended, and is started again.' : 'The phone is disconnected.',
    );
    await sleep(2000, null, { signal });
    await adb.whenConnected(signal);
  }
}

/** Ends with the signal. Without a phone it follows only the logs. */
export async function watchTouches(
  phone: Phone | null,
  logs: string[],
  watcher: Watcher,
  signal: AbortSignal,
): Promise<void> {
  const statuses = new Map<string, SourceStatus>();
  const report = (key: string, status: SourceStatus): void => {
    if (signal.aborted || statuses.get(key)?.detail === status.detail) return;
    statuses.set(key, status);
    watcher.sources([...statuses.values()]);
  };
  const merger = new TouchMerger();
  let geometry = await phone?.geometry();
  const unsubscribe = phone?.onGeometry((now) => (geometry = now));
  const add = (found: Found, source: string, fromPhone: boolean): void => {
    if (phone && (found.displayId ?? phone.displayId) !== phone.displayId) return;
    const screen = geometry ? { screen: geometry.input, density: geometry.density } : {};
    watcher.touch(
      merger.add(completeTouch(source, { ...found, ...screen, at: found.at ?? monotonicNow() }), fromPhone),
    );
  };

  const starting = new Set<unknown>([...logs, ...(phone ? [watchPhoneLog, watchFingers] : [])]);
  const started = (key: unknown): void => {
    if (starting.delete(key) && starting.size === 0) watcher.ready?.();
  };
  const fromPhone = async (watch: typeof watchFingers, ids: PhoneSource[]): Promise<void> => {
    if (!phone) return;
    const sink: Sink = {
      found: (found, source) => add(found, names[source], true),
      status: (id, state, detail) => report(id, { id, name: names[id], state, detail }),
      started: () => started(watch),
    };
    for (const id of ids) sink.status(id, 'unknown', 'Checking…');
    await watch(phone, sink, signal).catch((error: unknown) => {
      for (const id of ids) sink.status(id, 'unavailable', describeError(error));
    });
    started(watch);
  };
  await Promise.all([
    fromPhone(watchPhoneLog, ['adbd', 'appium']),
    fromPhone(watchFingers, ['fingers']),
    ...logs.map((path) =>
      followLogFile(
        path,
        { touch: (found) => add(found, basename(path), false), note: (text) => watcher.note(text) },
        (status) => {
          report(path, { id: 'log', name: basename(path), ...status });
          started(path);
        },
        signal,
      ),
    ),
  ]);
  unsubscribe?.();
}
