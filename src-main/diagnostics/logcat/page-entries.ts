import type { Phone } from '@main/device/phone';
import { logged } from '@main/support/debug-log';
import type { LogEntry } from '@shared/logs';
import type { Unsubscribe } from '@shared/topics';
import { redact } from '../redact';
import { isEarlier, toLogTime } from './clock';

export type LoggedPhone = Pick<Phone, 'adb' | 'trees'>;

const TAGS = { console: 'WebConsole', request: 'WebRequest' };

async function readZoneMs({ adb }: LoggedPhone): Promise<number> {
  const [, sign = '+', hours = 0, minutes = 0] =
    /([+-])(\d\d)(\d\d)/.exec((await adb.run(['date', '+%z'])).stdout) ?? [];
  return Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

export type PageEntry = LogEntry & { time: string };

export interface PageLog {
  /** Resolves when all that the app in front has had so far has been told. */
  catchUp(): Promise<void>;
  stop: Unsubscribe;
}

/** Tells the errors of the phone's web pages as lines of their app's log, beginning with those that are known. */
export function followPageEntries(phone: LoggedPhone, tell: (entry: PageEntry) => void): PageLog {
  let zone: Promise<number> | undefined;
  const stop = phone.trees.onPageMessage(({ kind, time, text, app, pid }) => {
    void (zone ??= readZoneMs(phone).catch(logged("read the phone's time zone", 0))).then((zoneMs) => {
      const head = { time: toLogTime(new Date(time + zoneMs)), uid: null, pid, tid: pid, process: app };
      for (const message of redact(text).split('\n')) tell({ ...head, level: 'E', tag: TAGS[kind], message });
    });
  });
  return {
    stop,
    async catchUp() {
      await phone.trees.catchUpWithPages();
      await zone;
    },
  };
}

/** Those so far, the oldest first. */
export async function readPageEntries(phone: LoggedPhone): Promise<PageEntry[]> {
  const entries: PageEntry[] = [];
  const log = followPageEntries(phone, (entry) => entries.push(entry));
  await log.catchUp().finally(log.stop);
  return entries.sort((a, b) => Number(isEarlier(b.time, a.time)) - Number(isEarlier(a.time, b.time)));
}
