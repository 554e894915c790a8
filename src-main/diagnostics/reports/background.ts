import type { Findings } from '@shared/diagnostics';
import { blocks, flag, number, word } from './text';

export function parseJobs(text: string, name: string): Findings | null {
  const [registered] = blocks(text, /^Registered \d+ jobs:/);
  if (registered === undefined) return null;
  const rows = blocks(registered, /^ +JOB /).flatMap((job) => {
    const [, id, owner, Service] = /JOB (\S+): \w+ .{0,200}?([\w.]+)\/(\S+)$/m.exec(job) ?? [];
    // The system runs some jobs, such as syncs, on an app's behalf.
    if (owner !== name && word(job, /Source: .{0,100}pkg=(\S+)/) !== name) return [];
    const constraints = (kind: string): string | undefined =>
      word(job, new RegExp(`^ +${kind} constraints:([^[\\n]*)`, 'm'));
    return [
      {
        Job: id,
        Service,
        Ready: flag(job, /^ +Ready: (\w+)/m),
        'Waits for': constraints('Unsatisfied'),
        Requires: constraints('Required'),
        Period: word(job, /PERIODIC: interval=(\S+)/),
        Earliest: word(job, /Run time: earliest=([^,\s]+)/),
        'Last success': word(job, /Last successful run: (.*)/),
      },
    ];
  });
  return {
    rows,
    note:
      rows.length === 0 ? 'The app has no job.' : "A maker's own battery saver may hold a ready job back.",
  };
}

export function parseAlarms(text: string, name: string): Findings | null {
  if (!text.includes('Current Alarm Manager state')) return null;
  const pending = blocks(text, /^( +\d+ pending alarms:| +Pending alarm batches:|Batch\{)/).join('\n');
  const rows = blocks(pending, /^ +\w+ #\d+: Alarm\{/).flatMap((alarm) => {
    const [, Type, owner] = /^ +(\w+) #\d+: Alarm\{.* (\S+)\}$/m.exec(alarm) ?? [];
    if (owner !== name) return [];
    const window = word(alarm, /\bwindow=(\S+)/);
    return [
      {
        Type,
        Tag: word(alarm, /\btag=(.*)/),
        Due: word(alarm, /\bwhenElapsed=(\S+)/),
        Exact: window === undefined ? undefined : window === '0',
        'Repeats (ms)': number(alarm, /\brepeatInterval=([1-9]\d*)/),
      },
    ];
  });
  const statistics = text
    .split('\n')
    .find((line) => line.includes(`:${name} +`) && line.endsWith(' wakeups:'));
  return {
    facts: { 'Wake-ups so far': number(statistics ?? '', /(\d+) wakeups:/) },
    rows,
    note: rows.length === 0 ? 'The app has no pending alarm.' : undefined,
  };
}

const buckets = new Map([
  [5, 'exempted'],
  [10, 'active'],
  [20, 'working set'],
  [30, 'frequent'],
  [40, 'rare'],
  [45, 'restricted'],
  [50, 'never used'],
]);

export function parseStandbyBucket(text: string): Findings | null {
  const bucket = number(text.trim(), /^(\d+)$/);
  return bucket === undefined ? null : { facts: { Bucket: buckets.get(bucket) ?? bucket } };
}

/** Reads `dumpsys deviceidle`. */
export function parseIdleExemption(text: string, name: string): Findings | null {
  if (!/\bmState=/.test(text)) return null;
  const isUnder = (heading: RegExp): boolean => blocks(text, heading).join('\n').split(/\s+/).includes(name);
  const by = isUnder(/^ +Whitelist user apps:/)
    ? 'by the user'
    : isUnder(/^ +Whitelist system apps:/) && 'by the system';
  const partly = isUnder(/^ +Whitelist \(except idle\) system apps:/) && 'from app standby, not from Doze';
  return { facts: { Exempt: by || partly || 'no', 'Doze state': word(text, /\bmState=(\w+)/) } };
}
