import type { Findings } from '@shared/diagnostics';
import type { Incident } from '@shared/events';
import { incidentNames, packageOfProcess } from '@shared/logs';
import { blocks, named, number, word } from './text';

const importance = ['none', 'min', 'low', 'default', 'high', 'max'];

/** Android leaves out titles and texts unless asked with --noredact, which is not done. */
export function parseNotifications(text: string, name?: string): Findings | null {
  if (!text.includes('Current Notification Manager state')) return null;
  const shown = blocks(text, /^ +Notification List:/).join('\n');
  const rows = blocks(shown, /^ +NotificationRecord\(/)
    .map((record) => ({
      App: word(record, /\bpkg=(\S+)/),
      Id: number(record, /\bid=(-?\d+)/),
      Channel: word(record, /\bchannel=(\S+)/),
      Importance: named(number(record, /\bimportance=(\d)/), importance),
      Title: word(record, /android\.title=(?:\w*String \()?(.*?)\)?$/m),
    }))
    .filter(({ App }) => !name || App === name);
  return { rows, note: rows.length === 0 ? 'No notification is shown.' : undefined };
}

export interface DropboxEntry {
  time: string;
  tag: string;
  /** Empty in a plain listing. */
  body: string;
}

/** The crashes and ANRs of `dumpsys dropbox`, with or without --print, the newest first. */
export function parseDropbox(text: string): DropboxEntry[] | null {
  if (!/^Drop box contents: \d+ entries/m.test(text)) return null;
  // A report's own text may have lines that begin with a time.
  const heading = /^=+$/m.test(text) ? /^={40}\n/m : /^(?=\d{4}-)/m;
  return text
    .split(heading)
    .flatMap((part) => {
      const [line = '', time, tag = ''] =
        /^(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)\S* (\w+) \(.*\)/.exec(part) ?? [];
      if (time === undefined || !/_(crash|anr|watchdog)$/.test(tag)) return [];
      return [{ time, tag, body: /^Process: /m.test(part) ? part.slice(line.length) : '' }];
    })
    .reverse();
}

/** Null for a report of the system's watchdog. */
export function incidentKindOf(tag: string): Incident['kind'] | null {
  if (tag.endsWith('_native_crash')) return 'native-crash';
  if (tag.endsWith('_crash')) return 'java-crash';
  return tag.endsWith('_anr') ? 'anr' : null;
}

export function describeDropboxEntry({ time, tag, body }: DropboxEntry): Record<string, string | undefined> {
  const process = word(body, /^Process: (\S+)/m);
  const kind = incidentKindOf(tag);
  const cause =
    kind === 'java-crash' ? /\n\n(.+)/ : kind === 'native-crash' ? /^(signal \d+.*)/m : /^Subject: (.*)/m;
  return {
    Time: time,
    Kind: kind ? incidentNames[kind] : 'Watchdog',
    App: word(body, /^Package: (\S+)/m) ?? (process && packageOfProcess(process)),
    Cause: word(body, cause)?.slice(0, 300),
  };
}
