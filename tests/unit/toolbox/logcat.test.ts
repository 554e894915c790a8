import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isEarlier } from '@main/diagnostics/logcat/clock';
import { OwnLineFilter } from '@main/diagnostics/logcat/own-lines';
import { TextLogReader } from '@main/diagnostics/logcat/parse';
import { locatePeriod } from '@main/diagnostics/logcat/run-log';
import { fileSource, textSource } from '@main/diagnostics/logcat/sources';
import { redact } from '@main/diagnostics/redact';
import { formatLogEntry, type LogEntry, logLevels } from '@shared/logs';
import { capture, hasCaptures } from '../../support/captures';
import { parseLog, readSavedLog } from '../../support/saved-log';

const read = (lines: string[], query = {}) => readSavedLog(textSource('test', lines.join('\n')), query);
const stack = [
  'FATAL EXCEPTION: main',
  'Process: com.shop:sync, PID: 42',
  'java.lang.Error: no',
  '\tat a.B.c(B.kt:1)',
];

const [title, ...rest] = stack;
const threadtime = stack.map((line) => `01-02 03:04:05.678    42    42 E AndroidRuntime: ${line}`);
const indented = (head: string, indent = head.length) => [
  head + title,
  ...rest.map((line) => ' '.repeat(indent) + line),
];
const studio = indented(
  `2025-05-12 08:29:09.100    42-42    ${'AndroidRuntime'.padEnd(23)} ${'com.shop'.padEnd(35)}  E  `,
);
const long = ['[ 01-02 03:04:05.678    42:   42 E/AndroidRuntime ]', ...stack, ''];
const behind = (prefix: string, lines: string[]) => lines.map((line) => prefix + line);

const formats: Array<[string, string[]]> = [
  ['threadtime', threadtime],
  [
    'threadtime with uid',
    stack.map((line) => `01-02 03:04:05.678 u0_a7    42    42 E AndroidRuntime: ${line}`),
  ],
  [
    'year, zone and microseconds',
    stack.map((line) => `2026-01-02 03:04:05.678901 +0100 42 42 E AndroidRuntime: ${line}`),
  ],
  ['epoch', stack.map((line) => `         1767323045.678    42    42 E AndroidRuntime: ${line}`)],
  ['time', stack.map((line) => `01-02 03:04:05.678 E/AndroidRuntime(   42): ${line}\r\r`)],
  ['coloured', stack.map((line) => `\x1b[38;5;196mE/AndroidRuntime(\u00A042): ${line}\x1b[0m`)],
  ['brief', stack.map((line) => `E/AndroidRuntime(10007:   42): ${line}`)],
  ['long', long],
  ['tag', behind('E/AndroidRuntime: ', stack)],
  ['process', stack.map((line) => `E(   42) ${line}  (AndroidRuntime)`)],
  ['Android Studio', studio],
  ['Android Studio, narrow', indented('2025-05-12 08:29:09.100  42-42  AndroidRuntime  com.shop  E  ')],
  ['Android Studio, folded spaces', indented('2025-05-12 08:29:09.100 42-42 AndroidRuntime com.shop E ', 1)],
  ['Android Studio, no package', indented('08:29:09.100    42 AndroidRuntime           E  ')],
  ['Android Studio, compact', indented('08:29:09.100  E  ')],
  ['older Android Studio (Maestro 1609)', indented('03-03 07:02:24.573 42-42/? E/AndroidRuntime: ', 4)],
  [
    'older Android Studio, with year',
    indented('2019-03-03 07:02:24.573 42-42/com.shop E/AndroidRuntime: ', 4),
  ],
  ['first Android Studio', indented('03-03 07:02:24.573      42-42/com.shop E/AndroidRuntime\uFE55 ', 4)],
  ['Eclipse and Firebase Test Lab', behind('03-03 07:02:24.573: E/AndroidRuntime(42): ', stack)],
  ['older Eclipse', behind('03-03 07:02:24.573: ERROR/AndroidRuntime(42): ', stack)],
  ['Unity', behind('2031/02/26 02:19:12.000 42 4133 Error AndroidRuntime ', stack)],
  ['older Unity', behind('0001/02/26 02:19:12.000 42 4133 Error AndroidRuntime: ', stack)],
  ['copied from a page', studio.map((line) => line.replace(/ (?= )|(?<= ) /g, '\u00A0'))],
  ['GitHub Actions', behind('2025-05-12T08:29:09.1000000Z ', threadtime)],
  ['gh run view', behind('ui tests\tRun them\t2025-05-12T08:29:09.1000000Z ', threadtime)],
  ['GitLab', behind('2025-05-12T08:29:09.100000Z 01O ', threadtime)],
  ['Jenkins', behind('[2025-05-12T08:29:09.100Z] ', threadtime)],
  ['Jenkins, time only', behind('08:29:09  ', threadtime)],
  ['TeamCity', behind('[08:29:09] :\t [Step 2/3] ', threadtime)],
  ['fastlane', behind('[08:29:09]: ', threadtime)],
  ['Appium', behind('2025-05-12 08:29:09:100 [Logcat] ', threadtime)],
  ['long, behind a stamp', behind('2025-05-12T08:29:09.100Z ', long)],
  ['Android Studio, behind a stamp', behind('2025-05-12T08:29:09.100Z ', studio)],
];

test.each(formats)('a crash is found in the format of %s', async (_, lines) => {
  expect(await read([...lines, ''])).toMatchObject({
    incidents: [{ kind: 'java-crash', package: 'com.shop', pid: 42, summary: 'java.lang.Error: no', stack }],
    unparsed: 0,
  });
});

describe('a long log', () => {
  const header = '[ 01-02 03:04:05.000     7:    7 I/Shop ]';

  test.each([
    ['threadtime', threadtime],
    ['a divider', ['--------- beginning of crash', ...threadtime, '']],
    [
      'much threadtime, and then long',
      [...Array(100).fill('01-02 03:04:05.678 9 9 I A: some ordinary words'), ...threadtime, '', header, 'b'],
    ],
    ['Android Studio', studio],
    ['long', long],
  ])('with %s joined straight to it gives both', async (_, second) => {
    const { entries, incidents } = await read([header, 'a', ...second]);
    expect(entries[0]).toMatchObject({ tag: 'Shop', message: 'a' });
    expect(incidents).toMatchObject([{ package: 'com.shop', stack }]);
  });

  test('keeps the lines that one of its entries quotes', () => {
    const { entries } = parseLog([header, 'Seen:', ...threadtime, '', header, 'b', ''].join('\n'));
    expect(entries.map(({ message }) => message)).toEqual([['Seen:', ...threadtime].join('\n'), 'b']);
  });
});

test('a log reads the same wherever its pieces are cut', () => {
  const text = formats.flatMap(([, lines]) => lines).join('\r\n');
  const whole = parseLog(text);
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 200 }), (length) => {
      const entries: LogEntry[] = [];
      const reader = new TextLogReader((entry) => entries.push(entry));
      for (let at = 0; at < text.length; at += length) reader.write(text.slice(at, at + length));
      expect({ unparsed: reader.end(), entries }).toEqual(whole);
    }),
    { seed: 6, numRuns: 30 },
  );
});

test("Android Studio's columns give the tag and the process, but no stand-in or shortened name", () => {
  const row = (tag: string, name: string) =>
    `2025-05-12 08:29:09.100  8770-8791  ${tag.padEnd(23)} ${name.padEnd(35)}  I  a  E  b`;
  const { entries, unparsed } = parseLog(
    [
      '---------------------------- PROCESS STARTED (8770) for package com.shop ----------------------------',
      row('A tag that fills it all', 'com.shop'),
      row('', 'com.shop'),
      row('Zygote', 'pid-8770'),
      row('Zygote', 'com...le.android.gms'),
    ].join('\n'),
  );
  expect(unparsed).toBe(0);
  expect(entries[0]).toMatchObject({
    time: '2025-05-12 08:29:09.100',
    pid: 8770,
    tid: 8791,
    level: 'I',
    message: 'a  E  b',
  });
  expect(entries.map(({ tag, process }) => [tag, process])).toEqual([
    ['A tag that fills it all', 'com.shop'],
    ['A tag that fills it all', 'com.shop'],
    ['Zygote', null],
    ['Zygote', null],
  ]);
});

const anr = ['ANR in com.shop (com.shop/.Main), time=17659496', 'Reason: Input dispatching timed out'];
const tombstone = [
  '*** *** *** *** ***',
  'pid: 42, tid: 43, name: x  >>> com.shop <<<',
  'signal 6 (SIGABRT)',
];

test.each([
  ['E/ANRManager', anr, 'anr'],
  ['I/AnrManager', anr, 'anr'],
  ['I/AEE/AED', tombstone, 'native-crash'],
  ['I/AEE_AED', tombstone, 'native-crash'],
])("a vendor's report under %s is an incident, and one with Android's own", async (tag, lines, kind) => {
  const own = behind(`01-02 03:04:06.000 ${kind === 'anr' ? 'E/ActivityManager' : 'F/DEBUG'}(8): `, lines);
  const vendors = behind(`01-02 03:04:05.678 ${tag}(9): `, lines);
  for (const log of [vendors, [...vendors, ...own]]) {
    expect((await read(log)).incidents).toMatchObject([{ kind, package: 'com.shop', stack: lines }]);
  }
});

describe("Tapscope's own traces", () => {
  const refusal =
    'java.lang.IllegalStateException: UiAutomationService android.a.Proxy@1 already registered!';
  const dump = behind('E/AndroidRuntime(7): ', [
    title!,
    'PID: 7',
    refusal,
    '\tat com.android.commands.uiautomator.DumpCommand.run(DumpCommand.java:78)',
  ]);
  const ofTest = behind('E/AndroidRuntime(8): ', [title!, 'Process: com.shop.test, PID: 8', refusal]);
  const ofOtherTool = behind('E/AndroidRuntime(9): ', [title!, 'PID: 9', 'java.lang.Error: monkey']);
  const foreign = "I/adbd(1): adbd service requested 'shell,v2,TERM=xterm,raw:input tap 1 2'";

  test("a refused dump is no incident, while a test's own refusal is one", async () => {
    expect((await read([...dump, ...ofTest])).incidents).toMatchObject([{ package: 'com.shop.test' }]);
  });

  test("a refused dump, our shell lines and our refused sockets are hidden, and other tools' lines stay in order", () => {
    const ours = "I/adbd(1): adbd service requested 'shell,v2,TERM=tapscope,raw:dumpsys window'";
    const kept: LogEntry[] = [];
    const filter = new OwnLineFilter((entry) => kept.push(entry));
    const knock =
      "E/adbd(1): failed to connect to socket 'localabstract:scrcpy_0a1b2c3d': Connection refused";
    const log = [ours, knock, ...dump.slice(0, 3), foreign, dump[3], ...ofTest, ...ofOtherTool];
    for (const entry of parseLog(log.join('\n')).entries) filter.add(entry, 1000);
    filter.release(2000);
    expect(kept).toEqual(parseLog([foreign, ...ofTest, ...ofOtherTool].join('\n')).entries);
  });
});

test("a period of this computer's clock finds its lines on a phone whose clock differs", async () => {
  const text = [1, 2, 3, 4].map((second) => `01-02 03:04:0${second}.000 1 1 I A: x\n`).join('');
  const period = { from: 1_001_500, to: 1_003_500 };
  const clock = { at: 1_000_000, time: '01-02 03:04:00.000' };
  expect(await locatePeriod([{ at: 1_009_000, clock, text }], period)).toEqual({
    first: 1,
    count: 2,
    exact: true,
  });
  expect(await locatePeriod([{ at: 1_004_100, text }], period)).toEqual({ first: 1, count: 2, exact: false });
});

test('two crashes whose lines interleave keep their own stacks', async () => {
  const lines = stack.flatMap((line) =>
    [7, 8].map((pid) => `E/AndroidRuntime(${pid}): ${line.replace('no', `of ${pid}`)}`),
  );
  expect(
    (await read(lines)).incidents.map(({ pid, summary, stack }) => [pid, summary, stack.length]),
  ).toEqual([
    [7, 'java.lang.Error: of 7', 4],
    [8, 'java.lang.Error: of 8', 4],
  ]);
});

test("Samsung's mark before a crash of the system process", async () => {
  const lines = ['!@*** FATAL EXCEPTION IN SYSTEM PROCESS: main', 'java.lang.Error'];
  expect((await read(lines.map((line) => `E/AndroidRuntime(9): ${line}`))).incidents).toMatchObject([
    { package: 'system_server', summary: 'java.lang.Error' },
  ]);
});

test('talk of a crash, and a dump of a living process, are no incidents', async () => {
  const { incidents } = await read([
    'E/Chat(1): FATAL EXCEPTION: main',
    'I/Chat(1): ANR in com.shop',
    'F/DEBUG(2): *** *** *** *** ***',
    'F/DEBUG(2): signal 35 (<debuggerd signal>), code -1',
  ]);
  expect(incidents).toEqual([]);
});

test('a package is followed across a restart, and not into the next owner of its pid', async () => {
  const start = (pid: number, name: string) =>
    `I/ActivityManager(1): Start proc ${pid}:${name}/u0a7 for activity`;
  const lines = [
    start(5, 'com.shop'),
    'I/A(5): one',
    start(6, 'com.shop'),
    'I/A(6): two',
    start(5, 'com.shopping'),
    'I/A(5): other',
  ];
  const { entries } = await read(lines, { package: 'com.shop' });
  expect(entries.map(({ message }) => message.slice(0, 12))).toEqual([
    'Start proc 5',
    'one',
    'Start proc 6',
    'two',
  ]);
  await expect(read(lines, { package: 'com.absent' })).rejects.toThrow('does not tell which pid');
});

test('an empty log is empty, and a file that is no log is refused', async () => {
  expect(await read(['--------- beginning of main'])).toMatchObject({ entries: [], incidents: [] });
  await expect(read(['Dear reader'])).rejects.toThrow('is a logcat entry');
});

test('December comes before January', () => {
  expect(isEarlier('12-31 23:59:59.000', '01-01 00:00:01.000')).toBe(true);
  expect(isEarlier('03-02 00:00:00.000', '03-01 00:00:00.000')).toBe(false);
});

test.each([
  ['Authorization: Basic dXNlcjpwYXNz', 'Authorization: [redacted]'],
  ['{"access_token":"a b\\"c","user":"x"}', '{"access_token":"[redacted]","user":"x"}'],
  ['{\\"password\\":\\"a b\\",\\"n\\":1}', '{\\"password\\":\\"[redacted]\\",\\"n\\":1}'],
  ['USE_CREDENTIALS: granted=false', 'USE_CREDENTIALS: granted=false'],
  ['GET /?api_key=k1&page=2', 'GET /?api_key=[redacted]&page=2'],
  ['https://ann:hunter2@example.com/', 'https://ann:[redacted]@example.com/'],
  [`sent eyJ${'a'.repeat(9)}.${'b'.repeat(9)}.c today`, 'sent [redacted] today'],
  ['token=android.os.BinderProxy@1f mToken=Token{9 x}', 'token=android.os.BinderProxy@1f mToken=Token{9 x}'],
])('redacts %s', (text, expected) => {
  expect(redact(text)).toBe(expected);
  expect(redact(expected)).toBe(expected);
});

test('whatever is exported reads back the same', () => {
  const entry = fc.record({
    pid: fc.nat(99999),
    tid: fc.nat(99999),
    level: fc.constantFrom(...logLevels),
    tag: fc.stringMatching(/^\w[\w/.:()[\]-]{0,20}\w$/),
    message: fc.string({ unit: 'grapheme' }),
  });
  fc.assert(
    fc.property(entry, (fields) => {
      const whole = { ...fields, time: '01-02 03:04:05.678', uid: null, process: null };
      expect(parseLog(formatLogEntry(whole)).entries).toEqual([whole]);
    }),
    { seed: 6, numRuns: 500 },
  );
});

test('scrambled logs give entries or the error that names the format', async () => {
  const pieces = [
    ...stack,
    '\n',
    '\r',
    ' ',
    ': ',
    '42',
    'E/AndroidRuntime(42): ',
    'F/libc(42): Fatal signal 6',
    'F/DEBUG(9): ',
    '*** *** ***',
    'pid: 42, tid: 1 >>> x <<<',
    '[ 01-02 03:04:05.678 1:1 E/ActivityManager ]\n',
    'ANR in ',
  ];
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string()), { maxLength: 40 }),
      async (parts) => {
        const text = parts.join('');
        const { entries, unparsed } = parseLog(text);
        if (entries.length === 0 && unparsed > 0) await expect(read([text])).rejects.toThrow('logcat entry');
        else
          for (const incident of (await read([text])).incidents)
            expect(incident.stack.length).toBeGreaterThan(0);
      },
    ),
    { seed: 6, numRuns: 1000 },
  );
});

describe.skipIf(!hasCaptures)('real logs', () => {
  const real = (name: string) => readSavedLog(fileSource(capture('logcat', `${name}.txt`)), {});

  test.each([
    ['brief_android43', 9, []],
    ['time_android43', 9, []],
    ['threadtime_android43', 9, []],
    ['long_format_api31', 46, []],
    ['bugreport_api34_threadtime_uid', 26, []],
    ['threadtime_java_crash', 350, ['java-crash de.gaffga.android.zazentimer']],
    ['threadtime_java_crash_x7', 857, Array(7).fill('java-crash de.gaffga.android.zazentimer')],
    ['threadtime_native_crash_fragment', 16, ['native-crash com.android.systemui']],
    ['threadtime_anr_android8_emulator', 5000, ['anr name.mlopatkin.shuttle']],
  ])('%s', async (name, count, expected) => {
    const { entries, incidents } = await real(name);
    expect(entries).toHaveLength(count);
    expect(incidents.map((incident) => `${incident.kind} ${incident.package}`)).toEqual(expected);
  });

  test('three formats of one log agree', async () => {
    const essence = async (name: string) =>
      (await real(name)).entries.map(({ pid, level, tag, message }) => [pid, level, tag, message]);
    expect(await essence('brief_android43')).toEqual(await essence('threadtime_android43'));
    expect(await essence('time_android43')).toEqual(await essence('threadtime_android43'));
  });
});
