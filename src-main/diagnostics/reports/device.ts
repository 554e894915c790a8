import type { Findings } from '@shared/diagnostics';
import { factsIf, flag, listed, named, number, word } from './text';

export const usefulCommands = [
  ...['am', 'app_process', 'atrace', 'cmd', 'content', 'dumpsys', 'input', 'logcat', 'monkey', 'perfetto'],
  ...['pm', 'screencap', 'screenrecord', 'settings', 'su', 'uiautomator', 'wm'],
];

export function parseProperties(text: string): Findings | null {
  const values = new Map(
    [...text.matchAll(/^\[([^\]\n]+)\]: \[(.+)\]$/gm)].map(([, key, value]) => [key, value]),
  );
  const api = number(values.get('ro.build.version.sdk') ?? '', /^(\d+)$/);
  return factsIf(api, {
    Maker: values.get('ro.product.manufacturer'),
    Model: values.get('ro.product.model'),
    Android: values.get('ro.build.version.release'),
    'API level': api,
    'Security patch': values.get('ro.build.version.security_patch'),
    ABI: values.get('ro.product.cpu.abilist') ?? values.get('ro.product.cpu.abi'),
    'Build type': values.get('ro.build.type'),
    Fingerprint: values.get('ro.build.fingerprint'),
  });
}

export function parseMemory(text: string): Findings | null {
  const megabytes = (name: string): number | undefined =>
    number(text, new RegExp(`^${name}: +(\\d+) kB`, 'm'), 1024);
  return factsIf(megabytes('MemTotal'), {
    'Total (MiB)': megabytes('MemTotal'),
    'Available (MiB)': megabytes('MemAvailable'),
    'Free (MiB)': megabytes('MemFree'),
    'Swap (MiB)': megabytes('SwapTotal'),
  });
}

export function parseStorage(text: string): Findings | null {
  const [, ...sizes] = /\s(\d+) +(\d+) +(\d+) +\d+% +\/\S*/.exec(text) ?? [];
  if (!text.includes('1K-blocks') || sizes.length === 0) return null;
  const [total, used, free] = sizes.map((size) => Math.round(Number(size) / 1024));
  return { facts: { 'Total (MiB)': total, 'Used (MiB)': used, 'Available (MiB)': free } };
}

export function parseCommands(text: string): Findings | null {
  const present = new Set([...text.matchAll(/^\/\S*\/(\w+)$/gm)].map(([, name]) => name));
  if (present.size === 0) return null;
  const those = (wanted: boolean): string =>
    usefulCommands.filter((name) => present.has(name) === wanted).join(', ');
  return { facts: { Present: those(true), Absent: those(false) || undefined } };
}

const charging = [undefined, 'unknown', 'charging', 'discharging', 'not charging', 'full'];
const health = [undefined, 'unknown', 'good', 'overheated', 'dead', 'over voltage', 'failure', 'cold'];

export function parseBattery(text: string): Findings | null {
  const value = (name: string, divisor?: number): number | undefined =>
    number(text, new RegExp(`^ +${name}: ?(-?\\d+)$`, 'm'), divisor);
  const [level, scale] = [value('level'), value('scale')];
  if (level === undefined || !scale) return null;
  const plugs = [...text.matchAll(/^ +(\w+) powered: (true|false)/gm)];
  const plugged = plugs.flatMap(([, name, on]) => (on === 'true' ? [name] : [])).join(', ');
  return {
    facts: {
      'Level (%)': Math.round((level / scale) * 100),
      Status: named(value('status'), charging),
      Health: named(value('health'), health),
      'Powered by': plugs.length > 0 ? plugged || 'battery' : undefined,
      'Temperature (°C)': value('temperature', 10),
      'Voltage (mV)': value('voltage'),
    },
    note: text.includes('UPDATES STOPPED')
      ? 'These values were set by hand, with `dumpsys battery set`.'
      : undefined,
  };
}

const throttling = ['none', 'light', 'moderate', 'severe', 'critical', 'emergency', 'shutdown'];

export function parseThermal(text: string): Findings | null {
  const status = number(text, /^Thermal Status: (\d+)/m);
  if (status === undefined) return null;
  // The cached readings come first, and can be hours old.
  const current = listed(text, /^Current temperatures/);
  const readings = current.length > 0 ? current : listed(text, /^Cached temperatures/);
  return {
    facts: { Throttling: named(status, throttling) },
    // Types 6 to 8 are the battery's voltage, current and charge.
    rows: readings
      .filter((line) => line.includes('mValue=') && !/mType=[678],/.test(line))
      .map((line) => ({
        Sensor: word(line, /mName=([^,}]+)/),
        '°C': number(line, /mValue=(-?[\d.E-]+)/),
        Throttling: named(number(line, /mStatus=(\d+)/), throttling),
      })),
    note:
      current.length === 0 && readings.length > 0
        ? 'Only cached readings are given; they may be old.'
        : undefined,
  };
}

export function parseDoze(text: string): Findings | null {
  const state = word(text, /\bmState=(\w+)/);
  if (state === undefined) return null;
  const exempt = listed(text, /^ +Whitelist user apps:/);
  return {
    facts: {
      'Deep state': state,
      'Light state': word(text, /\bmLightState=(\w+)/),
      'Deep Doze enabled': flag(text, /\bm(?:Deep)?Enabled=(\w+)/),
      'Light Doze enabled': flag(text, /\bmLightEnabled=(\w+)/),
      Forced: flag(text, /\bmForceIdle=(\w+)/),
      'Screen on': flag(text, /\bmScreenOn=(\w+)/),
      Charging: flag(text, /\bmCharging=(\w+)/),
    },
    rows: exempt.map((name) => ({ 'Exempted by the user': name })),
  };
}
