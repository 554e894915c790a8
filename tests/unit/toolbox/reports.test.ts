import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseListing } from '@main/device/apps/files';
import { parseAppLabels } from '@main/device/apps/labels';
import { reviewDumpsys } from '@main/diagnostics/queries';
import * as app from '@main/diagnostics/reports/app';
import * as background from '@main/diagnostics/reports/background';
import * as device from '@main/diagnostics/reports/device';
import { describeDropboxEntry, parseDropbox, parseNotifications } from '@main/diagnostics/reports/history';
import * as network from '@main/diagnostics/reports/network';
import { matchApps } from '@shared/apps';
import type { Findings } from '@shared/diagnostics';
import { summarizeFocus } from '@shared/focus';
import { fileTree } from '@shared/tree/model';
import { parseTree } from '@shared/tree/parse';
import { capture, captures, hasCaptures } from '../../support/captures';

type Parser = (text: string, name: string) => Findings | null;
const gms = 'com.google.android.gms';
const byUid: Parser = (text) => network.parseNetworkUseByUid(text, new Map([[10141, ['com.messages']]]));

/** The capture, its parser, the package asked about, some facts, the number of rows, and part of the first. */
const cases: Array<[string, Parser, string, object, number?, object?]> = [
  [
    'battery_emulator',
    device.parseBattery,
    '',
    { 'Level (%)': 100, 'Temperature (°C)': 25, 'Powered by': 'AC', 'Voltage (mV)': 5000 },
  ],
  [
    'thermalservice_vivo',
    device.parseThermal,
    '',
    { Throttling: 'light' },
    6,
    { Sensor: 'CPU', '°C': 52.823 },
  ],
  ['deviceidle_xiaomi_pad6_android14', device.parseDoze, '', { 'Deep state': 'ACTIVE', Forced: false }, 34],
  [
    'deviceidle_xiaomi_pad6_android14',
    background.parseIdleExemption,
    'rikka.appops',
    { Exempt: 'by the user' },
  ],
  ['deviceidle_xiaomi_pad6_android14', background.parseIdleExemption, 'rikka', { Exempt: 'no' }],
  ['package_gms', app.parseVersion, gms, { 'Version code': 11062448, 'Minimum API': undefined }],
  [
    'package_gms',
    app.parsePermissions,
    gms,
    {},
    190,
    { Permission: 'android.permission.READ_SMS', Kind: 'runtime', Granted: true },
  ],
  ['package_small', app.parseVersion, 'com.lufthansa.android.lufthansa', { Version: '4.7.1' }],
  ['package_small', app.parsePermissions, 'com.lufthansa.android.lufthansa', {}, 7],
  [
    'activity_activities_emulator',
    app.parseActivities,
    'com.google.android.apps.nexuslauncher',
    {},
    1,
    { State: 'RESUMED' },
  ],
  [
    'meminfo_app_emulator',
    app.parseAppMemory,
    '',
    { 'Total PSS (MiB)': 109.5, 'Native heap (MiB)': 8.1, Views: 7 },
  ],
  [
    'gfxinfo_flashlight_a',
    app.parseFrames,
    '',
    { Frames: 21, 'Janky frames': 4, '99th percentile (ms)': 200 },
  ],
  ['gfxinfo_flashlight_b', app.parseFrames, '', { Frames: 35360, 'Janky (%)': 66.73 }],
  [
    'jobscheduler_excerpt',
    background.parseJobs,
    'android',
    {},
    2,
    { Ready: false, 'Waits for': 'TIMING_DELAY DEADLINE IDLE' },
  ],
  ['jobscheduler_excerpt', background.parseJobs, gms, {}, 0],
  [
    'alarm_xiaomi_pad6_android14',
    background.parseAlarms,
    gms,
    { 'Wake-ups so far': 111 },
    20,
    { Due: '+6s936ms', Exact: true },
  ],
  [
    'netstats_emulator',
    network.parseNetworkUse,
    '',
    {},
    1,
    { 'Received (bytes)': 26209766, 'Sent (bytes)': 3636575 },
  ],
  ['netstats_emulator', byUid, '', {}, 15, { App: 'com.messages', 'Received (bytes)': 10986600 }],
  ['wifi_emulator', network.parseWifi, '', { Connection: 'disconnected', 'Signal (dBm)': undefined }],
  [
    'connectivity_emulator',
    network.parseConnectivity,
    '',
    { 'Default network': '102' },
    1,
    { Transport: 'CELLULAR', Metered: true },
  ],
];

const parsers: Parser[] = [
  ...new Set(cases.map(([, parse]) => parse)),
  ...[device.parseProperties, device.parseMemory, device.parseStorage, device.parseCommands],
  ...[background.parseStandbyBucket, app.parseAppProcesses, parseNotifications],
];

test('output that no parser knows gives nothing, never zeros', () => {
  for (const parse of parsers) expect(parse('Zustand: gut\n  Stufe = 7\n', gms)).toBeNull();
});

describe.skipIf(!hasCaptures)('real dumps', () => {
  const real = (name: string) => readFileSync(capture('dumpsys', `${name}.txt`), 'utf8').replaceAll('\r', '');

  test.each(cases)('%s %#', (...[file, parse, name, facts, rows, first = {}]) => {
    const findings = parse(real(file), name);
    expect(findings).not.toBeNull();
    expect(findings?.facts ?? {}).toMatchObject(facts);
    expect(findings?.rows?.length).toBe(rows);
    expect(findings?.rows?.[0] ?? {}).toMatchObject(first);
  });

  test('the drop box, listed and printed', () => {
    const rows = (name: string) => parseDropbox(real(name))?.map(describeDropboxEntry);
    expect(rows('dropbox_list')).toEqual([{ Time: '2026-08-16 18:51:47', Kind: 'ANR' }]);
    expect(rows('dropbox_print_honor_android14')).toMatchObject([
      { Kind: 'Java crash', App: 'com.tgwsproxy', Cause: 'java.lang.ExceptionInInitializerError' },
      { Kind: 'Native crash', App: 'com.happproxy', Cause: expect.stringContaining('SIGABRT') },
      { Kind: 'Native crash' },
      { Kind: 'Java crash', App: 'ru.sberbankmobile' },
    ]);
  });

  test("no parser takes another service's dump for its own", () => {
    for (const file of captures('dumpsys', /^(display|surfaceflinger|window|wm)_/)) {
      const text = readFileSync(file, 'utf8');
      expect(
        parsers.filter((parse) => parse(text, gms) !== null).map(({ name }) => name),
        file,
      ).toEqual([]);
    }
  });

  test('a dump with a piece missing gives no number that is not one', () => {
    fc.assert(
      fc.property(fc.constantFrom(...cases), fc.nat(), fc.nat(400), ([file, parse, name], at, length) => {
        const text = real(file);
        const findings = parse(
          text.slice(0, at % text.length) + text.slice((at % text.length) + length),
          name,
        );
        const values = [findings?.facts ?? {}, ...(findings?.rows ?? [])].flatMap(Object.values);
        expect(values.filter((value) => typeof value === 'number' && !Number.isFinite(value))).toEqual([]);
      }),
      { seed: 6, numRuns: 300 },
    );
  });
});

test.each([
  'battery unplug',
  'battery set level 1',
  'batterystats --reset',
  'batterystats enable',
  'gfxinfo com.shop reset',
  'gfxinfo reset',
  'deviceidle force-idle',
  'deviceidle whitelist +com.shop',
  'notification --noredact',
  'activity service com.shop',
  'meminfo com.shop;reboot',
  'constructor',
])('dumpsys %s is refused', (line) => {
  expect(() => reviewDumpsys(line.split(' '))).toThrow('not a reviewed read-only form');
});

test('a long label pushes its package to the next line', () => {
  const long = 'A label of well over thirty characters';
  const output = `[server] INFO: List of apps:\r\n * 设置${' '.repeat(29)}com.android.settings\r\n - ${long}\r\n${' '.repeat(34)}com.long\r\n`;
  expect([...(parseAppLabels(output) ?? [])]).toEqual([
    ['com.android.settings', '设置'],
    ['com.long', long],
  ]);
  expect(parseAppLabels('Aborted')).toBeNull();
});

test('a name finds the best fit, with labels and without', () => {
  const names = (apps: Record<string, string | null>, name: string) =>
    matchApps(
      Object.entries(apps).map(([id, label]) => ({ package: id, label, system: false })),
      name,
    ).map((each) => each.package);
  expect(names({ 'com.android.providers.settings': null, 'com.android.settings': null }, 'Settings')).toEqual(
    ['com.android.settings'],
  );
  expect(names({ 'a.a': 'Shop', 'a.b': 'Shop Pro', 'a.shop': null }, 'shop')).toEqual(['a.a']);
  expect(names({ 'a.a': 'Photo Lab', 'a.b': 'Photos' }, 'photo')).toEqual(['a.a', 'a.b']);
  expect(names({ 'com.shop': 'Shop' }, '!')).toEqual([]);
});

test('listings of new and old devices', () => {
  const { files, unread } = parseListing(
    [
      'total 8',
      '-rw-rw---- 1 u0_a1 media_rw 1234 2026-01-02 03:04 2025-01-01 10:00 a b.txt',
      'drwxrwx--- root     sdcard_r          2015-01-02 03:04 DCIM',
      'lrwxrwxrwx 1 root root 21 2026-01-02 03:04 sdcard -> /storage/self/primary',
      'l?????????   ? ?      ?            ?                ? cache -> ?',
    ].join('\r\n'),
  );
  expect(files.map(({ name, kind, bytes }) => [name, kind, bytes])).toEqual([
    ['DCIM', 'folder', null],
    ['2025-01-01 10:00 a b.txt', 'file', 1234],
    ['sdcard', 'link', null],
  ]);
  expect(unread).toHaveLength(1);
});

test('a focused tile is named by its descendants, not by its neighbour', () => {
  const node = (attributes: string, inside = '') =>
    `<node ${attributes} bounds="[0,0][9,9]">${inside}</node>`;
  const xml = `<hierarchy>${node('', node('focused="true"', node('text="News"')) + node('text="Reset"'))}</hierarchy>`;
  expect(summarizeFocus(fileTree(parseTree(xml)))).toMatchObject({
    focused: { labels: ['News'], cut: false },
    visible: { labels: ['News', 'Reset'] },
  });
});
